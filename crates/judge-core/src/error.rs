//! Bad input, and the line that describes it. Keeps clear of `std::fmt` and the heap, which
//! would double the size of a C++ build.

use crate::{Input, Output, input::SHORT_TOKEN};

/// The input did not hold what was expected. Return it at once, with `?`: [`run`](crate::run)
/// adds the place and the token from where the reader stands. A failed read cannot be retried.
#[derive(Debug)]
pub struct Error {
    pub(crate) expected: &'static str,
}

/// The result of reading input.
pub type Result<T> = std::result::Result<T, Error>;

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
    let (is_text, note) = match std::str::from_utf8(token) {
        _ if token.len() > SHORT_TOKEN => (false, "... (over 64 bytes)"),
        Err(_) => (false, " (not UTF-8 text)"),
        // A Unicode minus looks just like the real one.
        Ok(text) => (true, if text.is_ascii() { "" } else { " (not ASCII)" }),
    };
    output.put("\"");
    for &byte in token {
        if is_text && !byte.is_ascii_control() {
            output.bytes(&[byte]);
        } else {
            byte.escape_ascii().for_each(|byte| output.bytes(&[byte]));
        }
    }
    output.put("\"");
    output.put(note);
}
