//! The deprecated route by way of wasm32, for a machine without the toolchain for wasm64.
//!
//! It builds against Rust's own std, keeps memory in one growing array, and leaves input and output
//! to judge-core. It keeps working, but gets no new feature.

mod std_functions;

pub(crate) use std_functions::body;

use crate::{Build, Error, Settings};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) const FLAGS: [&str; 3] = [
    // Unlike rustc's LTO, the linker's leaves std alone: `println!`, `process::exit` and the panic
    // entry points stay calls to named functions, with their arguments.
    "-Clinker-plugin-lto",
    "-Clink-arg=--stack-first",
    // Twice a native main thread's, and a quarter of the tightest memory limit.
    "-Clink-arg=-zstack-size=16777216",
];

/// Compiles a binary for wasm32, as [`build()`](crate::build()) does without a
/// [`Library`](crate::Library).
///
/// **Deprecated.** `usize` has 32 bits there, and std's streams, threads and clocks do not work.
/// Call [`build()`](crate::build()) with a [`Library`](crate::Library) instead.
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
pub fn build_wasm(build: &Build) -> Result<Vec<u8>, Error> {
    Ok(crate::build(build, &Settings::default())?.wasm)
}
