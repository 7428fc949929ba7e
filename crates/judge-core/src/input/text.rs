//! Reads words and lines.

use super::{Input, require, scanner::Scanner};
use crate::{Error, Result};

const LONGEST_TEXT: usize = 1 << 24;

impl<'a> Input<'a> {
    /// Reads a token of UTF-8 text, at most 16 MiB long.
    pub fn word(&mut self, expected: &'static str) -> Result<String> {
        self.text(Scanner::token_byte, expected)
    }

    /// Reads from the next token to the end of its line, at most 16 MiB, without trailing blanks.
    ///
    /// ```
    /// judge_core::run_on("1\r\nto be or not \r\n", |input, _| {
    ///     input.count("the number of lines").unwrap();
    ///     assert_eq!(input.line("a sentence").unwrap(), "to be or not");
    ///     Ok(())
    /// });
    /// ```
    pub fn line(&mut self, expected: &'static str) -> Result<String> {
        let mut line = self.text(Scanner::line_byte, expected)?;
        line.truncate(line.trim_end().len());
        Ok(line)
    }

    fn text(
        &mut self,
        next_byte: impl Fn(&mut Scanner<'a>) -> Option<u8>,
        expected: &'static str,
    ) -> Result<String> {
        require(self.scanner.next_token(), expected)?;
        let mut bytes = Vec::new();
        while let Some(byte) = next_byte(&mut self.scanner) {
            require(bytes.len() < LONGEST_TEXT, "text of at most 16 MiB")?;
            bytes.push(byte);
        }
        String::from_utf8(bytes).map_err(|_| Error { expected })
    }
}
