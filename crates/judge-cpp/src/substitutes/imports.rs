//! The C++ for each import, above all those of `platform/`.

use crate::error::{Reason, Result};
use crate::ir::Type::{I32, I64};
use crate::ir::{Callee, Expr, Signature, Stmt};
use crate::wasm::Module;
use wasmparser::Import;

/// The module in which the linker puts a function that nothing defines.
const C_FUNCTIONS: &str = "env";

/// The module of the imports that do nothing, and only show what a program can reach.
const NOTES: &str = "judge-notes";

/// The module of the imports that do nothing, and mark what threads do.
pub(crate) const MARKS: &str = "judge-threads";

/// The runtime's function that a program calls to start a thread.
pub(crate) const SWAP_STACK: &str = "$swap_stack";

pub(crate) fn for_import(import: &Import, signature: &Signature) -> Result<Vec<Stmt>> {
    let Import { module, name, .. } = *import;
    if let ("judge-lacks", Some((what, advice))) = (module, lacking(name)) {
        return Err(Reason::Unavailable { what, advice });
    }
    if [NOTES, MARKS].contains(&module) {
        let zero = signature.results.first().map(|&ty| Expr::constant(ty, 0));
        return Ok(vec![Stmt::Return(zero)]);
    }
    let function = match module {
        "judge" => provided(name, signature),
        C_FUNCTIONS => entropy(name, signature),
        _ => None,
    };
    let refusal = || match (module, name) {
        (C_FUNCTIONS, "mmap" | "mmap64") => Reason::Unavailable {
            what: "`mmap`",
            advice: "read the input with `stdin().read_to_end`, and allocate with `Vec`",
        },
        (C_FUNCTIONS, _) => Reason::CFunction(name.into()),
        _ => Reason::UnknownImport(format!("{module}.{name}")),
    };
    Ok(signature.forward_to(Callee::Host(function.ok_or_else(refusal)?)))
}

/// Whether there is C++ for all that the module asks of std and of the C library.
pub(crate) fn provides_all_imports(module: &Module) -> bool {
    let imports = (0..).zip(&module.imports);
    imports
        .filter(|(_, import)| [C_FUNCTIONS, "judge-lacks"].contains(&import.module))
        .all(|(id, import)| module.signature(id).is_ok_and(|it| for_import(import, &it).is_ok()))
}

/// Whether the program can reach a note. After LTO, it is imported only then.
pub(crate) fn has_note(module: &Module, name: &str) -> bool {
    module.imports.iter().any(|import| (import.module, import.name) == (NOTES, name))
}

/// The functions through which the crate getrandom asks a platform that it does not know.
fn entropy(name: &str, signature: &Signature) -> Option<&'static str> {
    let is_hook = ["__getrandom_custom", "__getrandom_v03_custom"].contains(&name);
    (is_hook && signature.params == [I64, I64] && signature.results == [I32]).then_some("$entropy")
}

fn provided(name: &str, signature: &Signature) -> Option<&'static str> {
    Some(match (name, &signature.params[..], &signature.results[..]) {
        ("read", [I64, I64], [I64]) => "$read",
        ("write", [I32, I64, I64], []) => "$write",
        ("flush", [], []) => "$flush",
        ("exit", [I32], []) => "$exit",
        ("alloc", [I64], [I64]) => "$malloc",
        ("alloc_zeroed", [I64], [I64]) => "$calloc",
        ("realloc", [I64, I64], [I64]) => "$resize",
        ("free", [I64], []) => "$free",
        ("swap_stack", [I64], []) => SWAP_STACK,
        ("new_stack", [I64, I64], []) => "$new_stack",
        ("free_stack", [], []) => "$free_stack",
        ("wait_forever", [], []) => "$deadlock",
        ("steady_nanos", [], [I64]) => "$steady_nanos",
        ("epoch_nanos", [], [I64]) => "$epoch_nanos",
        ("sleep", [I64], []) => "$sleep",
        ("parse_float", [I64, I64, I32], [I64]) => "$parse_float",
        _ => return None,
    })
}

/// Gives a user's name for a part of std that a C++ file lacks, and what to do instead.
fn lacking(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "files" => (
            "the file system for more than opening a file (`std::fs`)",
            "use `stdin` and `stdout`, and keep code for your own runs under `#[cfg(debug_assertions)]`",
        ),
        "writing_files" => (
            "a file for writing (`std::fs`)",
            "write to `stdout`, and keep code for your own runs under `#[cfg(debug_assertions)]`",
        ),
        "descriptors" => (
            "a file descriptor (`from_raw_fd` or `as_raw_fd`)",
            "use `stdin().lock()` and `stdout().lock()`, which are as fast there",
        ),
        "network" => ("the network (`std::net`)", "remove it"),
        "processes" => ("another program (`std::process::Command`)", "do the work in Rust"),
        "process_id" => ("`std::process::id`", "take a seed from `SystemTime::now`"),
        "environment" => (
            "`std::env::vars`, `set_var` or `remove_var`",
            "remove it; `env::var` works, and finds nothing",
        ),
        "panic_hook" => (
            "a panic hook (`std::panic::set_hook`)",
            "remove it, as a panic ends the program at once",
        ),
        "unwinding" => {
            ("`std::panic::catch_unwind`", "return an `Option` or a `Result` instead of panicking")
        }
        _ => return None,
    })
}
