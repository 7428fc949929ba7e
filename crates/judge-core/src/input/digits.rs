//! Reads rows of digits, with or without blanks between them.

use super::Input;
use super::scanner::{ONES, is_blank, word};
use crate::error::require;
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
        // The width may be wrong, so the row is allocated only if that many bytes have arrived.
        let mut row = vec![0; if self.scanner.buffered(width).is_some() { width } else { 0 }];
        match self.fast_row(&mut row, &allowed) {
            Some(()) => Ok(row),
            None => {
                row.clear();
                self.slow_row(width, allowed, expected, |_, digit| row.push(digit)).map(|()| row)
            }
        }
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

    /// Like [`digits`](Self::digits), without the heap.
    #[inline]
    pub(crate) fn digit_array<const WIDTH: usize>(
        &mut self,
        allowed: RangeInclusive<u8>,
        expected: &'static str,
    ) -> Result<[u8; WIDTH]> {
        let mut row = [0; WIDTH];
        if self.fast_row(&mut row, &allowed).is_none() {
            self.slow_row(WIDTH, allowed, expected, |place, digit| row[place] = digit)?;
        }
        Ok(row)
    }

    /// Fills a row of 8 or more, if it has arrived whole, packed or with single spaces.
    #[inline]
    fn fast_row(&mut self, row: &mut [u8], allowed: &RangeInclusive<u8>) -> Option<()> {
        let last_block = row.len().checked_sub(8).filter(|_| !allowed.is_empty())?;
        self.scanner.skip_ascii_blanks();
        let is_spaced = self.scanner.byte(1) == b' ';
        let len = if is_spaced { 2 * row.len() } else { row.len() + 1 };
        let text = self.scanner.buffered(len).filter(|text| is_blank(text[len - 1]))?;
        let mut at = 0;
        loop {
            let block = if is_spaced { unspaced(&text[2 * at..])? } else { word(&text[at..]) };
            row[at..at + 8].copy_from_slice(&digits_of(block, allowed)?.to_le_bytes());
            if at == last_block {
                self.scanner.advance(len);
                return Some(());
            }
            // Blocks overlap, so that every space lies inside one.
            at = last_block.min(at + 7);
        }
    }

    #[cold]
    fn slow_row(
        &mut self,
        width: usize,
        allowed: RangeInclusive<u8>,
        expected: &'static str,
        mut take: impl FnMut(usize, u8),
    ) -> Result<()> {
        let (mut taken, mut lines, mut first_line, mut last_line) = (0, 0, 0, 0);
        while taken < width {
            self.scanner.next_token();
            let (before, line) = (taken, self.scanner.line());
            while let Some(byte) = self.scanner.token_byte() {
                let digit = byte.wrapping_sub(b'0');
                if digit > 9 || !allowed.contains(&digit) || taken == width {
                    return Err(Error::bad_token(expected));
                }
                take(taken, digit);
                taken += 1;
            }
            require(taken == before + 1 || taken - before == width, expected)?;
            first_line = if before == 0 { line } else { first_line };
            lines += usize::from(line > last_line);
            last_line = line;
            if 1 < lines && lines < taken {
                self.suspect_row.get_or_insert(first_line);
            }
        }
        Ok(())
    }
}

/// Makes `0 1 2 3 4 5 6 7` the word `01234567`.
#[inline]
fn unspaced(text: &[u8]) -> Option<u64> {
    const SPACES: u64 = u64::from_le_bytes(*b"\0 \0 \0 \0 ");
    // The byte after the last digit is not looked at.
    let (low, high) = (word(text) ^ SPACES, (word(&text[8..]) ^ SPACES) & (u64::MAX >> 8));
    let pack = |four: u64| {
        let pairs = (four | (four >> 8)) & 0x0000_ffff_0000_ffff;
        (pairs | (pairs >> 16)) & 0xffff_ffff
    };
    ((low | high) & 0xff00_ff00_ff00_ff00 == 0).then(|| pack(low) | (pack(high) << 32))
}

/// The value of each byte of `text`, if all are allowed digits.
#[inline]
fn digits_of(text: u64, allowed: &RangeInclusive<u8>) -> Option<u64> {
    let digits = text ^ (ONES * u64::from(b'0'));
    // Sets the top bit of each byte that is `digit` or more.
    let at_least = |digit: u8| digits.wrapping_add(ONES * u64::from(0x80 - digit.min(10)));
    let outside = digits | !at_least(*allowed.start()) | at_least(allowed.end().saturating_add(1));
    (outside & (ONES * 0x80) == 0).then_some(digits)
}
