//! Says what `stress` found.

use super::summary::{bundled_with, saved_files};
use super::text::{block, indented, standard_error};
use super::verdict;
use crate::terminal::{BAD, GOOD};
use judge_engine::{
    Counterexample, Error, Evidence, FailedCase, Given, SavedCase, StressFailure, StressOptions,
    Stressed,
};
use judge_problem::{Role, judge_command, short_path};
use std::path::PathBuf;

pub(crate) fn outcome(stressed: &Stressed, options: &StressOptions) -> String {
    match stressed {
        Stressed::Failed(case) => saved(case),
        Stressed::Passed { evidence, largest_size, slowest, compiler } => {
            let evidence = match evidence {
                Evidence::AgreedWithReference => "agree with the reference",
                Evidence::EndedWell => "end well; no reference checked their answers",
                Evidence::Accepted => "pass",
            };
            let sizes = match options.size {
                Some(size) => format!("size {size}, the slowest in {} ms", slowest.as_millis()),
                None => format!("sizes 1 to {largest_size}"),
            };
            let (StressOptions { runs, seed, .. }, build) =
                (options, bundled_with(compiler.as_ref()));
            format!("{GOOD}{runs} runs {evidence}{GOOD:#} (seed {seed}, {sizes}){build}")
        }
    }
}

fn saved(SavedCase { problem, name, files }: &SavedCase) -> String {
    let (judge, argument) = (judge_command(), &problem.argument);
    let mut text = match files.is_empty() {
        true => format!("This input is already the case {name}."),
        false => saved_files(files),
    };
    if !files.is_empty() && problem.snapshots_dir.is_dir() {
        text += &format!("\nOnce it passes, record its snapshot: {judge} accept {argument}");
    }
    if problem.has(Role::Explain) {
        text += &format!("\nDraw it: {judge} explain {argument} {name}");
    }
    text
}

pub(super) fn counterexample(found: &Counterexample) -> String {
    let Counterexample { run, seed, failed: FailedCase { case, judged }, compiler, .. } = found;
    let (code, build) = (judged.verdict.code(), bundled_with(compiler.as_ref()));
    let mut text = format!("{BAD}{code}{BAD:#} on run {run} with seed {seed}{build}\n");
    text += &block("input", &case.input().unwrap_or_default());
    text.extend(case.answer().map(|answer| block("reference", &answer)));
    // A dialogue is shown with the reason.
    if judged.dialogue.is_none() {
        text += &block("solution", &judged.run.stdout);
    }
    text += &verdict::reason(judged);
    if found.is_only_the_file {
        text += "Cargo's build passes this input; only the file to submit fails it.";
    }
    text
}

pub(super) fn complaint(role: Role, stderr: &[u8], given: &Given) -> String {
    let said = standard_error(stderr) + &what_was_given(given);
    format!("the {role} wrote to standard error\n{}", said.trim_end())
}

/// `error` describes a failure's own cause.
pub(super) fn failure(failure: &StressFailure, error: fn(&Error) -> String) -> String {
    let advice = |file: Option<&PathBuf>| {
        let place = file.map_or("its place".into(), |file| short_path(file));
        format!("write a slow but sure solution of this problem in {place}")
    };
    match failure {
        StressFailure::Helper { role, judged, given } => {
            let advice = match (judged.run.exceeded, role) {
                (Some(_), _) => ", or ask for less with `stress-size` or --size",
                (None, Role::Reference) => ", or the generator if this input is not valid",
                (None, _) => "",
            };
            let details = verdict::reason(judged) + &what_was_given(given);
            format!("the {role} failed, not the solution; fix it{advice}\n{details}")
        }
        StressFailure::NoVerdict { cause, input } => with_input(&error(cause), input),
        StressFailure::WrongReference { file, failed } => format!(
            "the reference disagrees with the solution, but fails a stored case itself; {}\n{}",
            advice(file.as_ref()),
            verdict::failed_case(failed)
        ),
        StressFailure::StarterReference(file) => format!(
            "the reference is still the example that `judge new` wrote, so nothing is saved; {}, or look \
             only for crashes with --size N",
            advice(Some(file))
        ),
        StressFailure::StarterGenerator { generator, reference } => format!(
            "the generator is still the example that `judge new` wrote; print this problem's input in {}{}",
            short_path(generator),
            reference
                .as_ref()
                .map(|file| format!(", and {}", advice(Some(file))))
                .unwrap_or_default()
        ),
    }
}

pub(super) fn with_input(message: &str, input: &[u8]) -> String {
    format!("{}\n{}", message.trim_end(), block("input", input))
}

fn what_was_given(given: &Given) -> String {
    match given {
        Given::Arguments { seed, size } => indented(&format!("arguments: {seed} {size}")),
        Given::Input(input) => block("input", input),
    }
}
