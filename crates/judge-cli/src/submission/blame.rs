//! Says whose fault a failed check is: the solution's, the compiler's, the edition's or ours.

use super::compile::{Compiled, Refusal};
use super::request::Request;
use anyhow::{Error, Result, anyhow};
use judge_cpp::Exhaustion;
use judge_problem::Limit;
use judge_problem::{Case, Language};
use judge_runner::Program;
use judge_runner::{Judged, Rules, Verdict, report};

/// The file gives a wrong verdict on a case.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct FailsACase {
    /// Whether Cargo's own build does too, and so a file in any language.
    pub(crate) is_solutions_fault: bool,
    message: String,
}

/// Fails if Cargo cannot build the solution either. Otherwise, describes the file's fault.
pub(super) fn for_refusal(request: &Request, edition: &str, refusal: &Refusal) -> Result<Error> {
    native(request)?;
    let advice = match request.language {
        Language::Cpp => "unless the judge's command is wrong, this is a bug in the translator".into(),
        Language::Rust if refusal.has_crates => format!(
            "it is compiled against {0}'s versions of its crates, so avoid what those lack, or inline \
             yours with `crates = []` under [workspace.metadata.judge.{0}.rust]",
            request.judge().name
        ),
        Language::Rust if refusal.is_older_than_cargos => {
            "that compiler is older than Cargo's, so avoid what it lacks (in a crate's code, by pinning an \
             older release: `cargo add NAME@=VERSION`), or try `--lang cpp`".into()
        }
        Language::Rust => match edition_change(request, edition) {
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
    request: &Request,
    compiled: &Compiled,
    rules: &Rules,
    (case, judged): (&Case, &Judged),
) -> Result<Error> {
    let details = |judged| report::case(case, judged, 0).trim_end().to_owned();
    if let Verdict::NoAnswer { .. } = judged.verdict {
        return Err(anyhow!("a case cannot be judged\n{}", details(judged)));
    }
    let native = rules.judge(&native(request)?, case)?;
    if !native.verdict.is_accepted() {
        let message = format!("the solution fails a case; fix it first\n{}", details(&native));
        return Err(FailsACase { is_solutions_fault: true, message }.into());
    }
    let change = edition_change(request, &compiled.submission.edition);
    let exhausted = Exhaustion::reported_in(&judged.run.stderr);
    let suspect = match (&judged.verdict, request.language, change) {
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
        (Verdict::RuntimeError, Language::Cpp, _) if exhausted == Some(Exhaustion::Memory) => {
            "it ran out of memory, of which the C++ file needs a little more than Cargo's build"
                .into()
        }
        (Verdict::RuntimeError, Language::Cpp, _) if exhausted == Some(Exhaustion::Stack) => {
            format!(
                "it ran out of stack, as calls can take more room in C++. The file has {} MB; run \
                 the recursion on a thread with a larger `stack_size`",
                request.problem.cpp_stack_mb()
            )
        }
        (Verdict::RuntimeError, Language::Cpp, _) if judged.run.status.code().is_none() => {
            "a signal ended it. Look for `unsafe` code that goes out of bounds, which Cargo's build \
             may survive. Or a recursion has overflowed the judge's own stack, so write it as a loop"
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

fn edition_change(request: &Request, edition: &str) -> Option<String> {
    let own = &request.problem.sources.edition;
    (own != edition).then(|| {
        format!("it was moved from edition {own} to {edition} for {}", request.judge().name)
    })
}

fn native(request: &Request) -> Result<Program> {
    crate::native::build(&[request.problem], judge_build::Profile::Release).remove(0)
}
