//! Reads numbers, integers eight digits at a time.

use super::{Input, SHORT_TOKEN, Scanner, is_blank};
use crate::{Error, Result};
use std::ops::RangeBounds;
use std::str::FromStr;

impl Input<'_> {
    /// Reads an integer of any primitive type: an optional sign and digits, at most 64 bytes.
    #[inline]
    pub fn int<T>(&mut self, expected: &'static str) -> Result<T>
    where
        T: TryFrom<i64> + FromStr + PartialOrd,
    {
        self.int_in(.., expected)
    }

    /// Reads an integer that lies in `range`.
    ///
    /// ```
    /// let outcome = judge_core::run_on("7", |input, _| input.int_in(1..=6, "a die").map(drop));
    /// assert_eq!(outcome.stderr, "error: line 1: expected a die, found \"7\"\n");
    /// ```
    #[inline]
    pub fn int_in<T>(&mut self, range: impl RangeBounds<T>, expected: &'static str) -> Result<T>
    where
        T: TryFrom<i64> + FromStr + PartialOrd,
    {
        self.scanner.skip_ascii_blanks();
        let value = self
            .plain_int(&range)
            .or_else(|| self.parse(expected).ok().filter(|value| range.contains(value)));
        value.ok_or(Error { expected })
    }

    /// Reads how many things follow, as a `u64` because `usize` has 32 bits in a C++ build.
    #[inline(never)]
    pub fn count(&mut self, expected: &'static str) -> Result<u64> {
        // Counts are few and short, and a build without `int` is 2 KB smaller.
        self.scanner.skip_ascii_blanks();
        let mut count = 0;
        for len in 0..10 {
            match self.scanner.byte(len) {
                digit @ b'0'..=b'9' => count = 10 * count + u64::from(digit - b'0'),
                byte if is_blank(byte) => {
                    self.scanner.advance(len + 1);
                    return Ok(count);
                }
                _ => break,
            }
        }
        self.parse(expected)
    }

    /// Reads a token of at most 64 bytes with [`FromStr`]: a float or a character, say.
    #[inline(never)]
    pub fn parse<T: FromStr>(&mut self, expected: &'static str) -> Result<T> {
        self.scanner.next_token();
        let token = self.scanner.short_token();
        let text =
            std::str::from_utf8(token).ok().filter(|_| (1..=SHORT_TOKEN).contains(&token.len()));
        text.and_then(|text| text.parse().ok()).ok_or(Error { expected })
    }

    #[inline]
    fn plain_int<T: TryFrom<i64> + PartialOrd>(
        &mut self,
        range: &impl RangeBounds<T>,
    ) -> Option<T> {
        let (value, len) = scan_int(&self.scanner)?;
        let value = T::try_from(value).ok().filter(|value| range.contains(value))?;
        self.scanner.advance(len + 1);
        Some(value)
    }
}

const ONES: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [u32; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The value and length of a token of up to 19 bytes that is digits, perhaps after a minus.
#[inline]
fn scan_int(scanner: &Scanner) -> Option<(i64, usize)> {
    let negative = scanner.byte(0) == b'-';
    // Turns the minus into a leading zero.
    let mut sign = u64::from(negative) * u64::from(b'-' ^ b'0');
    let (mut magnitude, mut len) = (0_u64, 0);
    loop {
        let digits = scanner.word(len) ^ (ONES * u64::from(b'0')) ^ sign;
        let above_nine = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
        let count = above_nine.trailing_zeros() / 8;
        let value = eight_digits(digits.checked_shl(64 - 8 * count).unwrap_or(0));
        let scale = POWERS_OF_TEN[count as usize];
        magnitude = magnitude.wrapping_mul(scale.into()).wrapping_add(value);
        len += count as usize;
        sign = 0;
        if count < 8 || len > 19 {
            break;
        }
    }
    // Leaves out "-" and "-0", which unsigned types refuse.
    let is_number = (1..=19).contains(&len) && magnitude >= u64::from(negative);
    let value =
        i64::try_from(magnitude).ok().filter(|_| is_number && is_blank(scanner.byte(len)))?;
    Some((if negative { -value } else { value }, len))
}

/// Joins one digit per byte, the first one lowest, into 4 pairs, then 2 fours, then the number.
#[inline]
fn eight_digits(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul((10_000 << 32) + 1) >> 32
}
