//! Packs the memory's initial contents for the runtime's `$unpack` and `$repeat`.

use super::compact::LINE_WIDTH;
use super::words::RefusedWords;
use crate::program::Data;
use itertools::Itertools;
use std::collections::HashMap;

/// Skipping fewer zeros than this saves nothing.
const SHORTEST_SKIP: u64 = 2;

/// C++ compilers need not take a literal of more than 65,536 characters.
const BYTES_PER_LITERAL: usize = 10_000;

/// How many of the earlier places that start alike are tried as the source of a repeat.
const SOURCES_TRIED: usize = 16;

/// Fewer bytes than this are shorter packed than repeated.
const SHORTEST_REPEAT: usize = 32;

/// Statements that put `data` into the zeroed memory.
pub(super) fn initializer(Data { start, bytes }: &Data, refused: &RefusedWords) -> String {
    let (mut singles, mut repeats) = (Vec::new(), Vec::new());
    let mut history = History { bytes, places: HashMap::new() };
    let mut at = 0;
    while at < bytes.len() {
        let address = start + at as u64;
        if bytes[at] == 0 {
            at += 1 + common_len(&bytes[at..], &bytes[at + 1..]);
        } else if let Some((period, len)) = history.repeat(at) {
            repeats.push(format!("$repeat({address}, {period}, {len});"));
            at += len;
        } else {
            singles.push((address, bytes[at]));
            at += 1;
        }
    }
    let literals = singles.chunks(BYTES_PER_LITERAL).map(|part| literal(&pack(part), refused));
    literals.map(|literal| format!("$unpack({literal});")).chain(repeats).join("\n")
}

/// Finds back-references as LZ77 does, for repeats such as `[element; N]` for an element of any size.
struct History<'a> {
    bytes: &'a [u8],
    /// The places asked about so far, by the bytes that they start with.
    places: HashMap<&'a [u8], Vec<usize>>,
}

impl History<'_> {
    /// If a stretch from `at` repeats earlier bytes: how far back they are, and its length.
    fn repeat(&mut self, at: usize) -> Option<(usize, usize)> {
        let bytes = self.bytes;
        let sources = self.places.entry(bytes.get(at..at + SHORTEST_REPEAT)?).or_default();
        let longest = (sources.iter().rev().take(SOURCES_TRIED))
            .map(|&source| (at - source, common_len(&bytes[source..], &bytes[at..])))
            .max_by_key(|&(_, len)| len);
        sources.push(at);
        let (period, len) = longest?;
        // Zeros at its end are there already.
        let len = bytes[at..at + len].iter().rposition(|&byte| byte != 0)? + 1;
        (len >= SHORTEST_REPEAT).then_some((period, len))
    }
}

/// Compares blocks first, as a static array can be hundreds of megabytes.
fn common_len(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1024;
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK));
    let len = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    len + a[len..].iter().zip(&b[len..]).take_while(|(a, b)| a == b).count()
}

fn pack(data: &[(u64, u8)]) -> Vec<u8> {
    let (mut digits, mut run, mut end) = (Vec::new(), Vec::new(), 0);
    for &(address, byte) in data {
        let gap = address - end;
        if gap >= SHORTEST_SKIP {
            pack_run(&std::mem::take(&mut run), &mut digits);
            digits.extend(format!("{gap:o}").bytes().map(|digit| digit - b'0' + b'p'));
        } else {
            run.extend((0..gap).map(|_| 0));
        }
        run.push(byte);
        end = address + 1;
    }
    pack_run(&run, &mut digits);
    digits
}

/// Four digits for three bytes, as in base 64.
fn pack_run(bytes: &[u8], digits: &mut Vec<u8>) {
    for group in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | u32::from(*group.get(at).unwrap_or(&0)));
        digits.extend((0..=group.len()).map(|at| b'0' + (bits >> (18 - 6 * at) & 63) as u8));
    }
}

/// Adjacent literals, each of which fits a line.
fn literal(digits: &[u8], refused: &RefusedWords) -> String {
    let mut lines = Vec::new();
    let mut line = String::new();
    for &digit in digits {
        line.push(digit.into());
        // Two question marks could start a trigraph.
        let needs_escape = digit == b'\\' || line.ends_with("??");
        if refused.occur_at_end_of(&line) {
            line.pop();
            line += &format!("\\{digit:03o}");
        } else if needs_escape {
            line.insert(line.len() - 1, '\\');
        }
        if line.len() >= LINE_WIDTH - r#""\000""#.len() {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines.iter().chain([&line]).map(|line| format!("\"{line}\"")).join("\n")
}
