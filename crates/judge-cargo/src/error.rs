//! What can go wrong, other than code that does not compile.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run {} ({cause}); install Rust from https://rustup.rs", program.display())]
    CannotRun { program: PathBuf, cause: Arc<io::Error> },
    /// Cargo or rustc ran and failed, with these words.
    #[error("{0}")]
    Failed(String),
    #[error("cannot write {}: {cause}", path.display())]
    CannotWrite { path: PathBuf, cause: Arc<io::Error> },
    #[error("there is no home folder; set XDG_CACHE_HOME")]
    NoCache,
    #[error("Rust {version} is not installed, and {reason}")]
    NotFetched { version: String, reason: String },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn cannot_run(program: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::CannotRun { program: program.as_ref().into(), cause: cause.into() }
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::CannotWrite { path: path.into(), cause: cause.into() }
}
