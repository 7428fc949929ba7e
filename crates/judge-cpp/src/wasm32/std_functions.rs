//! The parts of an unchanged wasm32 std that are cut, replaced or refused. They are known only by
//! their private names, which is why the 64-bit route has its own std instead.

use crate::error::{Reason, Result};
use crate::ir::Type::I32;
use crate::ir::{Callee, Signature, Stmt, Target};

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

/// The body to use instead of the one that a function with this demangled name has.
pub(crate) fn body(name: &str, signature: &Signature) -> Result<Option<Vec<Stmt>>> {
    // The two mangling schemes differ in `<Type>::method` and `function::<Arguments>`.
    let name = name.replace("::<", " ").replace(['<', '>'], "");
    let path = name.split(' ').next().unwrap_or_default();
    if let Some(&(_, what, advice)) = UNAVAILABLE.iter().find(|(paths, ..)| paths.contains(&path)) {
        return Err(Reason::NeedsWasm64 { what, advice });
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
            ("std::process::exit", [I32], []) => Callee::Host("$exit"),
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
            _ => return Ok(None),
        };
    Ok(Some(signature.forward_to(callee)))
}
