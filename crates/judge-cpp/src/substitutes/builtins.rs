//! The functions with C names that every Rust program may call, and that C++ has already.

use crate::ir::Signature;
use crate::ir::Type::{self, F32, F64, I32, I64};

/// `f64` functions of the C library by their number of operands; with an `f`, the `f32` ones.
/// Native Rust calls these too, while its copies for WebAssembly may round differently.
///
/// `cbrt` is the reverse: native Rust has its own, and glibc's is not exact even for a cube.
const MATH: [&[&str]; 3] = [
    &[
        "std::acos",
        "std::acosh",
        "std::asin",
        "std::asinh",
        "std::atan",
        "std::cos",
        "std::cosh",
        "std::exp",
        "std::exp2",
        "std::expm1",
        "std::log",
        "std::log10",
        "std::log1p",
        "std::log2",
        "std::round",
        "std::sin",
        "std::sinh",
        "std::tan",
        "std::tanh",
    ],
    &["std::atan2", "std::fmod", "std::hypot", "std::pow"],
    &["std::fma"],
];

/// What to call instead. `address` is the type of the memory's addresses.
pub(super) fn function(name: &str, signature: &Signature, address: Type) -> Option<&'static str> {
    let (params, results) = (&signature.params[..], &signature.results[..]);
    // Where the result goes, and the halves of two operands.
    let is_wide = params == [address, I64, I64, I64, I64] && results.is_empty();
    Some(match name {
        "memcmp" | "bcmp" if params == [address; 3] && results == [I32] => "$memory_compare",
        "__multi3" if is_wide => "$multiply128",
        "__udivti3" if is_wide => "$divide128<0, 0>",
        "__umodti3" if is_wide => "$divide128<0, 1>",
        "__divti3" if is_wide => "$divide128<1, 0>",
        "__modti3" if is_wide => "$divide128<1, 1>",
        _ => return math(name, params, *results.first().filter(|_| results.len() == 1)?),
    })
}

fn math(name: &str, params: &[Type], result: Type) -> Option<&'static str> {
    let name = match result {
        F64 => name,
        F32 => name.strip_suffix('f')?,
        _ => return None,
    };
    let functions = MATH.get(params.len().checked_sub(1)?)?;
    let function =
        functions.iter().find(|function| function.strip_prefix("std::") == Some(name))?;
    params.iter().all(|&ty| ty == result).then_some(function)
}
