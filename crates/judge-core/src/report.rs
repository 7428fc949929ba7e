//! The line that describes bad input. Avoids `std::fmt` and the heap, which would double
//! the size of a C++ build.

use crate::{Error, Input, Output, Print, input::SHORT_TOKEN};

#[cold]
pub(crate) fn report(error: Error, input: &mut Input, output: &mut Output) {
    // A successful read may have consumed the newline after its token.
    let took_newline = !error.blames_token && input.scanner.follows_newline();
    let line = input.scanner.line() - u64::from(took_newline);
    let token = error.blames_token.then(|| input.scanner.short_token());
    match token {
        Some([]) => output.append(b"end of input"),
        _ => {
            output.append(b"line ");
            line.print(output);
        }
    }
    output.append(b": expected ");
    output.append(error.expected.as_bytes());
    if let Some(token) = token {
        output.append(b", found ");
        describe(token, output);
    }
    if let Some(line) = input.suspect_row {
        output.append(b"; line ");
        line.print(output);
        output.append(b" seems to have too few or too many digits");
    }
    output.append(b"\n");
}

fn describe(token: &[u8], output: &mut Output) {
    if token.is_empty() {
        return output.append(b"nothing");
    }
    let (is_text, note) = match std::str::from_utf8(token) {
        _ if token.len() > SHORT_TOKEN => (false, "... (over 64 bytes)"),
        Err(_) => (false, " (not UTF-8 text)"),
        // A Unicode minus looks just like the real one.
        Ok(text) => (true, if text.is_ascii() { "" } else { " (not ASCII)" }),
    };
    output.append(b"\"");
    for &byte in token {
        if is_text && !byte.is_ascii_control() {
            output.append(&[byte]);
        } else {
            byte.escape_ascii().for_each(|byte| output.append(&[byte]));
        }
    }
    output.append(b"\"");
    output.append(note.as_bytes());
}
