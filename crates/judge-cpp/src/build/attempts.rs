//! Decides which builds are tried, and which of them becomes the C++ file.

use super::job::{Job, Module};
use super::request::Built;
use super::view::View;
use super::{differences, shaken};
use crate::error::{Reason, Result};
use judge_bundle::{Bundle, Origin};
use judge_cargo::Compilation;
use std::fs;

/// Tries these builds in order, and returns the first that can become C++.
///
/// 1. The shaken file, which holds what `main` reaches in the user's own crates, so that the rest
///    need not build for WebAssembly. The crates of crates.io stay dependencies, which Cargo
///    compiles only once.
/// 2. The same with a dependency inlined, whenever one does not build. The part of it that `main`
///    reaches may build where the whole crate does not.
/// 3. The whole package, because the bundler refuses some programs. It is also the only build for a
///    program whose answer may hold a type's name or a place in its source, which bundling changes.
///
/// Each is compiled with the `cfg` of the native program first. Code for one processor or system
/// often has a portable alternative, so it is then compiled without the processor's, and at last
/// without the system's. A statement that this would lose is an error.
pub(super) fn first_usable(whole: &Job) -> Result<Built> {
    let compile_whole = || in_first_usable_view(whole)?.map_err(|failure| whole.explain(&failure));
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
        let failure = match in_first_usable_view(&job)? {
            Ok(module) => break Ok(module),
            Err(failure) => failure,
        };
        let error = first_error.unwrap_or_else(|| job.explain(&failure));
        if !failure.failed_package().is_some_and(|failed| external.remove(failed)) {
            break Err(error);
        }
        first_error = Some(error);
    };

    match shaken {
        Ok(shaken) if shaken.is_translatable => {
            let bundle = shaken.built.bundle.as_ref();
            match bundle.and_then(differences::self_description) {
                None => Ok(shaken.built),
                Some(origin) => match in_first_usable_view(whole)? {
                    Ok(module) if module.is_translatable => Ok(module.built),
                    _ => Err(Reason::DescribesItself { place: place(whole, &origin) }),
                },
            }
        }
        shaken => Ok(most_telling(shaken, compile_whole())?.built),
    }
}

/// Compiles a job in each view, until one can become C++. If none can, it gives the first module
/// that was built, or else the first failure.
fn in_first_usable_view(job: &Job) -> Result<std::result::Result<Module, Compilation>> {
    let (first, others) = views(job);
    let mut best = (first, job.compile(first)?);
    for view in others {
        if best.1.as_ref().is_ok_and(|module| module.is_translatable) {
            break;
        }
        match job.compile(view)? {
            Ok(module) if module.is_translatable || best.1.is_err() => best = (view, Ok(module)),
            _ => {}
        }
    }
    let (view, outcome) = best;
    if view != View::Native && outcome.as_ref().is_ok_and(|module| module.is_translatable) {
        check_nothing_is_lost(job, view)?;
    }
    Ok(outcome)
}

/// The first view to try, and those after it that can give another outcome.
fn views(job: &Job) -> (View, Vec<View>) {
    let Some((bundle, _)) = &job.bundle else {
        return (View::Native, vec![View::System, View::Portable]);
    };
    let has_any = |text: &str, words: [&str; 2]| words.iter().any(|word| text.contains(word));
    let root = job.metadata.workspace_root.as_std_path();
    let mut texts = bundle.files.iter().filter_map(|file| fs::read_to_string(root.join(file)).ok());
    if !has_any(&bundle.source, ["target_arch", "target_feature"]) {
        (View::Native, Vec::from_iter(bundle.source.contains("cfg").then_some(View::Portable)))
    } else if texts.any(|text| has_any(&text, ["\"wasm64\"", "\"wasm\""])) {
        // Code for WebAssembly is compiled in every view, and must not run beside its native twin.
        (View::System, vec![View::Portable])
    } else {
        (View::Native, vec![View::System, View::Portable])
    }
}

/// Refuses a program whose own code has a statement that `view` leaves out with no alternative.
fn check_nothing_is_lost(job: &Job, view: View) -> Result<()> {
    let bundle: &Bundle = match &job.bundle {
        Some((bundle, _)) => bundle,
        None => &shaken::bundle(job, &shaken::External::all(job.metadata))
            .map_err(|error| Reason::Unchecked(Box::new(error)))?,
    };
    // A published crate is written to work on every target.
    let published = job.metadata.packages.iter().filter(|package| package.source.is_some());
    let folders: Vec<_> = published.filter_map(|package| package.manifest_path.parent()).collect();
    let mut lost = differences::lost_statements(bundle, view);
    match lost.find(|origin| !folders.iter().any(|folder| origin.file.starts_with(folder))) {
        Some(origin) => Err(Reason::LostStatement { place: place(job, &origin) }),
        None => Ok(()),
    }
}

/// `file:line`, with the file's path from the workspace's root if it is inside.
fn place(job: &Job, Origin { file, line, .. }: &Origin) -> String {
    let file = file.strip_prefix(&job.metadata.workspace_root).unwrap_or(file);
    format!("{}:{line}", file.display())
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
