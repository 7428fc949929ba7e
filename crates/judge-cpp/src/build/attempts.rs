//! Decides which builds are tried, and which of them becomes the C++ file.

use super::job::{Job, Module, System};
use super::request::Built;
use super::{differences, shaken, warnings};
use crate::error::{Reason, Result};

/// Tries these builds in order, and returns the first that can become C++.
///
/// 1. The shaken file, which holds what `main` reaches in the user's own crates, so that the rest
///    need not build for WebAssembly. The crates of crates.io stay dependencies, which Cargo
///    compiles only once.
/// 2. The same with a dependency inlined, whenever one does not build. The part of it that `main`
///    reaches may build where the whole crate does not.
/// 3. The whole package, because the bundler refuses some programs. It is also preferred for a
///    program that asks for a type's name or a place in its source, which bundling changes.
///
/// Each is compiled first with this machine's `cfg(unix)` and the like, as the native program is,
/// and then without, since code for one system often has a portable alternative.
pub(super) fn first_usable(whole: &Job) -> Result<Built> {
    let compile = |job: &Job| -> Result<_> {
        let native = job.compile(System::Native)?;
        if native.as_ref().is_ok_and(|module| module.is_translatable) {
            return Ok(native);
        }
        Ok(match job.compile(System::Portable)? {
            Ok(mut portable) if portable.is_translatable || native.is_err() => {
                portable.built.warnings.push(warnings::other_system());
                Ok(portable)
            }
            _ => native,
        })
    };
    let compile_whole = || compile(whole)?.map_err(|failure| whole.explain(&failure));
    if !whole.settings.shake {
        return Ok(compile_whole()?.built);
    }

    let mut external = shaken::External::all(whole.metadata);
    let mut first_error = None;
    let shaken = loop {
        let job = match shaken::job(whole, &external) {
            Ok(job) => job,
            Err(error) => break Err(first_error.unwrap_or(error)),
        };
        let failure = match compile(&job)? {
            Ok(module) => break Ok(module),
            Err(failure) => failure,
        };
        let error = first_error.unwrap_or_else(|| job.explain(&failure));
        if !failure.failed_package.is_some_and(|failed| external.remove(&failed)) {
            break Err(error);
        }
        first_error = Some(error);
    };

    let bundle = shaken.as_ref().ok().and_then(|module| module.built.bundle.as_ref());
    let [describes_itself, loses_a_statement] =
        [differences::describes_itself, differences::loses_a_statement]
            .map(|test| bundle.is_some_and(|bundle| test(&bundle.source)));
    let mut built = match shaken {
        Ok(shaken) if shaken.is_translatable && describes_itself => {
            with_native_names(shaken.built, compile(whole)?.ok())
        }
        Ok(shaken) if shaken.is_translatable => shaken.built,
        shaken => most_telling(shaken, compile_whole())?.built,
    };
    built.warnings.extend(loses_a_statement.then(|| warnings::LOST_STATEMENT.into()));
    Ok(built)
}

/// Takes the whole package, which has the native paths of types and places in the source, unless it
/// differs in some way that the shaken file does not.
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

/// Chooses between a shaken file that gives no C++ and the whole package. If that gives none either,
/// the outcome that tells the user most is taken.
fn most_telling(shaken: Result<Module>, whole: Result<Module>) -> Result<Module> {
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
