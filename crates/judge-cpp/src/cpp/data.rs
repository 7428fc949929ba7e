//! Packs the memory's initial contents for the runtime's `$unpack` and `$repeat`.

use super::compact::LINE_WIDTH;
use super::words::RefusedWords;
use crate::program::Data;
use itertools::Itertools;

/// Skipping fewer zeros than this saves nothing.
const SHORTEST_SKIP: u64 = 2;

/// C++ compilers need not take a literal of more than 65,536 characters.
const BYTES_PER_LITERAL: usize = 10_000;

/// The largest element of an array that is recognised as `[element; N]`.
const LONGEST_PERIOD: usize = 64;

/// Fewer bytes than this are shorter packed than repeated.
const SHORTEST_REPEAT: usize = 32;

/// Statements that put `data` into the zeroed memory.
pub(super) fn initializer(Data { start, bytes }: &Data, refused: &RefusedWords) -> String {
    let (mut singles, mut repeats) = (Vec::new(), Vec::new());
    let mut at = 0;
    while at < bytes.len() {
        let address = start + at as u64;
        if bytes[at] == 0 {
            at += 1 + common_len(&bytes[at..], &bytes[at + 1..]);
        } else if let Some((period, len)) = repeat(bytes, at) {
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

/// The period and the length of a stretch from `at` that repeats the bytes just before it.
fn repeat(bytes: &[u8], at: usize) -> Option<(usize, usize)> {
    (1..=LONGEST_PERIOD.min(at))
        .filter(|period| bytes[at - period] == bytes[at])
        .map(|period| (period, common_len(&bytes[at - period..], &bytes[at..])))
        .filter(|&(_, len)| len >= SHORTEST_REPEAT)
        .max_by_key(|&(_, len)| len)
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
        if refused.end(&line) {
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
