//! A case's snapshot: every byte of a run, in a file that insta reads and writes too.

use crate::compare::{Comparison, Mismatch};
use crate::process::Run;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What insta records for the test kit's assertion, give or take the path to the kit.
const HEADER: &str = "---\nsource: crates/judge-testkit/src/cases.rs\n---\n";

/// Escapes each line. insta trims raw text and unifies its line endings, which would hide just
/// the slips that judges punish.
pub fn transcript(run: &Run) -> String {
    let status = run.status.code().map_or_else(|| run.status.to_string(), |code| code.to_string());
    format!("exit {status}\n{}{}", render("stdout", &run.stdout), render("stderr", &run.stderr))
}

fn render(stream: &str, bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| format!("{stream} \"{}\"\n", line.escape_ascii())).collect()
}

/// Where insta looks for the snapshot of the case `name`.
pub fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{}.snap", name.replace(['/', '\\'], "__")))
}

/// The text of a new snapshot file.
pub fn file(run: &Run) -> String {
    HEADER.to_owned() + &transcript(run)
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Stdout,
    Stderr,
    /// The status, or how the file spells the streams.
    Text,
}

pub struct Snapshot {
    /// Other tests keep their snapshots in the same folder.
    pub is_of_a_case: bool,
    transcript: String,
}

impl Snapshot {
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other?,
        };
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let header: Vec<_> =
            lines.by_ref().skip(1).take_while(|line| line.trim_end() != "---").collect();
        let source = header.iter().find(|line| line.starts_with("source:")).unwrap_or(&"");
        Ok(Some(Self {
            is_of_a_case: source.contains("judge-testkit") && source.contains("cases.rs"),
            transcript: lines.collect::<Vec<_>>().join("\n").trim().to_owned() + "\n",
        }))
    }

    /// Which part of `run` first differs, and how.
    pub fn difference(&self, run: &Run) -> Option<(Part, Mismatch)> {
        let found = transcript(run);
        let in_text =
            Comparison::Exact.mismatch(self.transcript.as_bytes(), found.as_bytes()).ok()??;
        let in_stream = |part, stream, bytes| {
            let stored = self.transcript.lines().filter_map(|line| line.strip_prefix(stream));
            let quoted = stored.filter_map(|line| line.strip_prefix(" \"")?.strip_suffix('"'));
            let stored: Vec<_> = quoted.flat_map(unescape).collect();
            Some((part, Comparison::Exact.mismatch(&stored, bytes).ok()??))
        };
        in_stream(Part::Stdout, "stdout", &run.stdout)
            .or_else(|| in_stream(Part::Stderr, "stderr", &run.stderr))
            .or(Some((Part::Text, in_text)))
    }
}

/// Undoes `escape_ascii`.
fn unescape(text: &str) -> Vec<u8> {
    let mut letters = text.bytes();
    let next = || match letters.next()? {
        b'\\' => match letters.next()? {
            b'n' => Some(b'\n'),
            b'r' => Some(b'\r'),
            b't' => Some(b'\t'),
            b'x' => {
                u8::from_str_radix(str::from_utf8(&[letters.next()?, letters.next()?]).ok()?, 16)
                    .ok()
            }
            other => Some(other),
        },
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_survives_its_escape() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(super::unescape(&bytes.escape_ascii().to_string()), bytes);
    }
}
