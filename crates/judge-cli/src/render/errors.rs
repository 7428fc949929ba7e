//! Says why a command failed, and what to do about it.

use super::{snapshots, streams, stress, verdict};
use crate::terminal::grouped;
use itertools::Itertools;
use judge_engine::{Advice, Error, Refusal, RefusalCause, StressFailure, TooLarge};

pub(crate) fn error(failure: &Error) -> String {
    let text = match failure {
        Error::Usage(error) => error.to_string(),
        Error::Build(error) => error.to_string(),
        Error::NoVerdict { case, cause } => format!("case {case}: {}", verdict::no_verdict(cause)),
        Error::NoAnswer(failed) => {
            format!("a case cannot be judged\n{}", verdict::failed_case(failed))
        }
        Error::SolutionFails { failed, sub_case } => format!(
            "the solution fails a case; fix it first\n{}{}",
            verdict::failed_case(failed),
            sub_case.as_deref().map(streams::sub_case).unwrap_or_default()
        ),
        Error::FileFails { suspect, failed } => format!(
            "the file fails a case that the solution passes; {suspect}\n{}",
            verdict::failed_case(failed)
        ),
        Error::Refused(refusal) => refused(refusal),
        Error::TooLarge(file) => too_large(file),
        Error::Findings(findings) => snapshots::findings(findings).join("\n"),
        Error::Stress(failure) => match &**failure {
            StressFailure::NoVerdict { cause: Error::NoVerdict { cause, .. }, input } => {
                stress::with_input(&verdict::no_verdict(cause), input)
            }
            other => stress::failure(other, error),
        },
        Error::CaseExists { problem, case, replaceable_as } => {
            let or_else =
                replaceable_as.as_ref().map(|name| format!(", or replace it as `{name} --force`"));
            format!(
                "{problem} already has the case {case}; choose another name{}",
                or_else.unwrap_or_default()
            )
        }
        Error::Avoidable { cause, advice } => format!("{cause:#}{}", way_out(*advice)),
        Error::Other(error) => format!("{error:#}"),
    };
    text.trim_end().into()
}

/// The end of the sentence that names the failure.
fn way_out(advice: Advice) -> String {
    match advice {
        Advice::UseCpp => {
            "\n`--lang cpp` has no such limit, since it starts from compiled code".into()
        }
        Advice::UseRust => "; use `--lang rust`".into(),
        Advice::LeaveOutRust => "; leave out `--lang rust`".into(),
        Advice::SkipTheCheck => ", or skip the check with --no-verify".into(),
        Advice::ChooseAnotherFolder => "; choose another --out-dir".into(),
        Advice::NameHelper(role) => format!(", or pass --{role} CMD"),
    }
}

fn refused(Refusal { judge, compiler, command_line, cause, diagnostics }: &Refusal) -> String {
    let advice = match cause {
        RefusalCause::Translator => "unless the judge's command is wrong, this is a bug in the translator".into(),
        RefusalCause::JudgesCrates => format!(
            "it is compiled against {judge}'s versions of its crates, so avoid what those lack, or inline \
             yours with `crates = []` under [{judge}.rust] in judge.toml"
        ),
        RefusalCause::OlderCompiler => format!(
            "that is {judge}'s version, and older than yours, so avoid what it lacks (in a crate's code, by \
             pinning an older release: `cargo add NAME@=VERSION`), or try `--lang cpp`"
        ),
        RefusalCause::NightlyFeature => {
            "a judge's stable Rust takes no `#![feature]`, so do without it, or try `--lang cpp`".into()
        }
        RefusalCause::Edition(change) => format!("{change}, so rewrite what that edition lacks, or try `--lang cpp`"),
        RefusalCause::Bundler => "unless the judge's command is wrong, this is a bug in the bundler; `--lang cpp` avoids it".into(),
    };
    format!(
        "the file does not compile with {compiler} (`{command_line}`), though Cargo builds the solution; \
         {advice}. `bundle --no-verify --stdout` shows the file\n{diagnostics}"
    )
}

fn too_large(file: &TooLarge) -> String {
    let advice = match file {
        TooLarge { is_mostly_data: true, .. } => {
            "compute the table when the program starts, or store only part of it"
        }
        TooLarge { can_be_minified: true, .. } => "try --minify",
        _ => "use less code",
    };
    let (bytes, limit) = (grouped(file.bytes), grouped(file.limit));
    let mut text = format!("the file has {bytes} bytes and {} takes {limit}; {advice}", file.judge);
    for (title, parts) in [("crates", &file.crates), ("items", &file.items)] {
        if !parts.is_empty() {
            let lines =
                parts.iter().map(|(bytes, label)| format!("{:>11}  {label}", grouped(bytes)));
            text += &format!("\nThe largest {title}, in bytes:\n{}", lines.format("\n"));
        }
    }
    if !file.source_tables.is_empty() {
        text += &format!("\nThe source's largest tables: {}", file.source_tables.join(", "));
    }
    text
}
