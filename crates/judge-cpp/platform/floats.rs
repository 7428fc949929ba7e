//! Floats to and from text. Core's own code and tables take 40 KB as C++, so this computes its
//! tables instead, and leaves the hardest parsing to the C library. Signs, padding and the choice of
//! notation stay core's.

use crate::mem::MaybeUninit;
use crate::num::ParseFloatError;
use crate::num::imp::flt2dec::Decoded;
use crate::num::imp::{FloatExt, dec2flt};
use crate::ops::RangeInclusive;

/// The digits `d` and the exponent `e` of `0.d * 10^e`. Zeros at the end may be left out.
type Digits<'a> = (&'a [u8], i16);
type Buffer = [MaybeUninit<u8>];

/// Room for the 1,074 binary places of the smallest float, and for the 1,024 bits of the largest.
const WORDS: usize = 36;

/// Enough for any `f64`, printed or parsed.
const POWERS: RangeInclusive<i32> = -330..=330;

#[link(wasm_import_module = "judge")]
unsafe extern "C" {
    /// Gives the float's bits, or all ones for text that is no float.
    fn parse_float(text: *const u8, len: usize, is_single: bool) -> u64;
}

/// Multiplies a big integer, whose lowest word comes first, and gives the carry.
#[inline(never)]
#[optimize(size)]
fn multiply(words: &mut [u32], factor: u64) -> u64 {
    words.iter_mut().fold(0, |carry, word| {
        let product = u64::from(*word) * factor + carry;
        *word = product as u32;
        product >> 32
    })
}

/// Divides such an integer by ten, and gives the remainder.
#[inline(never)]
#[optimize(size)]
fn divide_by_ten(words: &mut [u32]) -> u64 {
    words.iter_mut().rfold(0, |remainder, word| {
        let dividend = remainder << 32 | u64::from(*word);
        *word = (dividend / 10) as u32;
        dividend % 10
    })
}

/// The first 128 bits of `10^exponent`, rounded down: the high half, then the low one.
#[inline(never)]
#[optimize(size)]
fn power_of_ten(exponent: i32) -> &'static [u64; 2] {
    const COUNT: usize = (*POWERS.end() - *POWERS.start() + 1) as usize;
    static mut KNOWN: [[u64; 2]; COUNT] = [[0; 2]; COUNT];
    // SAFETY: only one thread runs at a time, and an entry is written only before it is lent.
    let power = unsafe { &mut KNOWN[(exponent - POWERS.start()) as usize] };
    if power[0] == 0 {
        // With 128 bits to spare, the divisions lose none of the first 128.
        let mut words = [0; WORDS + 4];
        words[if exponent < 0 { WORDS + 3 } else { 0 }] = 1;
        for _ in 0..exponent.abs() {
            let _ = if exponent < 0 { divide_by_ten(&mut words) } else { multiply(&mut words, 10) };
        }
        while power[0] >> 63 == 0 {
            *power = [power[0] << 1 | power[1] >> 63, power[1] << 1 | multiply(&mut words, 2)];
        }
    }
    power
}

/// Rounded down.
fn log2_of_power_of_ten(exponent: i32) -> i32 {
    exponent * 1_741_647 >> 19
}

/// The digits for `{}` or `{:.places}`. One function for both spares the file a copy of core's code
/// that lays them out.
pub fn positional<'a>(value: &Decoded, buffer: &'a mut Buffer, places: Option<u16>) -> Digits<'a> {
    let Some(places) = places else { return shortest(value, buffer) };
    match exact(value, buffer, 0_i16.saturating_sub_unsigned(places)) {
        ([], _) => (b"0", 1),
        digits => digits,
    }
}

/// Rounds half to even, to the buffer's length or at the place of `10^limit`.
#[inline(never)]
#[optimize(size)]
pub fn exact<'a>(value: &Decoded, buffer: &'a mut Buffer, limit: i16) -> Digits<'a> {
    // In fixed point, with the point between two words.
    let binary_places = (-value.exp).max(0) as usize;
    let point = binary_places.div_ceil(32);
    let shift = (value.exp as isize + 32 * point as isize) as usize;
    let mut words = [0; WORDS];
    let used = shift / 32 + 3;
    words[used - 3..used].copy_from_slice(&[value.mant as u32, (value.mant >> 32) as u32, 0]);
    multiply(&mut words[..used], 1 << (shift % 32));
    let (fraction, mut whole) = words[..used.max(point)].split_at_mut(point);

    // The significant digits are `text[start..end]`, and the decimal point is before `POINT`.
    const POINT: usize = 310;
    // Clearing this for every number would take as long as the rest.
    static mut TEXT: [u8; POINT + 1076] = [0; POINT + 1076];
    // SAFETY: only one thread runs at a time, and this function calls no code of the program's.
    let text = unsafe { &mut TEXT };
    let (mut start, mut end) = (POINT, POINT);
    while let [.., top] = *whole {
        if top == 0 {
            whole.split_off_last_mut();
        } else {
            start -= 1;
            text[start] = b'0' + divide_by_ten(whole) as u8;
        }
    }
    let cut = |start| usize::min(start + buffer.len(), POINT + limit.unsigned_abs() as usize);
    // There are as many decimal places as binary ones. One digit past the cut decides the rounding.
    while end < POINT + binary_places && end <= cut(start) {
        // Below 2^-32, the next nine digits are zeros.
        if start == end && fraction.last() == Some(&0) {
            multiply(fraction, 1_000_000_000);
            (start, end) = (start + 9, end + 9);
            continue;
        }
        let digit = multiply(fraction, 10) as u8;
        text[end] = b'0' + digit;
        start += usize::from(start == end && digit == 0);
        end += 1;
    }

    let cut = cut(start);
    if (start..end).contains(&cut) {
        text[start - 1] = b'0';
        let is_past_half = text[cut + 1..end].iter().any(|&digit| digit != b'0')
            || fraction.iter().any(|&word| word != 0);
        let is_odd = text[cut - 1] % 2 == 1;
        end = cut;
        if text[cut] + u8::from(is_past_half || is_odd) > b'5' {
            while text[end - 1] == b'9' {
                end -= 1;
            }
            text[end - 1] += 1;
            start = start.min(end - 1);
        }
    }
    let digits = &text[start..end];
    (buffer[..digits.len()].write_copy_of_slice(digits), POINT as i16 - start as i16)
}

/// The fewest digits that read back as the same float. Of several such numbers it is the nearest,
/// and of two as near the upper. This is Raffaello Giulietti's Schubfach algorithm.
#[inline(never)]
#[optimize(size)]
pub fn shortest<'a>(value: &Decoded, buffer: &'a mut Buffer) -> Digits<'a> {
    // The float is `middle` quarters of `2^gap_bits`, which is the gap to the next one. At a power
    // of two the gap below is half as wide.
    let is_lopsided = value.plus == 2;
    let (middle, gap_bits, below, log10_of_three_quarters) = match is_lopsided {
        true => (value.mant, i32::from(value.exp) + 2, 1, -524_031),
        false => (value.mant * 2, i32::from(value.exp) + 1, 2, 0),
    };
    let mut exponent = (gap_bits * 1_262_611 + log10_of_three_quarters) >> 22;
    let (power, shift) = (power_of_ten(-exponent), gap_bits + log2_of_power_of_ten(-exponent) + 1);

    // From here on, in quarters of `10^exponent`.
    let is_exclusive = u64::from(!value.inclusive);
    let least = scale(power, (middle - below) << shift) + is_exclusive;
    let most = scale(power, (middle + 2) << shift) - is_exclusive;
    let middle = scale(power, middle << shift);
    let (shorter, down) = (most / 40 * 10, middle / 4);
    let mut digits = if 4 * shorter >= least {
        shorter
    } else {
        down + u64::from(4 * down < least || (middle % 4 >= 2 && 4 * down + 4 <= most))
    };

    while digits % 10 == 0 {
        digits /= 10;
        exponent += 1;
    }
    let mut start = buffer.len();
    while digits > 0 {
        start -= 1;
        buffer[start].write(b'0' + (digits % 10) as u8);
        digits /= 10;
    }
    // SAFETY: the loop has written these.
    let digits = unsafe { buffer[start..].assume_init_ref() };
    (digits, exponent as i16 + digits.len() as i16)
}

/// `number * power / 2^128`, with the power rounded up. The result is made odd if it is not exact.
#[inline(never)]
fn scale(&[high, low]: &[u64; 2], number: u64) -> u64 {
    let number = u128::from(number);
    let product = number * u128::from(high) + ((number * u128::from(low) + number) >> 64);
    (product >> 64) as u64 | u64::from(product as u64 > 1)
}

pub fn parse<F: FloatExt>(text: &str) -> Result<F, ParseFloatError> {
    if text.is_empty() {
        return Err(dec2flt::pfe_empty());
    }
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let sign = u64::from(unsigned.len() < text.len()) << (F::BITS - 1);
    match decimal(unsigned).and_then(|(digits, exponent)| nearest::<F>(digits, exponent)) {
        Some(bits) => Ok(F::from_u64_bits(sign | bits)),
        // SAFETY: the host only reads the text.
        None => match unsafe { parse_float(text.as_ptr(), text.len(), size_of::<F>() == 4) } {
            u64::MAX => Err(dec2flt::pfe_invalid()),
            bits => Ok(F::from_u64_bits(bits)),
        },
    }
}

/// The first 19 digits of a number such as `12.5` or `1e-9`, and the exponent that goes with them.
fn decimal(text: &str) -> Option<(u64, i64)> {
    let (mut digits, mut exponent, mut has_point, mut has_digit) = (0, 0, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' if digits < 10_u64.pow(18) => {
                digits = digits * 10 + u64::from(byte - b'0');
                exponent -= i64::from(has_point);
                has_digit = true;
            }
            b'0'..=b'9' => exponent += i64::from(!has_point),
            b'.' if !has_point => has_point = true,
            b'e' | b'E' => {
                exponent += i64::from(i16::from_ascii(&text.as_bytes()[at + 1..]).ok()?);
                break;
            }
            _ => return None,
        }
    }
    has_digit.then_some((digits, exponent))
}

/// The bits of the float that is nearest to `digits * 10^exponent`, if it is a normal one and a
/// 64-bit product is enough to tell. This is the first step of the Eisel-Lemire algorithm.
fn nearest<F: FloatExt>(digits: u64, exponent: i64) -> Option<u64> {
    /// The product falls short by less than this, also where digits were left out.
    const ERROR: u64 = 32;

    if digits == 0 {
        return Some(0);
    }
    let exponent = i32::try_from(exponent).ok().filter(|exponent| POWERS.contains(exponent))?;
    let factor = digits << digits.leading_zeros();
    let product = (u128::from(factor) * u128::from(power_of_ten(exponent)[0]) >> 64) as u64;
    let zeros = digits.leading_zeros() + product.leading_zeros();
    let product = product << product.leading_zeros();
    let biased = (log2_of_power_of_ten(exponent) + 64 - zeros as i32 + F::EXP_BIAS as i32) as u32;

    let dropped_bits = 64 - F::SIG_TOTAL_BITS;
    let (dropped, half) = (product % (1 << dropped_bits), 1 << (dropped_bits - 1));
    let is_sure = (1..F::EXP_SAT).contains(&biased) && !(half - ERROR..=half).contains(&dropped);
    // The mantissa's leading bit adds one to the exponent, and so may the rounding.
    let mantissa = (product >> dropped_bits) + u64::from(dropped > half);
    is_sure.then(|| (u64::from(biased - 1) << F::SIG_BITS) + mantissa)
}
