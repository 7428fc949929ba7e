//! Shows a case's verdict, and why it failed.

use super::text::{SHOWN_BYTES, block, difference, indented, is_small, lines, marked_block};
use crate::terminal::{BAD, BOLD, GOOD, padded};
use anstyle::Style;
use judge_engine::{CaseOutcome, FailedCase, SubCase};
use judge_problem::judge_command;
use judge_problem::{Case, Comparison, NearMiss, short_path};
use judge_problem::{Limit, Limits, MEGABYTE};
use judge_runner::snapshot::{Change, Stream, StreamChange};
use judge_runner::{Judged, Message, NoVerdict, Run, Speaker, Verdict, largest_stack_mb};
use std::fs::File;
use std::io::Read;

const SHOWN_MESSAGES: usize = 20;

/// For a snapshot that differs on an input which was saved with an editor's marks.
pub(super) const CLEANED_INPUT: &str = "the input was saved with CRLF, a byte order mark or as UTF-16, and \
    the program gets it without. If the snapshot recorded their effect, accept the change, or set \
    `raw-input = true` to pass the bytes as they are";

pub(crate) fn tolerance_advice(places: i32) -> String {
    format!("if the statement allows an error, {}", how_to_set("compare", &format!("1e-{places}")))
}

/// Says how to give a setting whose flag has the same name. `value` is in TOML.
pub(crate) fn how_to_set(key: &str, value: &str) -> String {
    format!(
        "pass `--{key} {}`, or set `{key} = {value}` after `// judge:` in the source, under \
         [package.metadata.judge] or in judge.toml",
        value.trim_matches('"')
    )
}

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

/// The sub-case in which a case goes wrong.
pub(super) fn sub_case(found: &SubCase) -> String {
    let SubCase { number, count, alone, input, expected, output, comparison, .. } = found;
    let mut text = indented(&format!(
        "{BOLD}sub-case {number} of {count}{BOLD:#}, which `{}` names:",
        alone.name
    ));
    let title = if found.ends_at_crash { "input, up to the crash" } else { "input" };
    text += &block(title, input.trim_ascii_start());
    match (expected, comparison) {
        (Some(expected), Some(comparison)) if is_small(expected) && is_small(output) => {
            text += &marked("expected output", [expected, output], *comparison, GOOD);
            text += &marked("output", [output, expected], *comparison, BAD);
        }
        _ => {
            text.extend(expected.as_ref().map(|expected| block("expected output", expected)));
            text += &block("output", output);
        }
    }
    if found.passes_alone {
        text += &indented(
            "it passes alone. If the sub-cases are independent, state is carried over from an earlier one; \
             reset it for each",
        );
    }
    text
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
    let stderr =
        (!judged.run.stderr.is_empty()).then(|| block("standard error", &judged.run.stderr));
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

/// The case's input, and what the program printed.
fn details(case: &Case, judged: &Judged) -> String {
    input(case).unwrap_or_default() + &outputs(case, judged) + &side_streams(judged)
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

/// Names the limit that a crash may have come from.
pub(crate) fn crash_advice(run: &Run, limits: &Limits) -> String {
    let last_words =
        String::from_utf8_lossy(&run.stderr[run.stderr.len().saturating_sub(SHOWN_BYTES)..]);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| last_words.contains(phrase));
    let is_overflow = says(&["overflowed its stack", "stack overflow", "out of stack"]);
    if is_overflow || run.status.to_string().contains("SIGSEGV") {
        let stack = match (limits.stack_mb, largest_stack_mb()) {
            (Some(wanted), Some(largest)) if largest < wanted => format!(
                "this system allows it only {largest} MB, though `stack-limit-mb` asks for {wanted}"
            ),
            (mb, _) => format!(
                "it is {}, unless a thread has its own `stack_size`. If the judge gives more, set \
                 `stack-limit-mb`, or pass --stack-limit",
                mb.map_or("your shell's".into(), |mb| format!("{mb} MB"))
            ),
        };
        let doubt = if is_overflow { "overflowed" } else { "may have overflowed" };
        return format!("the stack {doubt}; {stack}");
    }
    // A thread's stack is mapped when it starts, and the failure reads as "try again".
    let is_refused = says(&[
        "memory allocation of",
        "failed to spawn",
        "WouldBlock",
        "OutOfMemory",
        "out of memory",
    ]);
    match limits.address_space_mb.filter(|_| is_refused) {
        Some(mb) => format!(
            "this judge caps address space at {mb} MB, which counts a thread's whole `stack_size` \
             and memory that is never used; ask for less"
        ),
        None => String::new(),
    }
}

fn side_streams(judged: &Judged) -> String {
    let stderr = &judged.run.stderr;
    let stderr = (!stderr.is_empty()).then(|| block("standard error", stderr));
    judged.dialogue.as_deref().map(dialogue).unwrap_or_default() + &stderr.unwrap_or_default()
}

/// Each line of a dialogue, after its speaker.
fn speeches(messages: &[Message]) -> Vec<String> {
    let mut lines = Vec::new();
    for speech in messages.chunk_by(|a, b| a.0 == b.0) {
        let speaker = if speech[0].0 == Speaker::Solution { "solution:  " } else { "interactor:" };
        let words: Vec<_> = speech.iter().flat_map(|(_, words)| words).copied().collect();
        lines.extend(
            String::from_utf8_lossy(&words).lines().map(|line| format!("{speaker} {line}\n")),
        );
    }
    lines
}

fn dialogue(messages: &[Message]) -> String {
    let lines = speeches(messages);
    let title = if lines.len() > SHOWN_MESSAGES { "the end of the dialogue" } else { "dialogue" };
    block(title, lines[lines.len().saturating_sub(SHOWN_MESSAGES)..].concat().as_bytes())
}

/// Both outputs whole if they are small. A large wrong answer has only its differing line.
fn outputs(case: &Case, judged: &Judged) -> String {
    let output = &judged.run.stdout;
    let comparison = judged.comparison.filter(|_| !judged.verdict.is_accepted());
    let answer = case.open_answer().ok().and_then(start_of).filter(|answer| is_small(answer));
    match (comparison.zip(answer), &judged.verdict) {
        _ if judged.dialogue.is_some() => String::new(),
        (Some((comparison, answer)), _) if is_small(output) => {
            let answer = comparison.clean(answer).unwrap_or_default();
            let marked = |title, own, other, style| marked(title, [own, other], comparison, style);
            marked("expected output", &answer, output, GOOD)
                + &marked("output", output, &answer, BAD)
        }
        (_, Verdict::WrongAnswer(_) | Verdict::Changed(_) | Verdict::Exceeded(_)) => String::new(),
        _ => block("output", output),
    }
}

/// The lines of `own`, with a mark on each that is not the same line of `other`.
fn marked(title: &str, [own, other]: [&[u8]; 2], comparison: Comparison, style: Style) -> String {
    let mut others = lines(other);
    let mut differs = |line| comparison.mismatch(others.next().unwrap_or_default(), line).is_some();
    marked_block(title, lines(own).map(|line| (line, differs(line).then_some(style))))
}

fn input(case: &Case) -> Option<String> {
    let bytes = start_of(case.open_input().ok()?)?;
    let shown = match case.input_path() {
        _ if is_small(&bytes) => block("input", &bytes),
        Some(path) => indented(&format!("input: {}", short_path(path))),
        None => block("the start of the input", &bytes),
    };
    let remark =
        oddity(&bytes).map(|oddity| format!("the input has {oddity}, and is passed as it is"));
    Some(shown + &indented(&remark.unwrap_or_default()))
}

/// Just enough of a file to tell whether it is small.
fn start_of(file: File) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(SHOWN_BYTES as u64 + 1).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// What an editor or a web page may have left in an input, unseen.
fn oddity(input: &[u8]) -> Option<&'static str> {
    let marks: [(&[u8], _); 4] = [
        (b"\0", "zero bytes, as UTF-16 without its mark does"),
        (b"\xef\xbb\xbf", "a byte order mark"),
        (b"\xc2\xa0", "no-break spaces"),
        (b"\r", "CR or CRLF line endings"),
    ];
    let has = |mark: &[u8]| input.windows(mark.len()).any(|window| window == mark);
    marks.into_iter().find(|(mark, _)| has(mark)).map(|(_, name)| name)
}
