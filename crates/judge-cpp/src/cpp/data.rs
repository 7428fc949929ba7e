//! Packs the memory's initial contents into string literals, for the runtime's `$unpack`.

use super::compact::LINE_WIDTH;
use super::words::RefusedWords;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Skipping fewer zeros than this saves nothing.
const SHORTEST_SKIP: u64 = 2;

/// C++ compilers need not take a literal of more than 65,536 characters.
const BYTES_PER_LITERAL: usize = 10_000;

/// Statements that put `data` into the zeroed memory.
pub(super) fn initializer(data: &BTreeMap<u64, u8>, refused: &RefusedWords) -> String {
    let parts = data.iter().map(|(&address, &byte)| (address, byte)).chunks(BYTES_PER_LITERAL);
    parts.into_iter().map(|part| format!("$unpack({});", literal(&pack(part), refused))).join("\n")
}

fn pack(data: impl Iterator<Item = (u64, u8)>) -> Vec<u8> {
    let (mut digits, mut run, mut end) = (Vec::new(), Vec::new(), 0);
    for (address, byte) in data {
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
