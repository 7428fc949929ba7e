//! How messages look. `anstream` drops the colour off a terminal and under `NO_COLOR`.

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_engine::interrupt;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

static OUTPUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a line. Unlike `println!` it cannot panic: [`check_output`] reports a failure.
pub(crate) fn say(line: impl Display) {
    print(anstream::stdout(), format!("{line}\n").as_bytes());
}

/// Prints bytes untouched.
pub(crate) fn say_raw(bytes: &[u8]) {
    print(io::stdout(), bytes);
}

fn print(mut stdout: impl Write, bytes: &[u8]) {
    interrupt::block_if_interrupted();
    let printed = stdout.write_all(bytes).and_then(|()| stdout.flush());
    // A reader that has seen enough, like `head`, is no failure.
    if let Some(error) = printed.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = OUTPUT_FAILURE.set(error);
    }
}

pub(crate) fn check_output() -> Result<()> {
    let Some(error) = OUTPUT_FAILURE.get() else { return Ok(()) };
    bail!("cannot write to standard output: {error}")
}

/// Prints a line to standard error, if that can be done.
pub(crate) fn remark(line: impl Display) {
    interrupt::block_if_interrupted();
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(crate) fn error(message: impl Display) {
    remark(format_args!("{BAD}error:{BAD:#} {message}"));
}

pub(crate) fn warning(message: impl Display) {
    remark(format_args!("{CAUTION}warning:{CAUTION:#} {message}"));
}

pub(crate) fn note(message: impl Display) {
    remark(format_args!("{BOLD}note:{BOLD:#} {message}"));
}

pub(crate) fn progress(doing: impl Display) {
    remark(format_args!("{BOLD}working:{BOLD:#} {doing}"));
}

/// A step in progress, until this is dropped.
#[must_use]
pub(crate) struct Step {
    _alive: mpsc::Sender<()>,
}

/// Says on standard error what is being done, such as `building boj-1`, once that has lasted two
/// seconds. It is a plain line, so that a log shows it too.
pub(crate) fn step(doing: impl Display) -> Step {
    let (_alive, ended) = mpsc::channel();
    let doing = doing.to_string();
    std::thread::spawn(move || {
        if ended.recv_timeout(Duration::from_secs(2)) == Err(RecvTimeoutError::Timeout) {
            progress(doing);
        }
    });
    Step { _alive }
}

/// Aligned columns under a bold heading.
pub(crate) fn table<const N: usize>(heading: [&str; N], rows: &[[String; N]]) -> String {
    let heading = heading.map(String::from);
    let widths: [usize; N] = std::array::from_fn(|column| {
        let cells = rows.iter().chain([&heading]).map(|row| row[column].width());
        cells.max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let mut cells = row.iter().zip(widths).map(|(cell, width)| padded(cell, width));
        cells.join("  ").trim_end().to_owned()
    };
    format!("{BOLD}{}{BOLD:#}\n{}", line(&heading), rows.iter().map(line).join("\n"))
}

/// `text` with spaces after it, up to `width` columns of a terminal.
pub(crate) fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// A number with commas between its thousands, as in `12,345`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// A count with its noun, as in `1 case` and `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
