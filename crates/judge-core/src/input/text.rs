//! Reads words, lines and grids of characters.

use super::{Input, SHORT_TOKEN};
use crate::error::require;
use crate::{Error, Result};
use std::str::FromStr;

const LONGEST_TEXT: usize = 1 << 24;

impl Input<'_> {
    /// Reads a token of UTF-8 text, at most 16 MiB long.
    pub fn word(&mut self, expected: &'static str) -> Result<String> {
        require(self.scanner.next_token(), expected)?;
        self.rest_of_token(Vec::new(), expected)
    }

    /// Reads a token of at most 16 MiB with [`FromStr`]: a float, a character or a big integer,
    /// say.
    pub fn parse<T: FromStr>(&mut self, expected: &'static str) -> Result<T> {
        require(self.scanner.next_token(), expected)?;
        let start = self.scanner.short_token();
        let value = if start.len() <= SHORT_TOKEN {
            std::str::from_utf8(start).ok().and_then(|text| text.parse().ok())
        } else {
            let start = start.to_vec();
            self.rest_of_token(start, expected)?.parse().ok()
        };
        value.ok_or(Error::bad_token(expected))
    }

    fn rest_of_token(&mut self, mut token: Vec<u8>, expected: &'static str) -> Result<String> {
        while let Some(byte) = self.scanner.token_byte() {
            token.push(byte);
            extend_text(&mut token, self.scanner.take_until(|byte| !byte.is_ascii_graphic()))?;
        }
        String::from_utf8(token).map_err(|_| Error::bad_token(expected))
    }

    /// Reads `height` rows, each one token of `width` characters or a line of `width` tokens of
    /// one. A blank is never a cell: read such a grid with [`line`](Self::line).
    ///
    /// ```
    /// judge_core::run_on("S.#\n. . E\n", |input, _| {
    ///     let maze = input.char_grid(2, 3, "a row of the maze").unwrap();
    ///     assert_eq!(maze, [['S', '.', '#'], ['.', '.', 'E']]);
    ///     Ok(())
    /// });
    /// ```
    pub fn char_grid(
        &mut self,
        height: usize,
        width: usize,
        expected: &'static str,
    ) -> Result<Vec<Vec<char>>> {
        (0..height).map(|_| self.char_row(width, expected)).collect()
    }

    fn char_row(&mut self, width: usize, expected: &'static str) -> Result<Vec<char>> {
        let (mut row, mut first_line) = (Vec::new(), None);
        while row.len() < width {
            let before = row.len();
            row.extend(self.word(expected)?.chars());
            let line = self.scanner.line();
            let is_spaced = row.len() == before + 1 && *first_line.get_or_insert(line) == line;
            require(is_spaced || before == 0 && row.len() == width, expected)?;
        }
        Ok(row)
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
        self.line_if_any(expected)?.ok_or(Error::bad_token(expected))
    }

    /// Reads a [`line`](Self::line), or gives `None` at the end of the input.
    ///
    /// ```
    /// let outcome = judge_core::run_on("  a\n\nb", |input, output| {
    ///     while let Some(line) = input.next_line()? {
    ///         output.line(line.len());
    ///     }
    ///     Ok(())
    /// });
    /// assert_eq!(outcome.stdout, "3\n0\n1\n");
    /// ```
    pub fn next_line(&mut self) -> Result<Option<String>> {
        self.line_if_any("a line of text")
    }

    fn line_if_any(&mut self, expected: &'static str) -> Result<Option<String>> {
        let is_whole = self.scanner.start_token_here();
        let mut bytes = Vec::new();
        while !matches!(self.scanner.peek(), None | Some(b'\n')) {
            extend_text(&mut bytes, self.scanner.take_until(|&byte| byte == b'\n'))?;
        }
        let text = std::str::from_utf8(&bytes).map_err(|_| Error::bad_token(expected))?;
        let text = text.trim_start_matches('\u{feff}');
        match self.scanner.peek() {
            Some(_newline) => self.scanner.advance(1),
            None if text.is_empty() => return Ok(None),
            None => {}
        }
        let text = text.trim_end_matches('\r');
        match text.trim_start() {
            _ if is_whole => Ok(Some(text.to_owned())),
            "" => self.line_if_any(expected),
            rest => Ok(Some(rest.to_owned())),
        }
    }
}

fn extend_text(text: &mut Vec<u8>, more: &[u8]) -> Result<()> {
    text.extend_from_slice(more);
    require(text.len() <= LONGEST_TEXT, "text of at most 16 MiB")
}
