//! Turns values into output, integers eight digits at a time.

use crate::Output;

/// A value that [`Output`] can write: an integer, a character or a string, or a pair, triple,
/// array, slice or `Vec` of those, with spaces between the parts.
pub trait Print {
    /// Writes the value.
    fn print(&self, output: &mut Output);
}

const EIGHT_DIGITS: u64 = 100_000_000;

#[inline(never)]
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
    output.word((digits | 0x3030_3030_3030_3030) >> (8 * zeros), 8 - zeros as usize);
}

#[inline]
fn print_unsigned(value: u64, output: &mut Output) {
    if value >= 100 {
        return print_long(value, output);
    }
    let tens = (value * 103) >> 10;
    let len = 1 + usize::from(value >= 10);
    output.word((0x3030 | tens | ((value - 10 * tens) << 8)) >> (16 - 8 * len), len);
}

macro_rules! print_integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Print for $unsigned {
            #[inline]
            fn print(&self, output: &mut Output) {
                match u64::try_from(*self) {
                    Ok(value) => print_unsigned(value, output),
                    Err(_) => output.put(self.to_string()),
                }
            }
        }

        impl Print for $signed {
            #[inline]
            fn print(&self, output: &mut Output) {
                output.word(b'-'.into(), usize::from(*self < 0));
                output.put(self.unsigned_abs());
            }
        }
    )*};
}

print_integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

impl Print for str {
    #[inline]
    fn print(&self, output: &mut Output) {
        output.bytes(self.as_bytes());
    }
}

impl Print for String {
    fn print(&self, output: &mut Output) {
        output.put(self.as_str());
    }
}

impl Print for char {
    fn print(&self, output: &mut Output) {
        output.put(self.encode_utf8(&mut [0; 4]) as &str);
    }
}

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    fn print(&self, output: &mut Output) {
        output.put(&self.0);
        output.put(" ");
        output.put(&self.1);
    }
}

impl<A: Print, B: Print, C: Print> Print for (A, B, C) {
    fn print(&self, output: &mut Output) {
        output.put((&self.0, (&self.1, &self.2)));
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, output: &mut Output) {
        for (index, item) in self.iter().enumerate() {
            output.word(b' '.into(), usize::from(index > 0));
            output.put(item);
        }
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn print(&self, output: &mut Output) {
        output.put(&self[..]);
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, output: &mut Output) {
        output.put(self.as_slice());
    }
}
