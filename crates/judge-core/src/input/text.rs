//! Reads words and lines.

use super::{Input, require};
use crate::{Error, Result};

const LONGEST_TEXT: usize = 1 << 24;

impl Input<'_> {
    /// Reads a token of UTF-8 text, at most 16 MiB long.
    pub fn word(&mut self, expected: &'static str) -> Result<String> {
        require(self.scanner.next_token(), expected)?;
        let mut word = Vec::new();
        while let Some(byte) = self.scanner.token_byte() {
            word.push(byte);
            append(&mut word, self.scanner.take_until(|byte| !byte.is_ascii_graphic()))?;
        }
        String::from_utf8(word).map_err(|_| Error { expected })
    }

    /// Reads a line of at most 16 MiB as it stands, without its LF or CRLF. After a token, that is
    /// the rest of the token's line or, if that is blank, the next line.
    ///
    /// ```
    /// judge_core::run_on("2 \r\n  * *\r\n\r\n", |input, _| {
    ///     input.count("the number of rows").unwrap();
    ///     assert_eq!(input.line("a row").unwrap(), "  * *");
    ///     assert_eq!(input.line("a row").unwrap(), "");
    ///     Ok(())
    /// });
    /// ```
    pub fn line(&mut self, expected: &'static str) -> Result<String> {
        let is_whole = self.scanner.begin_here();
        require(self.scanner.peek().is_some(), expected)?;
        let mut bytes = Vec::new();
        while !matches!(self.scanner.peek(), None | Some(b'\n')) {
            append(&mut bytes, self.scanner.take_until(|&byte| byte == b'\n'))?;
        }
        let text = std::str::from_utf8(&bytes).map_err(|_| Error { expected })?;
        let newline = self.scanner.peek();
        self.scanner.advance(usize::from(newline.is_some()));
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
        match text.trim_start() {
            _ if is_whole => Ok(text.to_owned()),
            "" => self.line(expected),
            rest => Ok(rest.to_owned()),
        }
    }
}

fn append(text: &mut Vec<u8>, more: &[u8]) -> Result<()> {
    text.extend_from_slice(more);
    require(text.len() <= LONGEST_TEXT, "text of at most 16 MiB")
}
