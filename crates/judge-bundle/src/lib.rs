//! Turns a Cargo package, and the parts of its dependencies that it uses, into one Rust file.
//!
//! ```no_run
//! use judge_bundle::{Edition, Options, bundle};
//!
//! let mut options = Options::default();
//! options.editions = vec![Edition::E2021];
//! let bundle = bundle("solution/Cargo.toml".as_ref(), "solution", &options)?;
//! std::fs::write("submission.rs", bundle.source)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate's README describes the passes, what they keep, and their limits.

mod builtins;
mod cargo;
mod cfg;
mod edition;
mod error;
mod link;
mod load;
mod macros;
mod names;
mod nesting;
mod notices;
mod pipeline;
mod print;
mod shake;
mod source;
#[cfg(test)]
mod testing;
mod tidy;
mod tokens;

use std::path::Path;
use std::{panic, thread};

pub use edition::Edition;
pub use error::Error;

/// How to bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The editions that the judge offers, most wanted first. By default 2021, then 2024.
    pub editions: Vec<Edition>,
    /// Whether to drop layout and comments. The header comment and licence notices stay.
    pub minify: bool,
    /// Whether to remove code that `main` cannot reach. On by default.
    pub shake: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { editions: vec![Edition::E2021, Edition::E2024], minify: false, shake: true }
    }
}

/// A program in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundle {
    /// The file's text.
    pub source: String,
    /// The edition to compile it with: the first one offered in which it keeps its meaning.
    pub edition: Edition,
}

/// Bundles the binary target `binary` of the package whose `Cargo.toml` is at `manifest_path`.
///
/// Runs Cargo to resolve the dependencies, and rustc where code of one edition needs type
/// information to move to another. The result has not been compiled: that is the caller's check.
///
/// # Errors
///
/// If Cargo rejects the package, a source file is missing or malformed, the program needs a
/// procedural macro, or its meaning cannot be kept in any edition on offer.
pub fn bundle(manifest_path: &Path, binary: &str, options: &Options) -> Result<Bundle, Error> {
    // A thread of its own has room for the deepest syntax accepted, and frees on exit the
    // thread-local table in which proc-macro2 keeps every file that it has read.
    thread::scope(|scope| {
        let work = || pipeline::run(&cargo::resolve(manifest_path, binary)?, options);
        thread::Builder::new()
            .stack_size(nesting::STACK_BYTES)
            .spawn_scoped(scope, work)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
