//! Turns a Rust package into one portable C++ file, for judges that take no Rust.
//!
//! [`build()`] compiles a binary to WebAssembly, and [`translate`] writes what that module reaches as
//! C++11.
//!
//! ```no_run
//! use judge_cpp::{Build, Library, Options, Settings, build, translate};
//!
//! let (cargo, rustc) = ("cargo".as_ref(), "rustc".as_ref());
//! let mut settings = Settings::default();
//! settings.library = Some(Library::prepare(cargo, rustc, "cache".as_ref(), || {})?);
//! let (manifest_path, target_dir) = ("sum/Cargo.toml".as_ref(), "target/cpp".as_ref());
//! let built = build(&Build { cargo, rustc, manifest_path, binary: "sum", target_dir }, &settings)?;
//!
//! let mut options = Options::default();
//! options.title = "A + B".into();
//! options.notices = built.notices;
//! print!("{}", translate(&built.wasm, &options)?);
//! # Ok::<(), judge_cpp::Error>(())
//! ```
#![warn(missing_docs)]

mod build;
#[cfg(test)]
mod conformance;
mod cpp;
mod error;
mod frames;
mod ir;
mod liveness;
mod lower;
mod options;
mod program;
mod simplify;
mod substitutes;
mod wasm;

pub use build::{Build, Built, Library, Settings, build, build_wasm};
pub use error::Error;
pub use options::Options;

use error::Reason;
use program::Program;
use wasm::Module;

/// Translates a module from [`build()`] or [`build_wasm`] to a C++ program.
///
/// # Errors
///
/// If the module is malformed or needs an unsupported feature, if the program uses a part of std
/// that cannot work in C++, or if the file cannot be written without a refused word.
pub fn translate(wasm: &[u8], options: &Options) -> Result<String, Error> {
    let module = Module::parse(wasm)?;
    let main = module.main()?;
    let mut program = Program::reached_from(&module, &[main])?;
    if module.imports.is_empty() && !module.memory.is_64_bit {
        return Err(Reason::NoStreams.into());
    }
    frames::keep_on_heap(&mut program, main);
    Ok(cpp::file(&program, &cpp::main_function(&program, main), options)?)
}
