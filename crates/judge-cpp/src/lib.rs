//! Turns a Rust package into one portable C++ file, for judges that take no Rust.
//!
//! [`build()`] compiles a binary to WebAssembly, and [`translate`] writes what that module reaches as
//! C++11. [`translate_library`] does the same for functions that a judge's own `main` calls.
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
mod exhaustion;
mod frames;
mod interface;
mod ir;
mod liveness;
mod lower;
mod options;
mod program;
mod simplify;
mod sizes;
mod substitutes;
mod threads;
mod wasm;

pub use build::{Build, Built, Library, Settings, build};
pub use error::Error;
pub use exhaustion::Exhaustion;
pub use options::Options;
pub use sizes::sizes;

use error::Reason;
use itertools::Itertools;
use program::{CALLBACK_MODULE, Program};
use wasm::Module;

/// Translates a module from [`build()`] to a C++ program.
///
/// # Errors
///
/// If the module is malformed or needs an unsupported feature, if the program uses a part of std
/// that cannot work in C++ or has threads that must overlap, or if the file cannot be written without a refused word.
pub fn translate(wasm: &[u8], options: &Options) -> Result<String, Error> {
    let module = Module::parse(wasm)?;
    let main = module.main()?;
    let mut program = Program::reached_from(&module, &[main])?;
    threads::check(&module, &[main])?;
    interface::check_main_is_used(&module, &program)?;
    interface::check_needs_no_file(&module, &program)?;
    if let Some(name) = program.callbacks.keys().next() {
        return Err(Reason::UnknownImport(format!("{CALLBACK_MODULE}.{name}")).into());
    }
    frames::keep_on_heap(&mut program, &module, &[main], options);
    Ok(cpp::program_file(&program, main, options)?)
}

/// Translates a `#![no_main]` binary's module from [`build()`] to C++ that has no `main`, for
/// other C++ to call. Append that C++ to the file.
///
/// - An export whose name starts with `judge_` becomes a function of that name in the namespace
///   `judge_rust`, the file's only global name. An address is a C++ pointer, held in an
///   `unsigned long long`. Statics keep their values between calls.
/// - An import from the module `judge-callback`, named in the same way, is declared there for the
///   appended C++ to define.
/// - The file leaves no macro behind, and has a header only if the code prints or reads a clock.
/// - A panic ends the process with status 101, and prints nothing.
///
/// # Errors
///
/// As for [`translate`]. Also if the module has no such export, if it reads standard input, or if
/// it prints despite [`Options::refuses_printing`].
pub fn translate_library(wasm: &[u8], options: &Options) -> Result<String, Error> {
    let module = Module::parse(wasm)?;
    let exports = interface::exports(&module)?;
    let roots = exports.values().copied().collect_vec();
    let mut program = Program::reached_from(&module, &roots)?;
    threads::check(&module, &roots)?;
    interface::check(&program, options)?;
    frames::keep_on_heap(&mut program, &module, &roots, options);
    Ok(cpp::library_file(&program, &exports, options)?)
}
