//! The deprecated route by way of wasm32, for a machine without the toolchain for wasm64.
//!
//! It builds against Rust's own std, keeps memory in one growing array, and leaves input and output
//! to judge-core. It keeps working, but gets no new feature.

mod std_functions;

pub(crate) use std_functions::body;

use crate::error::{Reason, Result};
use crate::ir::Signature;
use crate::ir::Type::I32;
use crate::wasm::{Memory, Module};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) const FLAGS: [&str; 3] = [
    // Unlike rustc's LTO, the linker's leaves std alone: `println!`, `process::exit` and the panic
    // entry points stay calls to named functions, with their arguments.
    "-Clinker-plugin-lto",
    "-Clink-arg=--stack-first",
    // Twice a native main thread's, and a quarter of the tightest memory limit.
    "-Clink-arg=-zstack-size=16777216",
];

/// The C++ for output and for the heap, which comes after the shared runtime.
pub(crate) const RUNTIME: &str = concat!(include_str!("streams.hpp"), include_str!("heap.hpp"));

/// The C++ for a memory that is one growing array.
pub(crate) fn linear_memory(memory: Memory) -> String {
    include_str!("linear.hpp")
        .replace("INITIAL_PAGES", &memory.pages.to_string())
        .replace("MAX_PAGES", &memory.max_pages.to_string())
}

/// The C++ function for one of judge-core's imports. Its `exit` is the same as on wasm64.
pub(crate) fn import(name: &str, signature: &Signature) -> Option<&'static str> {
    match (name, &signature.params[..], &signature.results[..]) {
        ("read", [I32, I32], [I32]) => Some("$read"),
        ("write", [I32, I32, I32], [I32]) => Some("$write_now"),
        _ => None,
    }
}

/// std's streams do nothing on wasm32, so a program without judge-core's would print nothing.
pub(crate) fn check_streams(module: &Module) -> Result<()> {
    if module.imports.is_empty() && !module.memory.is_64_bit {
        return Err(Reason::NoStreams);
    }
    Ok(())
}
