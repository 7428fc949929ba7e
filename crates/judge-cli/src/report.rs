//! Tells the user why a run failed.

use crate::process::{Limit, MEGABYTE, OUTPUT_LIMIT_MB};
use crate::terminal::{BAD, GOOD, short_path};
use crate::verdict::{Judged, Verdict};
use itertools::Itertools;
use judge_workspace::{Case, Mismatch};
use std::fs::File;
use std::io::Read;

const INDENT: &str = "      ";
const SHOWN_LINES: usize = 20;
const SHOWN_INPUT_BYTES: usize = 1000;
const SHOWN_LINE_BYTES: usize = 100;

/// A case's verdict, time and memory on one line, and below that why it failed.
pub(crate) fn case(case: &Case, judged: &Judged, name_width: usize) -> String {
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

/// What went wrong, and the end of standard error.
pub(crate) fn reason(Judged { verdict, run, limits }: &Judged) -> String {
    let reason = match verdict {
        Verdict::Accepted => return String::new(),
        Verdict::WrongAnswer(mismatch) => difference(mismatch),
        Verdict::RuntimeError => format!("ended with {}", run.status),
        Verdict::Exceeded(Limit::Time) => format!("ran longer than {} ms", limits.time.as_millis()),
        Verdict::Exceeded(Limit::Memory) => {
            format!("used more than {} MB", limits.memory_mb.unwrap_or(0))
        }
        Verdict::Exceeded(Limit::Output) => format!("printed more than {OUTPUT_LIMIT_MB} MB"),
    };
    let mut text: String = reason.lines().map(|line| format!("{INDENT}{line}\n")).collect();
    if !run.stderr.is_empty() {
        text += &block("standard error", &run.stderr);
    }
    text
}

/// `bytes` under a title, with the middle left out if they are long.
pub(crate) fn block(title: &str, bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines().collect_vec();
    if lines.len() > SHOWN_LINES {
        lines.splice(SHOWN_LINES / 2..lines.len() - SHOWN_LINES / 2, ["..."]);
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
        lines.format("")
    )
}

fn input(case: &Case) -> Option<String> {
    let path = case.input_path().ok()?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(SHOWN_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
    Some(if bytes.len() <= SHOWN_INPUT_BYTES && lines <= SHOWN_LINES {
        block("input", &bytes)
    } else {
        format!("{INDENT}input: {}\n", short_path(path))
    })
}

fn difference(Mismatch { line, expected, found, offsets }: &Mismatch) -> String {
    let show = |line: &Option<Vec<u8>>, offset| match line {
        Some(line) => visible(line, offset),
        None => "(the end of the output)".to_owned(),
    };
    format!(
        "line {line} differs\nexpected: {GOOD}{}{GOOD:#}\nfound:    {BAD}{}{BAD:#}",
        show(expected, offsets[0]),
        show(found, offsets[1])
    )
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
    format!("{}{}{}", dots(start > 0), shown.format(""), dots(end < line.len()))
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
