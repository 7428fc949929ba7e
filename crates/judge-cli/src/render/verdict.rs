//! Shows a case's verdict, and why it failed.

use super::advice::{CLEANED_INPUT, crash_advice, how_to_set, tolerance_advice};
use super::streams::{details, side_streams, speeches};
use super::text::{block, difference, indented, standard_error};
use crate::terminal::{BAD, BOLD, GOOD, padded};
use anstyle::Style;
use judge_engine::{CaseOutcome, FailedCase};
use judge_problem::{Case, Limit, MEGABYTE, NearMiss, judge_command};
use judge_runner::snapshot::{Change, Stream, StreamChange};
use judge_runner::{Judged, NoVerdict, Run, Verdict};

/// A case's verdict, time and memory on one line, and below that why it failed.
pub(super) fn outcome(
    case: &Case,
    outcome: &CaseOutcome,
    name_width: usize,
    is_verbose: bool,
) -> String {
    let (code, judged) = match outcome {
        CaseOutcome::Passed(judged) => ((judged.verdict.code(), GOOD), judged),
        CaseOutcome::SnapshotDiffers(judged) => (("DIF", BAD), judged),
        CaseOutcome::Failed(judged) => return failure(case, judged, name_width),
        CaseOutcome::NoVerdict(cause) => {
            return format!(
                "  {BAD}--{BAD:#}  {} {}",
                padded(&case.name, name_width),
                no_verdict(cause)
            );
        }
    };
    let mut text = heading(code, case, &judged.run, name_width);
    text += &indented(&match judged.verdict {
        Verdict::Scored { points, of_answer } => {
            format!("{points} points, and the case's answer gets {of_answer}")
        }
        Verdict::EndedWell => "ends within the limits; it has no answer to compare with".into(),
        _ => String::new(),
    });
    if is_verbose {
        text += &details(case, judged);
        text.extend((!judged.comment.is_empty()).then(|| block("comment", &judged.comment)));
    }
    text
}

pub(super) fn failed_case(FailedCase { case, judged }: &FailedCase) -> String {
    failure(case, judged, 0)
}

fn failure(case: &Case, judged: &Judged, name_width: usize) -> String {
    let cause = match &judged.verdict {
        Verdict::NoAnswer { argument } => indented(&format!(
            "the answer file is missing; add one, or lock this output with `{} accept {argument} --case {}`",
            judge_command(),
            shlex::try_quote(&case.name).unwrap_or_default()
        )),
        Verdict::Changed(_) if case.is_input_cleaned() => cause(judged) + &indented(CLEANED_INPUT),
        _ => cause(judged),
    };
    heading((judged.verdict.code(), BAD), case, &judged.run, name_width)
        + &cause
        + &details(case, judged)
}

fn heading((code, style): (&str, Style), case: &Case, run: &Run, name_width: usize) -> String {
    let milliseconds = run.time.as_secs_f64() * 1e3;
    let memory = run.peak_memory.map(|bytes| format!(" {:6.1} MB", bytes as f64 / MEGABYTE as f64));
    let (name, memory) = (padded(&case.name, name_width), memory.unwrap_or_default());
    format!("  {style}{code:3}{style:#} {name} {milliseconds:7.1} ms{memory}\n")
}

pub(crate) fn own_line(place: &str) -> String {
    format!("the last line of your own code: {BOLD}{place}{BOLD:#}")
}

/// What a solution and its interactor said, and the verdict.
pub(crate) fn conversation(judged: &Judged) -> String {
    let messages = judged.dialogue.as_deref().unwrap_or_default();
    let (code, style) =
        (judged.verdict.code(), if judged.verdict.is_accepted() { GOOD } else { BAD });
    let said = match judged.verdict.is_accepted() && !judged.comment.is_empty() {
        true => block("comment", &judged.comment),
        false => cause(judged),
    };
    let milliseconds = judged.run.time.as_secs_f64() * 1e3;
    let stderr = (!judged.run.stderr.is_empty()).then(|| standard_error(&judged.run.stderr));
    format!(
        "{}{style}{code}{style:#} {milliseconds:.1} ms\n{said}{}",
        speeches(messages).concat(),
        stderr.unwrap_or_default()
    )
}

/// Why a case has no verdict, and how to mend that.
pub(super) fn no_verdict(cause: &NoVerdict) -> String {
    match cause {
        NoVerdict::Case(_) => cause.to_string(),
        NoVerdict::Helper { missing_script, judged, .. } => {
            let advice = match missing_script {
                Some(script) => format!("there is no {} in the problem's folder", script.display()),
                None => "it must end with status 0 for a right answer, and 1 or 2 for a wrong one"
                    .into(),
            };
            let output = &judged.run.stdout;
            let said = (!output.is_empty()).then(|| block("output", output));
            format!("{cause}; {advice}\n{}{}", reason(judged), said.unwrap_or_default())
        }
        NoVerdict::UncheckedReply => format!(
            "{cause}; add an answer or a checker. If the interactor alone decides, {}",
            how_to_set("compare", "\"none\"")
        ),
        NoVerdict::AnswerRejected(message) => {
            format!(
                "{cause}. Fix the checker, or that answer\n{}",
                block("the checker says", message)
            )
        }
        NoVerdict::AnswerUnscored(message) => format!(
            "{cause}. With status 7 it must print them first, as in `points 2.5`; full marks can be status 0\n{}",
            block("the checker says", message)
        ),
    }
}

/// What went wrong, and what the program wrote to standard error.
pub(crate) fn reason(judged: &Judged) -> String {
    if judged.verdict.is_accepted() { String::new() } else { cause(judged) + &side_streams(judged) }
}

/// How a run differs from its snapshot.
pub(crate) fn change(change: &Change) -> String {
    let (stream, place) = match change {
        Change::Stream(Stream::Stdout, place) => ("the output", place),
        Change::Stream(Stream::Stderr, place) => ("standard error", place),
        Change::Status { old, new } => {
            return indented(&format!("the exit status has changed from {old} to {new}"));
        }
        Change::Malformed => return indented("the snapshot is damaged"),
    };
    match place {
        StreamChange::At(mismatch) => {
            indented(&format!("{stream} has changed")) + &difference(mismatch)
        }
        StreamChange::Between { first, last } => {
            let last = last.map_or("the end".into(), |last| format!("line {last}"));
            indented(&format!("{stream} has changed, between line {first} and {last}"))
        }
    }
}

fn cause(Judged { verdict, run, limits, dialogue, comment, .. }: &Judged) -> String {
    match verdict {
        Verdict::Accepted
        | Verdict::Scored { .. }
        | Verdict::Unchanged
        | Verdict::EndedWell
        | Verdict::NoAnswer { .. } => String::new(),
        Verdict::WrongAnswer(mismatch) => {
            let advice = mismatch.near_miss.map(|near_miss| match near_miss {
                NearMiss::Rounding { places } => tolerance_advice(places),
                NearMiss::LetterCase => format!(
                    "only the letter case differs; if the statement allows that, {}",
                    how_to_set("compare", "\"any-case\"")
                ),
            });
            difference(mismatch) + &indented(&advice.unwrap_or_default())
        }
        Verdict::Rejected(role) => block(&format!("the {role} says"), comment),
        Verdict::Points { role, points: Some(points), of_answer: Some(of_answer) } => block(
            &format!("the {role} gives {points} points, and the case's answer gets {of_answer}"),
            comment,
        ),
        Verdict::Points { role, .. } => block(
            &format!(
                "the {role} gives points, which pass only if a checker gives the case's answer no more"
            ),
            comment,
        ),
        Verdict::EmptyLastLine => indented(&format!(
            "the output ends with an extra empty line, which this judge can take for a wrong answer; \
             remove it. If this problem ignores blanks, {}",
            how_to_set("compare", "\"tokens\"")
        )),
        Verdict::NoReply => indented(&format!(
            "the interactor wrote nothing to OUTPUT, and the case's answer is not empty; see that the \
             solution replies. If the interactor alone decides, {}",
            how_to_set("compare", "\"none\"")
        )),
        Verdict::MissingOutputFile(name) => indented(&format!("wrote no {}", name.as_str())),
        Verdict::Changed(found) => {
            change(found) + &indented("this case has no answer, so its snapshot decides")
        }
        Verdict::RuntimeError => {
            indented(&format!("ended with {}\n{}", run.status, crash_advice(run, limits)))
        }
        Verdict::Exceeded(Limit::Time) => {
            let advice =
                "if both sides were waiting, a flush is missing after the last line written";
            let advice = if dialogue.is_some() { advice } else { "" };
            indented(&format!("ran longer than {} ms\n{advice}", limits.time.as_millis()))
        }
        Verdict::Exceeded(Limit::Memory) => indented(&format!(
            "used more than {} MB, which counts the stack of a deep or endless recursion\n{}",
            limits.memory_mb.unwrap_or(0),
            crash_advice(run, limits)
        )),
        Verdict::Exceeded(Limit::Output) => indented(&format!(
            "printed more than {} MB (`output-limit-mb`, or --output-limit)",
            limits.output_mb
        )),
    }
}
