//! Compiles a package to WebAssembly, the way the translator needs it.

mod attempts;
mod cargo;
mod differences;
mod edits;
mod job;
mod library;
mod packages;
mod request;
mod shaken;
mod target_features;
mod view;

pub use library::Library;
pub use request::{Build, Built, Settings};

use crate::Error;
use crate::error::Reason;
use job::Job;

/// Compiles a binary to a WebAssembly module.
///
/// The workspace's profiles and `RUSTFLAGS` have no effect, and the module holds no local path.
///
/// # Errors
///
/// If the settings have no [`Library`], or if Cargo cannot be run or fails; the message then carries
/// its diagnostics.
pub fn build(build: &Build, settings: &Settings) -> Result<Built, Error> {
    let library = settings.library.as_ref().ok_or(Reason::NoLibrary)?;
    let metadata = job::metadata(build, settings)?;
    Ok(attempts::first_usable(&Job::new(build, settings, library, &metadata)?)?)
}
