//! Compiles a package to WebAssembly, the way the translator needs it.

mod cargo;
mod differences;
mod edits;
mod job;
mod library;
mod packages;
mod request;
mod shaken;
mod target_features;
mod warnings;

pub use library::Library;
pub use request::{Build, Built, Settings};

use crate::Error;
use crate::error::{Reason, Result};
use job::{Job, Module};

/// Compiles a binary to a WebAssembly module.
///
/// The workspace's profiles and `RUSTFLAGS` have no effect, and the module holds no local path.
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
pub fn build(build: &Build, settings: &Settings) -> std::result::Result<Built, Error> {
    let metadata = job::metadata(build, settings)?;
    let job = Job::new(build, settings, &metadata)?;
    let whole = || job.compile()?.map_err(|failure| job.explain(&failure));
    if !settings.shake || settings.library.is_none() {
        return Ok(whole()?.built);
    }
    let shaken = shaken::compile(&job);
    let bundle = shaken.as_ref().ok().and_then(|module| module.built.bundle.as_ref());
    let [describes_itself, loses_a_statement] =
        [differences::describes_itself, differences::loses_a_statement]
            .map(|test| bundle.is_some_and(|bundle| test(&bundle.source)));
    let mut built = match shaken {
        Ok(shaken) if shaken.is_translatable && describes_itself => {
            with_native_names(shaken.built, job.compile()?.ok())
        }
        Ok(shaken) if shaken.is_translatable => shaken.built,
        shaken => better_of(shaken, whole())?.built,
    };
    built.warnings.extend(loses_a_statement.then(|| warnings::LOST_STATEMENT.into()));
    Ok(built)
}

/// Only the whole package has the native paths of types and places in the source. It is taken
/// unless it differs in some way that the shaken file does not.
fn with_native_names(mut shaken: Built, whole: Option<Module>) -> Built {
    let is_as_good = |whole: &Module| {
        whole.is_translatable && whole.built.warnings.iter().all(|it| shaken.warnings.contains(it))
    };
    match whole.filter(is_as_good) {
        Some(whole) => Built { warnings: shaken.warnings, ..whole.built },
        None => {
            shaken.warnings.push(warnings::BUNDLED_NAMES.into());
            shaken
        }
    }
}

/// Compiles a binary for wasm32, as [`build()`] does without a [`Library`].
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
#[deprecated = "on wasm32 `usize` has 32 bits and std's streams do not work; call `build` with a `Library`"]
pub fn build_wasm(build: &Build) -> std::result::Result<Vec<u8>, Error> {
    Ok(self::build(build, &Settings::default())?.wasm)
}

/// For when the shaken file gives no C++. If the package gives none either, this picks the outcome
/// that tells the user most.
fn better_of(shaken: Result<Module>, whole: Result<Module>) -> Result<Module> {
    match (shaken, whole) {
        (Ok(shaken), Ok(whole)) if !whole.is_translatable => Ok(shaken),
        (_, Ok(module)) | (Ok(module), Err(_)) => Ok(module),
        // The shaken file's error is about code that `main` reaches.
        (Err(shaken), Err(_)) if shaken.blames_the_target() => Err(shaken),
        (Err(Reason::Bundler(cause)), Err(whole)) if whole.blames_the_target() => {
            Err(Reason::NotShaken { whole: Box::new(whole), cause })
        }
        (Err(_), Err(whole)) => Err(whole),
    }
}
