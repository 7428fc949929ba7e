//! Reads numbers, integers eight digits at a time.

use super::Input;
use super::scanner::{ONES, SHORT_TOKEN, Scanner, is_blank};
use crate::{Error, Result};
use std::ops::RangeBounds;
use std::str::FromStr;

impl Input<'_> {
    /// Reads a primitive integer: an optional sign and digits, at most 64 bytes. A big-integer type
    /// is for [`parse`](Self::parse).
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
        let fast = scan_int(&self.scanner).and_then(|(value, len)| {
            Some((T::try_from(value).ok().filter(|value| range.contains(value))?, len + 1))
        });
        let slow = || Some((self.slow_int().filter(|value| range.contains(value))?, 0));
        let (value, len) = fast.or_else(slow).ok_or(Error::bad_token(expected))?;
        self.scanner.advance(len);
        Ok(value)
    }

    /// Reads `count` integers.
    ///
    /// ```
    /// judge_core::run_on("3\n10 -20 30\n", |input, _| {
    ///     let n = input.int("N").unwrap();
    ///     assert_eq!(input.ints::<i64>(n, "A").unwrap(), [10, -20, 30]);
    ///     Ok(())
    /// });
    /// ```
    pub fn ints<T>(&mut self, count: usize, expected: &'static str) -> Result<Vec<T>>
    where
        T: TryFrom<i64> + FromStr + PartialOrd,
    {
        // The count may be wrong, so the memory reserved for it is capped.
        let mut values = Vec::with_capacity(count.min(1 << 20));
        for _ in 0..count {
            values.push(self.int(expected)?);
        }
        Ok(values)
    }

    /// Reads how many things follow: [`int`](Self::int) for a loop's bound, with no type to name.
    #[inline(never)]
    pub fn count(&mut self, expected: &'static str) -> Result<u64> {
        self.int_in(.., expected)
    }

    #[cold]
    fn slow_int<T: FromStr>(&mut self) -> Option<T> {
        self.scanner.next_token();
        let token = Some(self.scanner.short_token()).filter(|token| token.len() <= SHORT_TOKEN)?;
        T::from_str(std::str::from_utf8(token).ok()?).ok()
    }
}

const EIGHT_DIGITS: u64 = 100_000_000;

/// The value and length of a token of up to 19 bytes that is digits, perhaps after a minus.
#[inline(always)]
fn scan_int(scanner: &Scanner) -> Option<(i64, usize)> {
    let digits = |offset| scanner.word(offset) ^ (ONES * u64::from(b'0'));
    let negative = scanner.byte(0) == b'-';
    // Turns the minus into a leading zero.
    let first = digits(0) ^ (u64::from(negative) * u64::from(b'-' ^ b'0'));
    // Whole words are taken from the token's end, and the `leading` digits that are left from its
    // start.
    let start = |leading: usize| eight_digits(first.wrapping_shl(64 - 8 * leading as u32));
    let extend = |value: u64, offset: usize| value * EIGHT_DIGITS + eight_digits(digits(offset));
    let (magnitude, len) = match leading_digits(first) {
        leading if leading < 8 || is_blank(scanner.byte(8)) => (start(leading), leading),
        _ => match leading_digits(digits(8)) {
            leading if leading < 8 || is_blank(scanner.byte(16)) => {
                (extend(start(leading), leading), 8 + leading)
            }
            _ => match leading_digits(digits(16)) {
                leading @ 1..=3 => {
                    (extend(extend(start(leading), leading), 8 + leading), 16 + leading)
                }
                _ => return None,
            },
        },
    };
    let value = magnitude as i64;
    // Leaves out what overflows, and "-" and "-0", which unsigned types refuse.
    let is_number = value >= i64::from(negative) && is_blank(scanner.byte(len));
    is_number.then(|| (if negative { -value } else { value }, len))
}

/// How many bytes, from the lowest on, are 0 to 9.
fn leading_digits(digits: u64) -> usize {
    let above_nine = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    above_nine.trailing_zeros() as usize / 8
}

/// Joins one digit per byte, the first one lowest, into 4 pairs, then 2 fours, then the number.
fn eight_digits(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul((10_000 << 32) + 1) >> 32
}
