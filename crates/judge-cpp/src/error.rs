//! Everything that can go wrong, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

/// Why there is no C++ file. Its message is complete, and meant for the solution's author.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Reason);

impl Error {
    /// Whether the program is a set of `#[no_mangle]` functions with a `main` that neither reads nor
    /// writes, as for a judge that supplies its own `main`.
    pub fn is_function_style(&self) -> bool {
        matches!(self.0, Reason::OnlyFunctions(_))
    }
}

/// The one Rust that builds for C++ files.
pub(crate) const RUST_VERSION: &str = "1.96.0";

impl From<judge_cargo::Error> for Reason {
    fn from(error: judge_cargo::Error) -> Self {
        match error {
            judge_cargo::Error::Failed(words) => Self::Cargo(words),
            other => Self::Tools(other),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Reason>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Reason {
    #[error("cannot {action} {}: {error}", path.display())]
    Io { action: &'static str, path: PathBuf, error: io::Error },

    #[error("Cargo failed with Rust {RUST_VERSION}, from which C++ files are made:\n{0}")]
    Cargo(String),

    #[error(transparent)]
    Tools(judge_cargo::Error),

    #[error(
        "the program holds `{0}`, which belongs to this machine; take out the `env!` or \
         `option_env!` that reads it"
    )]
    LocalText(String),

    #[error(
        "the crate `{name}` has no support for {target}, from which C++ builds start; do without \
         it{advice}\n{diagnostics}"
    )]
    UnsupportedCrate { name: String, target: &'static str, advice: String, diagnostics: String },

    #[error(
        "the solution builds natively, but not for {target}, from which C++ builds start. That has \
         no intrinsics, no C functions and no `std::os`: use plain Rust and std's portable parts \
         instead of what is named below\n{diagnostics}"
    )]
    NativeOnly { target: &'static str, diagnostics: String },

    #[error(
        "the solution uses assembly (`asm!`), which cannot work in a C++ build; write it in \
         Rust\n{diagnostics}"
    )]
    Assembly { diagnostics: String },

    #[error(
        "{place}: the solution's code for this processor or system cannot all become C++, and \
         without it this statement would be lost. Remove its `cfg`, or put what should run in its \
         place right after it, under `#[cfg(not(...))]`; that may be just `{{}}`"
    )]
    LostStatement { place: String },

    #[error(
        "the solution's code for this processor or system cannot become C++. Remove it, since what \
         would be lost without it can be checked only in a program that can be bundled: {0}"
    )]
    Unchecked(Box<Reason>),

    #[error(
        "{place}: `type_name`, `Location` and macros such as `line!` keep their native values only \
         if the whole package can become C++, with its unused code and dependencies, and this one \
         cannot; remove this use, or move it inside `eprintln!` or `panic!`"
    )]
    DescribesItself { place: String },

    #[error(transparent)]
    Bundler(judge_bundle::Error),

    #[error(
        "{whole}\nIf `main` does not reach that code, it would be left out, but the solution cannot \
         be bundled: {cause}"
    )]
    NotShaken { whole: Box<Reason>, cause: judge_bundle::Error },

    #[error(
        "a C++ build needs a `Library`; set `Settings::library` to the result of `Library::prepare`"
    )]
    NoLibrary,

    #[error("a C++ build needs Rust {wanted} with `rust-src`; {found}")]
    OtherToolchain { wanted: &'static str, found: String },

    #[error("`{0}` in the toolchain's `rust-src` has been changed; install the toolchain again")]
    OtherSource(&'static str),

    #[error("the WebAssembly module is malformed or needs an unsupported feature: {0}")]
    Invalid(String),

    #[error(
        "the C++ build does not support {0}; use only what stable Rust enables by default for \
         WebAssembly"
    )]
    Unsupported(String),

    #[error(
        "the solution calls the external function `{0}`, which a C++ build does not provide; \
         write it in Rust"
    )]
    UnknownImport(String),

    #[error(
        "the solution calls the C function `{0}`, which a C++ build does not provide; use std \
         instead, such as `stdin` and `stdout` for input and output"
    )]
    CFunction(String),

    #[error("the module exports no `main`; build it from a binary with an ordinary `fn main()`")]
    NoMain,

    #[error(
        "`main` neither reads nor writes, and a C++ program would not offer the `#[no_mangle]` \
         functions {0}"
    )]
    OnlyFunctions(String),

    #[error(
        "the solution prints nothing without a file that it opens (`std::fs`), and in C++ it finds \
         none but `/dev/stdin`; read `stdin` instead, or build the file in with `include_str!`"
    )]
    NeedsFile,

    #[error("the solution uses {what}, which cannot work in a C++ build; {advice}")]
    Unavailable { what: &'static str, advice: &'static str },

    #[error(
        "the solution's threads must overlap: {what}. In a C++ file a thread runs to its end when \
         it is spawned, so {advice}"
    )]
    Overlap { what: &'static str, advice: &'static str },

    #[error(
        "the solution prints (`print!`, `println!`, `eprintln!`, `dbg!`, `stdout` or `stderr`), and \
         the judge allows no I/O function in it; remove that, or keep it under \
         `#[cfg(debug_assertions)]`"
    )]
    Printing,

    #[error("the C++ file cannot be written without `{0}`; take it off the list of refused words")]
    NeededWord(String),
}

impl Reason {
    /// Whether the code builds natively, and fails only for WebAssembly.
    pub(crate) fn blames_the_target(&self) -> bool {
        matches!(
            self,
            Self::UnsupportedCrate { .. } | Self::NativeOnly { .. } | Self::Assembly { .. }
        )
    }

    pub(crate) fn unsupported(feature: impl Into<String>) -> Self {
        Self::Unsupported(feature.into())
    }
}

pub(crate) fn failed_to(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Reason {
    move |error| Reason::Io { action, path: path.into(), error }
}

impl From<wasmparser::Error> for Reason {
    fn from(error: wasmparser::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}
