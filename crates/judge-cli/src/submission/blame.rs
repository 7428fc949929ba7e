//! Says whose fault a failed check is: the solution's, the compiler's, the edition's or ours.

use super::compile::{Compiled, Refusal};
use super::order::Order;
use crate::terminal;
use anyhow::{Error, Result, anyhow};
use judge_workspace::process::{Limit, Program};
use judge_workspace::{Case, Judged, Language, Rules, Verdict, cargo, report};

/// The file gives a wrong verdict on a case.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct FailsACase {
    /// Whether Cargo's own build does too, and so a file in any language.
    pub(crate) is_solutions_fault: bool,
    message: String,
}

/// Fails if Cargo cannot build the solution either. Otherwise, describes the file's fault.
pub(super) fn for_refusal(order: &Order, edition: &str, refusal: &Refusal) -> Result<Error> {
    native(order)?;
    let advice = match order.language {
        Language::Cpp => "unless the judge's command is wrong, this is a bug in the translator".into(),
        Language::Rust if refusal.has_crates => format!(
            "it is compiled against {0}'s versions of its crates, so avoid what those lack, or inline \
             yours with `crates = []` under [workspace.metadata.judge.{0}.rust]",
            order.judge().name
        ),
        Language::Rust if refusal.is_older_than_cargos => {
            "that compiler is older than Cargo's, so avoid what it lacks (in a crate's code, by pinning an \
             older release: `cargo add NAME@=VERSION`), or try `--lang cpp`".into()
        }
        Language::Rust => match edition_change(order, edition) {
            Some(change) => format!("{change}, so rewrite what that edition lacks, or try `--lang cpp`"),
            None => "unless the judge's command is wrong, this is a bug in the bundler; `--lang cpp` avoids it".into(),
        },
    };
    Ok(anyhow!(
        "{refusal}, though Cargo builds the solution; {advice}. `bundle --no-verify --stdout` shows the file\n{}",
        refusal.diagnostics
    ))
}

/// Fails if Cargo's own build fails the case too. Otherwise, describes the file's fault.
pub(super) fn for_case(
    order: &Order,
    compiled: &Compiled,
    rules: &Rules,
    (case, judged): (&Case, &Judged),
) -> Result<Error> {
    let details = |judged| report::case(case, judged, 0).trim_end().to_owned();
    let native = rules.judge(&native(order)?, case)?;
    if !native.verdict.is_accepted() {
        let message = format!("the solution fails a case; fix it first\n{}", details(&native));
        return Err(FailsACase { is_solutions_fault: true, message }.into());
    }
    let change = edition_change(order, &compiled.submission.edition);
    let suspect = match (&judged.verdict, order.language, change) {
        (_, Language::Rust, Some(change)) => {
            format!("{change}, where some code means something else")
        }
        (Verdict::Exceeded(Limit::Time), ..) => {
            format!(
                "Cargo's build takes {} ms, and the judge's is slower",
                native.run.time.as_millis()
            )
        }
        (Verdict::Exceeded(Limit::Memory), ..) => {
            "the judge's build takes more memory than Cargo's".into()
        }
        (Verdict::RuntimeError, Language::Cpp, _) if judged.run.status.code().is_none() => {
            "calls take more stack in C++, so run deep recursion on a thread with a `stack_size`"
                .into()
        }
        (_, language, _) => format!(
            "see any warning above, and look for unspecified behaviour, such as the order of a HashMap. \
             Failing that, it is a bug in the {}",
            if language == Language::Cpp { "translator" } else { "bundler" }
        ),
    };
    let message =
        format!("the file fails a case that the solution passes; {suspect}\n{}", details(judged));
    Ok(FailsACase { is_solutions_fault: false, message }.into())
}

fn edition_change(order: &Order, edition: &str) -> Option<String> {
    let own = &order.problem.edition;
    (own != edition)
        .then(|| format!("it was moved from edition {own} to {edition} for {}", order.judge().name))
}

fn native(order: &Order) -> Result<Program> {
    let _step = terminal::step(format_args!(
        "building {} with Cargo, to see whose fault it is",
        order.problem.name
    ));
    cargo::solution(&order.problem)
}
