//! Tells the user why a run failed, in text with colour codes.

use crate::case::Case;
use crate::compare::Mismatch;
use crate::process::{Limit, MEGABYTE, Speaker};
use crate::verdict::{Judged, Verdict};
use anstyle::{AnsiColor, Style};
use std::io::Read;
use std::path::Path;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const TOLERANCE_ADVICE: &str = "if the statement allows an error, set it under \
    [package.metadata.judge] in Cargo.toml, as in `compare = 1e-6`";

const INDENT: &str = "      ";
const SHOWN_LINES: usize = 20;
const SHOWN_INPUT_BYTES: usize = 1000;
const SHOWN_LINE_BYTES: usize = 100;

/// A case's verdict, time and memory on one line, and below that why it failed.
pub fn case(case: &Case, judged: &Judged, name_width: usize) -> String {
    let Judged { verdict, run, .. } = judged;
    let style = if verdict.is_accepted() { GOOD } else { BAD };
    let milliseconds = run.time.as_secs_f64() * 1e3;
    let memory = run.peak_memory.map(|bytes| format!(" {:6.1} MB", bytes as f64 / MEGABYTE as f64));
    let mut text = format!(
        "  {style}{:3}{style:#} {:name_width$} {milliseconds:7.1} ms{}\n",
        verdict.code(),
        case.name,
        memory.unwrap_or_default()
    );
    if !verdict.is_accepted() {
        text += &reason(judged);
        text += &input(case).unwrap_or_default();
    }
    text
}

/// What went wrong, and what the program wrote to standard error.
pub fn reason(Judged { verdict, run, limits, dialogue: turns }: &Judged) -> String {
    let mut text = match verdict {
        Verdict::Accepted => return String::new(),
        Verdict::WrongAnswer(mismatch) if mismatch.looks_like_rounding() => {
            difference(mismatch) + &indented(TOLERANCE_ADVICE)
        }
        Verdict::WrongAnswer(mismatch) => difference(mismatch),
        Verdict::Rejected { role, message } => block(&format!("the {role} says"), message),
        Verdict::RuntimeError => indented(&format!("ended with {}", run.status)),
        Verdict::Exceeded(limit) => indented(&match limit {
            Limit::Time => format!("ran longer than {} ms", limits.time.as_millis()),
            Limit::Memory => format!("used more than {} MB", limits.memory_mb.unwrap_or(0)),
            Limit::Output => {
                format!("printed more than {} MB (`output-limit-mb`)", limits.output_mb)
            }
        }),
    };
    match (turns, verdict) {
        (Some(turns), Verdict::Exceeded(Limit::Time)) => {
            text += &indented(
                "if both sides were waiting, a flush is missing after the last line written",
            );
            text += &dialogue(turns);
        }
        (Some(turns), _) => text += &dialogue(turns),
        (None, Verdict::Rejected { .. }) => text += &block("output", &run.stdout),
        (None, _) => {}
    }
    if !run.stderr.is_empty() {
        text += &block("standard error", &run.stderr);
    }
    text
}

pub(crate) fn dialogue(turns: &[(Speaker, Vec<u8>)]) -> String {
    let mut lines = Vec::new();
    for speech in turns.chunk_by(|a, b| a.0 == b.0) {
        let speaker = if speech[0].0 == Speaker::Solution { "solution:  " } else { "interactor:" };
        let words: Vec<_> = speech.iter().flat_map(|(_, words)| words).copied().collect();
        lines.extend(
            String::from_utf8_lossy(&words).lines().map(|line| format!("{speaker} {line}\n")),
        );
    }
    let title = if lines.len() > SHOWN_LINES { "the end of the dialogue" } else { "dialogue" };
    block(title, lines[lines.len().saturating_sub(SHOWN_LINES)..].concat().as_bytes())
}

/// `path` from where the user stands, if it lies below there.
pub fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    below.unwrap_or(path).display().to_string()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// `bytes` under a title, with the middle left out if they are long.
pub fn block(title: &str, bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut lines: Vec<_> = text.lines().take(SHOWN_LINES + 1).collect();
    if lines.len() > SHOWN_LINES {
        lines.truncate(SHOWN_LINES / 2);
        lines.extend(text.lines().rev().take(SHOWN_LINES / 2).chain(["..."]));
        lines[SHOWN_LINES / 2..].reverse();
    }
    let lines = lines.into_iter().map(|line| {
        let mut letters = line.chars().map(|letter| match letter {
            '\t' => letter.to_string(),
            _ if letter.is_control() => letter.escape_default().to_string(),
            _ => letter.to_string(),
        });
        let shown: String = letters.by_ref().take(2 * SHOWN_LINE_BYTES).collect();
        format!("{INDENT}  {shown}{}\n", letters.next().map_or("", |_| "..."))
    });
    format!(
        "{INDENT}{title}:{}\n{}",
        if bytes.is_empty() { " (nothing)" } else { "" },
        lines.collect::<String>()
    )
}

fn input(case: &Case) -> Option<String> {
    let mut bytes = Vec::new();
    case.open_input().ok()?.take(SHOWN_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
    let shown = if bytes.len() <= SHOWN_INPUT_BYTES && lines <= SHOWN_LINES {
        block("input", &bytes)
    } else {
        indented(&format!("input: {}", short_path(case.input_path().ok()?)))
    };
    let remark =
        oddity(&bytes).map(|oddity| format!("the input has {oddity}, and is passed as it is"));
    Some(shown + &indented(&remark.unwrap_or_default()))
}

/// What an editor or a web page may have left in an input, unseen.
fn oddity(input: &[u8]) -> Option<&'static str> {
    let marks: [(&[u8], _); 4] = [
        (b"\0", "zero bytes, as UTF-16 does"),
        (b"\xef\xbb\xbf", "a byte order mark"),
        (b"\xc2\xa0", "no-break spaces"),
        (b"\r", "CR or CRLF line endings"),
    ];
    let has = |mark: &[u8]| input.windows(mark.len()).any(|window| window == mark);
    marks.into_iter().find(|(mark, _)| has(mark)).map(|(_, name)| name)
}

/// The first line that differs, on both sides.
pub fn difference(Mismatch { line, expected, found, offsets }: &Mismatch) -> String {
    let show = |line: &Option<Vec<u8>>, offset| match line {
        Some(line) => visible(line, offset),
        None => "(the end of the output)".to_owned(),
    };
    indented(&format!(
        "line {line} differs\nexpected: {GOOD}{}{GOOD:#}\nfound:    {BAD}{}{BAD:#}",
        show(expected, offsets[0]),
        show(found, offsets[1])
    ))
}

/// The part of `line` around `offset`, with every blank and stray byte made visible.
fn visible(line: &[u8], offset: usize) -> String {
    if line.is_empty() {
        return "(an empty line)".to_owned();
    }
    let start =
        if line.len() > SHOWN_LINE_BYTES { offset.saturating_sub(SHOWN_LINE_BYTES / 2) } else { 0 };
    let end = line.len().min(start + SHOWN_LINE_BYTES);
    let shown = line[start..end].utf8_chunks().flat_map(|chunk| {
        let letters = chunk.valid().chars().map(|letter| match letter {
            ' ' => "·".to_owned(),
            '"' | '\'' => letter.to_string(),
            _ => letter.escape_debug().to_string(),
        });
        letters.chain([chunk.invalid().escape_ascii().to_string()])
    });
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), shown.collect::<String>(), dots(end < line.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_and_stray_bytes_show() {
        assert_eq!(visible(b"a b\t\xc2\xa0\xff\x1b\r\n", 0), r"a·b\t\u{a0}\xff\u{1b}\r\n");
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let line = format!("{0}X{0}", "-".repeat(5000));
        let expected = format!("...{}X{}...", "-".repeat(50), "-".repeat(49));
        assert_eq!(visible(line.as_bytes(), 5000), expected);
    }
}
