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
use judge_cargo::Toolchain;

/// Compiles a binary to a WebAssembly module.
///
/// The workspace's profiles and the caller's variables have no effect, and the module holds no local path.
///
/// # Errors
///
/// If the settings have no [`Library`], or if Cargo cannot be run or fails; the message then carries
/// its diagnostics.
pub fn build(build: &Build, settings: &Settings) -> Result<Built, Error> {
    let library = settings.library.as_ref().ok_or(Reason::NoLibrary)?;
    let toolchain = Toolchain::of_programs(build.cargo, build.rustc).map_err(Reason::from)?;
    let metadata = job::metadata(build, settings, &toolchain)?;
    Ok(attempts::first_usable(&Job::new(build, settings, library, &toolchain, &metadata)?)?)
}
