//! Reads rows of digits, with or without blanks between them.

use super::{Input, require};
use crate::{Error, Result};
use std::ops::RangeInclusive;

impl Input<'_> {
    /// Reads `width` digits of `allowed`, as one token of `width` digits or `width` tokens of one.
    pub fn digits(
        &mut self,
        width: usize,
        allowed: RangeInclusive<u8>,
        expected: &'static str,
    ) -> Result<Vec<u8>> {
        let mut row = Vec::new();
        self.each_digit(width, allowed, expected, |digit| row.push(digit))?;
        Ok(row)
    }

    /// Reads `height` rows of [`digits`](Self::digits).
    ///
    /// ```
    /// judge_core::run_on("101\n0 1 0\n", |input, _| {
    ///     let maze = input.digit_grid(2, 3, 0..=1, "a row of the maze").unwrap();
    ///     assert_eq!(maze, [[1, 0, 1], [0, 1, 0]]);
    ///     Ok(())
    /// });
    /// ```
    pub fn digit_grid(
        &mut self,
        height: usize,
        width: usize,
        allowed: RangeInclusive<u8>,
        expected: &'static str,
    ) -> Result<Vec<Vec<u8>>> {
        (0..height).map(|_| self.digits(width, allowed.clone(), expected)).collect()
    }

    pub(crate) fn each_digit(
        &mut self,
        width: usize,
        allowed: RangeInclusive<u8>,
        expected: &'static str,
        mut take: impl FnMut(u8),
    ) -> Result<()> {
        let (mut taken, mut lines, mut first_line, mut last_line) = (0, 0, 0, 0);
        while taken < width {
            self.scanner.next_token();
            let (before, line) = (taken, self.scanner.line());
            while let Some(byte) = self.scanner.token_byte() {
                let digit = byte.wrapping_sub(b'0');
                if digit > 9 || !allowed.contains(&digit) || taken == width {
                    return Err(Error { expected });
                }
                take(digit);
                taken += 1;
            }
            require(taken == before + 1 || taken - before == width, expected)?;
            first_line = if before == 0 { line } else { first_line };
            lines += usize::from(line > last_line);
            last_line = line;
            if 1 < lines && lines < taken {
                self.broken_row.get_or_insert(first_line);
            }
        }
        Ok(())
    }
}
