//! Shows what a program read and printed, beside what it should have printed.

use super::text::{SHOWN_BYTES, block, indented, is_small, lines, marked_block, standard_error};
use crate::terminal::{BAD, BOLD, GOOD};
use anstyle::Style;
use judge_engine::SubCase;
use judge_problem::{Case, Comparison, short_path};
use judge_runner::{Judged, Message, Speaker, Verdict};
use std::fs::File;
use std::io::Read;

const SHOWN_MESSAGES: usize = 20;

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

/// The case's input, and what the program printed.
pub(super) fn details(case: &Case, judged: &Judged) -> String {
    input(case).unwrap_or_default() + &outputs(case, judged) + &side_streams(judged)
}

/// The end of the dialogue, and what the program wrote to standard error.
pub(super) fn side_streams(judged: &Judged) -> String {
    let stderr = &judged.run.stderr;
    let stderr = (!stderr.is_empty()).then(|| standard_error(stderr));
    judged.dialogue.as_deref().map(dialogue).unwrap_or_default() + &stderr.unwrap_or_default()
}

/// Each line of a dialogue, after its speaker.
pub(super) fn speeches(messages: &[Message]) -> Vec<String> {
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
