//! Writes a run as the text of a snapshot.

use crate::process::Run;
use judge_problem::{SnapshotStreams, digest};

/// What insta records for the test kit's assertion, give or take the path to the kit.
const HEADER: &str = "---\nsource: crates/judge-testkit/src/cases.rs\n---\n";
/// The most text that one stream takes. Two of them and the header stay under 64,000 bytes.
const LONGEST_STREAM: usize = 31_000;
/// The most blocks that end because they have enough lines. At most half as many more end inside
/// long lines.
const BLOCKS: usize = 100;
const PREVIEW_BYTES: usize = 24;

/// Escapes each line, however many there are. insta trims raw text and unifies its line endings,
/// which would hide just the slips that judges punish.
pub fn transcript(run: &Run) -> String {
    format!(
        "exit {}\n{}{}",
        status(run),
        lines("stdout", &run.stdout),
        lines("stderr", &run.stderr)
    )
}

/// As [`transcript`], but with a large stream as blocks.
pub fn text(run: &Run, streams: SnapshotStreams) -> String {
    let render = |stream, bytes| whole(stream, bytes).unwrap_or_else(|| blocks(stream, bytes));
    let stderr = if streams == SnapshotStreams::Both { &run.stderr[..] } else { &[] };
    format!("exit {}\n{}{}", status(run), render("stdout", &run.stdout), render("stderr", stderr))
}

/// The contents of a new snapshot file.
pub fn file(run: &Run, streams: SnapshotStreams) -> String {
    HEADER.to_owned() + &text(run, streams)
}

pub(super) fn status(run: &Run) -> String {
    run.status.code().map_or_else(|| run.status.to_string(), |code| code.to_string())
}

pub(super) fn count_newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Every line, unless that takes too much room.
pub(super) fn whole(stream: &str, bytes: &[u8]) -> Option<String> {
    let text = (bytes.len() <= LONGEST_STREAM).then(|| lines(stream, bytes));
    text.filter(|text| text.len() <= LONGEST_STREAM)
}

fn lines(stream: &str, bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| format!("{stream} \"{}\"\n", line.escape_ascii())).collect()
}

/// A block's bounds are powers of two, so that a small change of the output changes one block.
fn blocks(stream: &str, mut rest: &[u8]) -> String {
    let most_lines = count_newlines(rest).div_ceil(BLOCKS).next_power_of_two();
    let most_bytes = rest.len().div_ceil(BLOCKS / 2).next_power_of_two();
    let (mut text, mut line) = (String::new(), 1);
    while !rest.is_empty() {
        let room = &rest[..rest.len().min(most_bytes)];
        let last_newline = memchr::memchr_iter(b'\n', room).nth(most_lines - 1);
        let block = rest.split_off(..last_newline.map_or(room.len(), |at| at + 1)).unwrap_or(room);
        let start = &block[..block.len().min(PREVIEW_BYTES)];
        let (len, hash, start) = (block.len(), digest::of(block), start.escape_ascii());
        text += &format!("{stream} line={line} bytes={len} xxh3={hash:016x} \"{start}\"\n");
        line += count_newlines(block);
    }
    text
}
