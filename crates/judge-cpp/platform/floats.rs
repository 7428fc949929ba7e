//! Floats to and from text, through the C library: core's own code and tables take 40 KB as C++.
//! Signs, padding and the choice of notation stay core's.

use crate::mem::MaybeUninit;
use crate::num::ParseFloatError;
use crate::num::imp::flt2dec::Decoded;
use crate::num::imp::{FloatExt, dec2flt};

/// The digits `d` and the exponent `e` of `0.d * 10^e`.
type Digits<'a> = (&'a [u8], i16);
type Buffer = [MaybeUninit<u8>];

#[link(wasm_import_module = "judge")]
unsafe extern "C" {
    /// These two give the number of digits, plus the exponent times 2^16.
    fn exact_digits(digits: *mut u8, room: usize, mantissa: u64, power: i32, limit: i32) -> i32;
    fn shortest_digits(digits: *mut u8, mantissa: u64, power: i32, is_single: bool) -> i32;
    /// Gives the float's bits, or all ones for text that is no float.
    fn parse_float(text: *const u8, len: usize, is_single: bool) -> u64;
}

unsafe fn unpack(buffer: &Buffer, packed: i32) -> Digits<'_> {
    (buffer[..packed as u16 as usize].assume_init_ref(), (packed >> 16) as i16)
}

/// Rounds to the buffer's length, or at the place of `10^limit`.
pub fn exact<'a>(value: &Decoded, buffer: &'a mut Buffer, limit: i16) -> Digits<'a> {
    let (digits, room) = (buffer.as_mut_ptr().cast(), buffer.len());
    // SAFETY: the host writes the digits that it counts, and no more than `room`.
    unsafe {
        unpack(buffer, exact_digits(digits, room, value.mant, value.exp.into(), limit.into()))
    }
}

/// The fewest digits that read back as the same `F`.
pub fn shortest<'a, F>(value: &Decoded, buffer: &'a mut Buffer) -> Digits<'a> {
    let digits = buffer[..17].as_mut_ptr().cast();
    // SAFETY: the host writes the digits that it counts, and no more than 17.
    unsafe {
        unpack(buffer, shortest_digits(digits, value.mant, value.exp.into(), size_of::<F>() == 4))
    }
}

pub fn parse<F: FloatExt>(text: &str) -> Result<F, ParseFloatError> {
    if text.is_empty() {
        return Err(dec2flt::pfe_empty());
    }
    // SAFETY: the host only reads the text.
    match unsafe { parse_float(text.as_ptr(), text.len(), size_of::<F>() == 4) } {
        u64::MAX => Err(dec2flt::pfe_invalid()),
        bits => Ok(F::from_u64_bits(bits)),
    }
}
