//! The C++ for each import: those of `platform/`, and the three of judge-core on wasm32.

use crate::error::{Reason, Result};
use crate::ir::Type::{I32, I64};
use crate::ir::{Callee, Signature, Stmt};
use wasmparser::Import;

/// A program that calls this starts a thread.
pub(crate) const SWAP_STACK: &str = "$swap_stack";

pub(crate) fn for_import(import: &Import, signature: &Signature) -> Result<Vec<Stmt>> {
    let Import { module, name, .. } = *import;
    if let ("judge-lacks", Some((what, advice))) = (module, lacking(name)) {
        return Err(Reason::Unavailable { what, advice });
    }
    let function = provided(name, signature).filter(|_| module == "judge");
    // The linker puts a plain C function in `env`.
    let path = || if module == "env" { name.into() } else { format!("{module}.{name}") };
    let function = function.ok_or_else(|| Reason::UnknownImport(path()))?;
    Ok(signature.forward_to(Callee::Host(function)))
}

fn provided(name: &str, signature: &Signature) -> Option<&'static str> {
    Some(match (name, &signature.params[..], &signature.results[..]) {
        ("read", [I32, I32], [I32]) | ("read", [I64, I64], [I64]) => "$read",
        ("write", [I32, I32, I32], [I32]) => "$write_now",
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
        ("sleep" | "idle", [I64], []) => "$sleep",
        ("exact_digits", [I64, I64, I64, I32, I32], [I32]) => "$exact_digits",
        ("shortest_digits", [I64, I64, I32, I32], [I32]) => "$shortest_digits",
        ("parse_float", [I64, I64, I32], [I64]) => "$parse_float",
        _ => return None,
    })
}

/// What a user would call it, and what to do instead.
fn lacking(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "files" => (
            "files or folders (`std::fs`)",
            "use `stdin` and `stdout`, and keep code for your own runs under `#[cfg(debug_assertions)]`",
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
