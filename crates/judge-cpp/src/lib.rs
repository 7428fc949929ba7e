//! Turns a Rust package into one portable C++ file, for judges that take no Rust.
//!
//! [`build_wasm`] compiles a solution written on `judge-core` to WebAssembly, and [`translate`]
//! writes what that module reaches as C++11.
//!
//! ```no_run
//! use judge_cpp::{Build, Options, build_wasm, translate};
//!
//! let wasm = build_wasm(&Build {
//!     cargo: "cargo".as_ref(),
//!     rustc: "rustc".as_ref(),
//!     manifest_path: "solution/Cargo.toml".as_ref(),
//!     binary: "solution",
//!     target_dir: "target/cpp".as_ref(),
//! })?;
//! let mut options = Options::default();
//! options.title = "A + B".into();
//! print!("{}", translate(&wasm, &options)?);
//! # Ok::<(), judge_cpp::Error>(())
//! ```
#![warn(missing_docs)]

mod cargo;
#[cfg(test)]
mod conformance;
mod cpp;
mod error;
mod ir;
mod lower;
mod program;
mod simplify;
mod substitutes;
mod wasm;

pub use cargo::{Build, build_wasm};
pub use error::Error;

use error::Reason;
use program::Program;
use wasm::Module;

/// How to write the C++ file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The problem's name, for the header comment. What cannot stand there becomes `_`.
    pub title: String,
    /// Words that must not appear in the file, even inside other words.
    pub refused_words: Vec<String>,
}

/// Translates a module from [`build_wasm`] to a C++ program.
///
/// # Errors
///
/// If the module is malformed or needs an unsupported feature, if the program uses a part of std
/// that cannot work in C++, or if the file cannot be written without a refused word.
pub fn translate(wasm: &[u8], options: &Options) -> Result<String, Error> {
    let module = Module::parse(wasm)?;
    let main = module.main()?;
    let program = Program::reached_from(&module, &[main])?;
    if module.imports.is_empty() {
        return Err(Reason::NoStreams.into());
    }
    Ok(cpp::file(&program, &cpp::main_function(&program, main), options)?)
}
