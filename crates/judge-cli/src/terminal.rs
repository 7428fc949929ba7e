//! How messages look. `anstream` drops the colour off a terminal and under `NO_COLOR`.

use anstream::eprintln;
use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use std::fmt::Display;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) fn error(message: impl Display) {
    eprintln!("{BAD}error:{BAD:#} {message}");
}

pub(crate) fn warning(message: impl Display) {
    eprintln!("{CAUTION}warning:{CAUTION:#} {message}");
}

pub(crate) fn note(message: impl Display) {
    eprintln!("{BOLD}note:{BOLD:#} {message}");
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
            eprintln!("{BOLD}working:{BOLD:#} {doing}");
        }
    });
    Step { _alive }
}

/// Aligned columns under a bold heading.
pub(crate) fn table<const N: usize>(heading: [&str; N], rows: &[[String; N]]) -> String {
    let heading = heading.map(String::from);
    let widths: [usize; N] = std::array::from_fn(|column| {
        let cells = rows.iter().chain([&heading]).map(|row| row[column].chars().count());
        cells.max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let mut cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.join("  ").trim_end().to_owned()
    };
    format!("{BOLD}{}{BOLD:#}\n{}", line(&heading), rows.iter().map(line).join("\n"))
}

/// `path` from where the user stands, if it lies below there.
pub(crate) fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    below.unwrap_or(path).display().to_string()
}

/// `12,345`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// How the user calls this program. `cargo run`, which the alias uses, names the package.
pub(crate) fn judge() -> &'static str {
    let is_aliased =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == env!("CARGO_PKG_NAME"));
    if is_aliased { "cargo judge" } else { "judge" }
}
