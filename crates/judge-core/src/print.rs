//! Turns values into output, integers eight digits at a time.

use crate::{Output, Print};

const EIGHT_DIGITS: u64 = 100_000_000;

fn print_long(value: u64, output: &mut Output) {
    let mut width = 1;
    if value >= EIGHT_DIGITS {
        print_long(value / EIGHT_DIGITS, output);
        width = 8;
    }
    let value = value % EIGHT_DIGITS;
    // Halves each lane in turn: 2 x 4 digits, 4 x 2, 8 x 1. The factors divide by 100 and 10.
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | ((twos - 10 * tens) << 8);
    let zeros = (digits | (1 << (64 - 8 * width))).trailing_zeros() / 8;
    output.append_word((digits | 0x3030_3030_3030_3030) >> (8 * zeros), 8 - zeros as usize);
}

#[inline]
fn print_unsigned(value: u64, output: &mut Output) {
    if value >= 100 {
        return print_long(value, output);
    }
    let tens = (value * 103) >> 10;
    let len = 1 + usize::from(value >= 10);
    output.append_word((0x3030 | tens | ((value - 10 * tens) << 8)) >> (16 - 8 * len), len);
}

macro_rules! print_integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Print for $unsigned {
            #[inline]
            fn print(&self, output: &mut Output) {
                match u64::try_from(*self) {
                    Ok(value) => print_unsigned(value, output),
                    Err(_) => self.to_string().print(output),
                }
            }
        }

        impl Print for $signed {
            #[inline]
            fn print(&self, output: &mut Output) {
                output.append_word(b'-'.into(), usize::from(*self < 0));
                self.unsigned_abs().print(output);
            }
        }
    )*};
}

print_integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

macro_rules! print_as_displayed {
    ($($type:ty),*) => {$(
        impl Print for $type {
            fn print(&self, output: &mut Output) {
                self.to_string().print(output);
            }
        }
    )*};
}

print_as_displayed!(f32, f64);

/// `value` with `places` digits after the point, rounded as C's `printf` does. A result of zero
/// has no minus.
///
/// ```
/// use judge_core::decimals;
///
/// assert_eq!(decimals(2.0 / 3.0, 4), "0.6667");
/// assert_eq!(decimals(-0.001, 2), "0.00");
/// ```
pub fn decimals(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    match text.strip_prefix('-') {
        Some(size) if size.trim_matches(['0', '.'].as_slice()).is_empty() => size.to_owned(),
        _ => text,
    }
}

impl Print for str {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.append(self.as_bytes());
    }
}

impl Print for String {
    fn print(&self, output: &mut Output) {
        output.append(self.as_bytes());
    }
}

impl Print for char {
    fn print(&self, output: &mut Output) {
        output.append(self.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    fn print(&self, output: &mut Output) {
        self.0.print(output);
        output.append(b" ");
        self.1.print(output);
    }
}

impl<A: Print, B: Print, C: Print> Print for (A, B, C) {
    fn print(&self, output: &mut Output) {
        (&self.0, (&self.1, &self.2)).print(output);
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, output: &mut Output) {
        for (index, item) in self.iter().enumerate() {
            output.append_word(b' '.into(), usize::from(index > 0));
            item.print(output);
        }
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn print(&self, output: &mut Output) {
        self[..].print(output);
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, output: &mut Output) {
        self[..].print(output);
    }
}
