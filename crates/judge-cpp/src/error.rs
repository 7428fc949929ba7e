//! Everything that can go wrong, and what to do about it.

use std::io;
use std::path::PathBuf;

/// Why there is no C++ file. Its message is complete, and meant for the solution's author.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Reason);

pub(crate) type Result<T> = std::result::Result<T, Reason>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Reason {
    #[error("cannot {action} {}: {error}", path.display())]
    Io { action: &'static str, path: PathBuf, error: io::Error },

    #[error("the build for wasm32-unknown-unknown failed:\n{0}")]
    Cargo(String),

    #[error("the WebAssembly module is malformed or needs an unsupported feature: {0}")]
    Invalid(String),

    #[error(
        "the C++ build does not support {0}; use only what stable Rust enables by default for \
         wasm32-unknown-unknown"
    )]
    Unsupported(String),

    #[error(
        "the solution calls the external function `{0}`, which a C++ build does not provide; \
         write it in Rust"
    )]
    UnknownImport(String),

    #[error("the module exports no `main`; build it from a binary with an ordinary `fn main()`")]
    NoMain,

    #[error(
        "the solution neither reads nor writes in a C++ build; do its input and output through \
         judge-core, by calling `judge_core::run` from `main`"
    )]
    NoStreams,

    #[error("the solution uses {what}, which cannot work in a C++ build; {advice}")]
    Unavailable { what: &'static str, advice: &'static str },

    #[error("the C++ file cannot be written without `{0}`; take it off the list of refused words")]
    NeededWord(String),
}

impl Reason {
    pub(crate) fn unsupported(feature: impl Into<String>) -> Self {
        Self::Unsupported(feature.into())
    }
}

impl From<wasmparser::Error> for Reason {
    fn from(error: wasmparser::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}
