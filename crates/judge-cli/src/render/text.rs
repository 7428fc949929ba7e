//! Shows a program's input and output safely, and within bounds.

use crate::terminal::{BAD, GOOD};
use anstyle::Style;
use judge_problem::{Excerpt, Mismatch};

const INDENT: &str = "      ";
pub(super) const SHOWN_LINES: usize = 40;
const SHOWN_LINE_BYTES: usize = 200;
/// More than this is never shown whole.
pub(super) const SHOWN_BYTES: usize = 2000;

/// Whether [`block`] shows all of it.
pub(super) fn is_small(bytes: &[u8]) -> bool {
    bytes.len() <= SHOWN_BYTES
        && lines(bytes).count() <= SHOWN_LINES
        && lines(bytes).all(|line| line.len() <= SHOWN_LINE_BYTES)
}

pub(super) fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

pub(super) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// `bytes` under a title, with the middle left out if they are long.
pub(super) fn block(title: &str, bytes: &[u8]) -> String {
    let mut shown: Vec<_> = lines(bytes).take(SHOWN_LINES + 1).collect();
    if shown.len() > SHOWN_LINES {
        const END: usize = SHOWN_LINES / 4;
        shown.truncate(END);
        shown.extend(lines(bytes).rev().take(END).chain([&b"..."[..]]));
        shown[END..].reverse();
    }
    marked_block(title, shown.into_iter().map(|line| (line, None)))
}

/// What a program wrote to standard error. std's advice to set `RUST_BACKTRACE` is left out, since
/// a solution sees none of the user's variables.
pub(super) fn standard_error(bytes: &[u8]) -> String {
    let is_advice = |line: &&[u8]| line.starts_with(b"note: run with `RUST_BACKTRACE=1`");
    block(
        "standard error",
        &lines(bytes).filter(|line| !is_advice(line)).collect::<Vec<_>>().concat(),
    )
}

/// Lines under a title. One that has a style is marked, and shown in it.
pub(super) fn marked_block<'a>(
    title: &str,
    lines: impl Iterator<Item = (&'a [u8], Option<Style>)>,
) -> String {
    let lines = lines.map(|(line, style)| match style {
        Some(style) => format!("{INDENT}{style}> {}{style:#}\n", printable(line)),
        None => format!("{INDENT}  {}\n", printable(line)),
    });
    let lines: String = lines.collect();
    format!("{INDENT}{title}:{}\n{lines}", if lines.is_empty() { " (nothing)" } else { "" })
}

fn printable(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
    let (shown, rest) = line.split_at(line.len().min(SHOWN_LINE_BYTES));
    let shown = String::from_utf8_lossy(shown);
    let letters = shown.chars().map(|letter| match letter {
        _ if letter.is_control() && letter != '\t' => letter.escape_default().to_string(),
        _ => letter.to_string(),
    });
    letters.collect::<String>() + if rest.is_empty() { "" } else { "..." }
}

/// The first line that differs, on both sides.
pub(super) fn difference(Mismatch { line, expected, found, .. }: &Mismatch) -> String {
    let show =
        |side: &Option<Excerpt>| side.as_ref().map_or("(the end of the output)".into(), visible);
    let (expected, found) = (show(expected), show(found));
    indented(&format!(
        "line {line} differs\nexpected: {GOOD}{expected}{GOOD:#}\nfound:    {BAD}{found}{BAD:#}"
    ))
}

/// The excerpt, with every blank and stray byte made visible.
fn visible(Excerpt { bytes, is_cut_before, is_cut_after }: &Excerpt) -> String {
    if bytes.is_empty() {
        return "(an empty line)".to_owned();
    }
    let shown = bytes.utf8_chunks().flat_map(|chunk| {
        let letters = chunk.valid().chars().map(|letter| match letter {
            ' ' => "·".to_owned(),
            '"' | '\'' => letter.to_string(),
            _ => letter.escape_debug().to_string(),
        });
        letters.chain([chunk.invalid().escape_ascii().to_string()])
    });
    let dots = |is_cut: &bool| if *is_cut { "..." } else { "" };
    format!("{}{}{}", dots(is_cut_before), shown.collect::<String>(), dots(is_cut_after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_and_stray_bytes_show() {
        let line = Excerpt::around(b"a b\t\xc2\xa0\xff\x1b\r\n", 0);
        assert_eq!(visible(&line), r"a·b\t\u{a0}\xff\u{1b}\r\n");
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let line = format!("{0}X{0}", "-".repeat(5000));
        let expected = format!("...{}X{}...", "-".repeat(50), "-".repeat(49));
        assert_eq!(visible(&Excerpt::around(line.as_bytes(), 5000)), expected);
    }
}
