//! Reads a snapshot, and finds where a run differs from it.

use super::render::{count_newlines, status, whole};
use crate::process::Run;
use judge_problem::{Case, Comparison, Mismatch, SnapshotStreams, digest};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// Longer than any line but one that holds a line of output.
const LONGEST_SHORT_LINE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// The first thing in which a run differs from its snapshot.
#[derive(Debug)]
pub enum Change {
    Stream(Stream, StreamChange),
    Status {
        old: String,
        new: String,
    },
    /// The file is no snapshot of a run, as after a merge conflict.
    Malformed,
}

#[derive(Debug)]
pub enum StreamChange {
    At(Mismatch),
    /// Somewhere from line `first` to line `last`, or to the end.
    Between {
        first: usize,
        last: Option<usize>,
    },
}

#[derive(Default)]
pub struct Snapshot {
    /// `None` if the file is malformed.
    status: Option<String>,
    stdout: Recorded,
    stderr: Recorded,
}

/// One stream, as its bytes or as blocks.
#[derive(Default)]
struct Recorded {
    bytes: Vec<u8>,
    blocks: Vec<Block>,
}

struct Block {
    line: usize,
    len: usize,
    digest: u64,
}

/// Whether the file is a case's snapshot. Other tests keep theirs in the same folder.
pub fn is_of_a_case(path: &Path) -> bool {
    File::open(path).and_then(|file| read_header(&mut BufReader::new(file))).unwrap_or(false)
}

/// The snapshots in `folder` whose case is not among `cases`.
pub fn orphans(folder: &Path, cases: &[Case]) -> Vec<PathBuf> {
    // By the real name, for a system on which `A.snap` is `a.snap`.
    let wanted = cases.iter().filter_map(|case| case.snapshot.as_ref()?.canonicalize().ok());
    let wanted: BTreeSet<_> = wanted.collect();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut orphans: Vec<_> = entries.map(|entry| entry.path()).collect();
    orphans.retain(|path| {
        path.extension().is_some_and(|extension| extension == "snap")
            && path.canonicalize().is_ok_and(|real| !wanted.contains(&real))
            && is_of_a_case(path)
    });
    orphans.sort();
    orphans
}

impl Snapshot {
    /// The snapshot at `path`, if there is one. It is read piece by piece, since a version 1 file can be several times as large as its output.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let mut file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => BufReader::new(other?),
        };
        read_header(&mut file)?;
        let mut snapshot = Self::default();
        while !file.fill_buf()?.is_empty() {
            if !snapshot.read_line(&mut file)? {
                return Ok(Some(Self::default()));
            }
        }
        Ok(Some(snapshot))
    }

    /// How `run` differs, if it does. Where a block of the output differs, the `case`'s answer may still have the old line.
    pub fn change(&self, run: &Run, streams: SnapshotStreams, case: &Case) -> Option<Change> {
        let Some(old) = self.status.clone() else { return Some(Change::Malformed) };
        let answer = || {
            let mut answer = Comparison::Lines.clean(case.answer().ok()?).ok()?;
            answer.extend((!answer.ends_with(b"\n")).then_some(b'\n'));
            Some(answer)
        };
        if let Some(change) = self.stdout.change(&run.stdout, answer) {
            return Some(Change::Stream(Stream::Stdout, change));
        }
        let new = status(run);
        if old != new {
            return Some(Change::Status { old, new });
        }
        let change =
            (streams == SnapshotStreams::Both).then(|| self.stderr.change(&run.stderr, || None));
        change.flatten().map(|change| Change::Stream(Stream::Stderr, change))
    }

    /// The run to compare in place of `run`, if that differs only on standard error.
    ///
    /// A test build has its debug prints, and a bundled file's `dbg!` names other lines. So there
    /// the build that snapshots are recorded from decides, which `rerun` runs.
    pub fn deciding_run<T>(
        &self,
        run: &Run,
        streams: SnapshotStreams,
        case: &Case,
        rerun: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let change = self.change(run, streams, case);
        matches!(change, Some(Change::Stream(Stream::Stderr, _))).then(rerun).flatten()
    }

    /// Whether this spells out a stream that a new snapshot of the same `run` would not.
    pub fn can_be_shortened(&self, run: &Run, streams: SnapshotStreams) -> bool {
        let is_too_long =
            |stream: &Recorded, bytes| stream.blocks.is_empty() && whole("stdout", bytes).is_none();
        is_too_long(&self.stdout, &run.stdout)
            || match streams {
                SnapshotStreams::Both => is_too_long(&self.stderr, &run.stderr),
                SnapshotStreams::Stdout => {
                    !self.stderr.bytes.is_empty() || !self.stderr.blocks.is_empty()
                }
            }
    }

    /// Takes in the next line, and says whether it is well formed.
    fn read_line(&mut self, file: &mut impl BufRead) -> io::Result<bool> {
        let mut start = Vec::new();
        file.take("stdout \"".len() as u64).read_until(b'\n', &mut start)?;
        match &start[..] {
            b"stdout \"" => return read_quoted(file, &mut self.stdout.bytes),
            b"stderr \"" => return read_quoted(file, &mut self.stderr.bytes),
            [.., b'\n'] => {}
            _ => start.extend(short_line(file)?.bytes()),
        }
        let line = String::from_utf8_lossy(&start);
        let add_block = |to: &mut Recorded, text| Block::parse(text).map(|it| to.blocks.push(it));
        Ok(match line.trim().split_once(' ') {
            Some(("exit", status)) => self.status.replace(status.into()).is_none(),
            Some(("stdout", block)) => add_block(&mut self.stdout, block).is_some(),
            Some(("stderr", block)) => add_block(&mut self.stderr, block).is_some(),
            _ => line.trim().is_empty(),
        })
    }
}

impl Block {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let mut field = |key| words.next()?.strip_prefix(key);
        Some(Self {
            line: field("line=")?.parse().ok()?,
            len: field("bytes=")?.parse().ok()?,
            digest: u64::from_str_radix(field("xxh3=")?, 16).ok()?,
        })
    }

    /// The start of `bytes`, if that is what this block holds.
    fn at_start_of<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        bytes.get(..self.len).filter(|start| digest::of(start) == self.digest)
    }
}

impl Recorded {
    fn change(&self, new: &[u8], answer: impl FnOnce() -> Option<Vec<u8>>) -> Option<StreamChange> {
        let compare_from = |offset: usize, old: &[u8]| {
            let mismatch = Comparison::Exact.mismatch(old, &new[offset..])?;
            let line = mismatch.line + count_newlines(&new[..offset]);
            Some(StreamChange::At(Mismatch { line, ..mismatch }))
        };
        let mut offset = 0;
        for (place, block) in self.blocks.iter().enumerate() {
            if block.at_start_of(&new[offset..]).is_none() {
                let (answer, before) = (answer().unwrap_or_default(), &new[..offset]);
                let old = same_place(before, &answer).and_then(|rest| block.at_start_of(rest));
                let last = self.blocks.get(place + 1).map(|next| next.line);
                let roughly = StreamChange::Between { first: block.line, last };
                return old.and_then(|old| compare_from(offset, old)).or(Some(roughly));
            }
            offset += block.len;
        }
        compare_from(offset, &self.bytes)
    }
}

/// The rest of `other`, from the line and column at which `before` ends.
fn same_place<'a>(before: &[u8], other: &'a [u8]) -> Option<&'a [u8]> {
    let Some(last_newline) = memchr::memrchr(b'\n', before) else {
        return other.get(before.len()..);
    };
    let same_newline = memchr::memchr_iter(b'\n', other).nth(count_newlines(before) - 1)?;
    other.get(same_newline + (before.len() - last_newline)..)
}

/// Skips insta's header, and says whether it names the test kit as the source.
fn read_header(file: &mut impl BufRead) -> io::Result<bool> {
    short_line(file)?;
    let mut is_of_a_case = false;
    loop {
        let line = short_line(file)?;
        if line.is_empty() || line.trim_end() == "---" {
            return Ok(is_of_a_case);
        }
        is_of_a_case |= line.starts_with("source:")
            && line.contains("judge-testkit")
            && line.contains("cases.rs");
    }
}

fn short_line(file: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    file.take(LONGEST_SHORT_LINE).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).into())
}

/// Undoes `escape_ascii` up to the closing quote, and says whether the line ends there.
fn read_quoted(file: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<bool> {
    loop {
        let buffer = file.fill_buf()?;
        let plain = memchr::memchr3(b'\\', b'"', b'\n', buffer);
        let (len, mark) = plain.map_or((buffer.len(), None), |at| (at, Some(buffer[at])));
        bytes.extend_from_slice(&buffer[..len]);
        file.consume(len + usize::from(mark.is_some()));
        match mark {
            Some(b'\\') => match read_escape(file) {
                Some(byte) => bytes.push(byte),
                None => return Ok(false),
            },
            Some(b'"') => return Ok(short_line(file)?.trim().is_empty()),
            None if len > 0 => {}
            _ => return Ok(false),
        }
    }
}

fn read_escape(file: &mut impl BufRead) -> Option<u8> {
    let mut next = || file.bytes().next()?.ok();
    match next()? {
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        b'x' => u8::from_str_radix(str::from_utf8(&[next()?, next()?]).ok()?, 16).ok(),
        other => Some(other),
    }
}
