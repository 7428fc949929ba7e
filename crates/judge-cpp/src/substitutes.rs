//! The functions that are not translated: imports, and parts of std that are cut, replaced or
//! refused.

use crate::error::{Reason, Result};
use crate::ir::Type::{F32, F64, I32, I64};
use crate::ir::{Callee, Expr, Place, Signature, Stmt, Target, Type, Variable};
use wasmparser::Import;

/// Functions that only lead to one of these need no entry: simplifying finds them.
const PANICS: [&str; 8] = [
    "core::panicking::panic_fmt",
    "core::panicking::panic_nounwind_fmt",
    "core::str::slice_error_fail",
    "std::panicking::begin_panic",
    "std::panicking::panic_with_hook",
    "std::panicking::resume_unwind",
    "std::panicking::rust_panic_without_hook",
    "alloc::alloc::handle_alloc_error",
];

/// Paths in std, what a user would call them, and what to do instead.
const UNAVAILABLE: [(&[&str], &str, &str); 7] = [
    (&["std::io::stdio::stdin"], "`std::io::stdin`", "read from judge-core's `Input` instead"),
    (
        &["std::io::stdio::_print"],
        "`print!` or `println!`",
        "write to judge-core's `Output` instead, as in `writeln!(output, ...)`",
    ),
    (&["std::io::stdio::stdout"], "`std::io::stdout`", "write to judge-core's `Output` instead"),
    (
        &["std::sys::thread::unsupported::Thread::new", "std::thread::spawnhook::run_spawn_hooks"],
        "a thread (`std::thread::spawn`)",
        "call the function directly, and mind that it recurses on the judge's stack",
    ),
    (
        &[
            "std::time::Instant::now",
            "std::time::SystemTime::now",
            "std::time::SystemTime::elapsed",
            "std::thread::sleep",
            "std::thread::functions::sleep",
        ],
        "the clock (`Instant::now`, `SystemTime::now` or `thread::sleep`)",
        "count steps instead of time, and use a fixed seed",
    ),
    (&["std::process::id"], "`std::process::id`", "use a fixed seed"),
    (&["std::panicking::set_hook"], "`std::panic::set_hook`", "remove it, as panics are cut"),
];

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

/// The parameters of a 128-bit operation: where its result goes, and the halves of two operands.
const WIDE: &[Type] = &[I32, I64, I64, I64, I64];

/// The body of an imported function.
pub(crate) fn for_import(import: &Import, signature: &Signature) -> Result<Vec<Stmt>> {
    let host = |name| forward(Callee::Host(name), signature);
    match (import.module, import.name, &signature.params[..], &signature.results[..]) {
        ("judge", "read", [I32, I32], [I32]) => Ok(host("$input")),
        ("judge", "write", [I32, I32, I32], [I32]) => Ok(host("$output")),
        ("judge", "exit", [I32], []) => Ok(host("exit")),
        (module, name, ..) => Err(Reason::UnknownImport(format!("{module}.{name}"))),
    }
}

/// The body to use instead of the one that a function with this demangled name has.
pub(crate) fn for_symbol(name: &str, signature: &Signature) -> Result<Option<Vec<Stmt>>> {
    // The two mangling schemes differ in `<Type>::method` and `function::<Arguments>`.
    let name = name.replace("::<", " ").replace(['<', '>'], "");
    let path = name.split(' ').next().unwrap_or_default();
    if let Some(&(_, what, advice)) = UNAVAILABLE.iter().find(|(paths, ..)| paths.contains(&path)) {
        return Err(Reason::Unavailable { what, advice });
    }
    if PANICS.contains(&path) {
        return Ok(Some(vec![Stmt::Jump(Target::Trap)]));
    }
    let stderr_method = name.strip_prefix(
        "std::io::default_write_fmt::Adapterstd::io::stdio::StderrLock as core::fmt::",
    );
    let callee =
        match (stderr_method.unwrap_or(path), &signature.params[..], &signature.results[..]) {
            // It flushes std's standard output, which is refused.
            (_, _, []) if path.starts_with("std::") && name.contains("std::rt::cleanup") => {
                return Ok(Some(vec![Stmt::Return(None)]));
            }
            ("std::process::exit", [I32], []) => Callee::Host("exit"),
            ("Write::write_str", [I32, I32, I32], [I32]) => Callee::Host("$debug_text"),
            ("Write::write_char", [I32, I32], [I32]) => Callee::Host("$debug_char"),
            ("__rustc::__rdl_alloc", [I32, I32], [I32]) => Callee::Instruction("$alloc"),
            ("__rustc::__rdl_alloc_zeroed", [I32, I32], [I32]) => {
                Callee::Instruction("$alloc_zeroed")
            }
            ("__rustc::__rdl_dealloc", [I32, I32, I32], []) => Callee::Instruction("$dealloc"),
            ("__rustc::__rdl_realloc", [I32, I32, I32, I32], [I32]) => {
                Callee::Instruction("$realloc")
            }
            ("memcmp" | "bcmp", [I32, I32, I32], [I32]) => Callee::Instruction("$memory_compare"),
            ("__multi3", WIDE, []) => Callee::Instruction("$multiply128"),
            ("__udivti3", WIDE, []) => Callee::Instruction("$divide128<0, 0>"),
            ("__umodti3", WIDE, []) => Callee::Instruction("$divide128<0, 1>"),
            ("__divti3", WIDE, []) => Callee::Instruction("$divide128<1, 0>"),
            ("__modti3", WIDE, []) => Callee::Instruction("$divide128<1, 1>"),
            (_, params, &[result]) => match math(path, params, result) {
                Some(function) => Callee::Instruction(function),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
    Ok(Some(forward(callee, signature)))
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

fn forward(callee: Callee, signature: &Signature) -> Vec<Stmt> {
    let args = signature.parameters().map(Expr::Get).collect();
    let result = signature.results.first().map(|&ty| Variable { place: Place::Slot(0), ty });
    vec![Stmt::Call { callee, args, result }, Stmt::Return(result.map(Expr::Get))]
}
