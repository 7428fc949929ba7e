//! Bad input, and the line that describes it. Keeps clear of `std::fmt` and the heap, which
//! would double the size of a C++ build.

use crate::{Input, Output};

/// The input did not hold what was expected. Return it at once, with `?`: [`run`](crate::run)
/// adds the place and the token from where the reader stands. A failed read cannot be retried.
#[derive(Debug)]
pub struct Error {
    pub(crate) expected: &'static str,
}

/// The result of reading input.
pub type Result<T> = std::result::Result<T, Error>;

const SHOWN_BYTES: usize = 32;

#[cold]
pub(crate) fn report(error: Error, input: &mut Input, output: &mut Output) {
    let line = input.scanner.line();
    let token = input.scanner.short_token();
    if token.is_empty() {
        output.put("end of input");
    } else {
        output.put("line ");
        output.put(line);
    }
    output.put(": expected ");
    output.put(error.expected);
    output.put(", found ");
    describe(token, output);
    if let Some(line) = input.broken_row {
        output.put("; line ");
        output.put(line);
        output.put(" seems to have too few or too many digits");
    }
    output.put("\n");
}

fn describe(token: &[u8], output: &mut Output) {
    if token.is_empty() {
        return output.put("nothing");
    }
    let shown = &token[..token.len().min(SHOWN_BYTES)];
    let is_cut = shown.len() < token.len();
    let (text, note) = match std::str::from_utf8(shown) {
        Ok(_) => (shown, ""),
        Err(error) if is_cut && error.error_len().is_none() => (&shown[..error.valid_up_to()], ""),
        Err(_) => (shown, " (not UTF-8 text)"),
    };
    output.put("\"");
    for &byte in text {
        if byte.is_ascii_graphic() || !byte.is_ascii() && note.is_empty() {
            output.bytes(&[byte]);
        } else {
            let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
            output.bytes(&[b'\\', b'x', hex(byte / 16), hex(byte % 16)]);
        }
    }
    output.put(if is_cut { "...\"" } else { "\"" });
    // A Unicode minus looks just like the real one.
    let has_lookalikes = note.is_empty() && text.iter().any(|byte| !byte.is_ascii());
    output.put(if has_lookalikes { " (not ASCII)" } else { note });
}
