//! Hands a request to the translator.

use super::request::{Request, Submission};
use crate::Reporter;
use anyhow::{Result, anyhow};
use judge_cargo::{Toolchain, Wanted, cache_folder};
use judge_cpp::{Build, Library, Options, Settings};
use judge_problem::Language;
use judge_problem::MEGABYTE;
use std::path::Path;

/// Makes the C++ file. What Cargo must build for that goes in `build_dir`.
pub(super) fn generate(request: &Request, build_dir: &Path, shake: bool) -> Result<Submission> {
    let toolchain =
        request.toolchain(Wanted::WithSource(Library::RUST_VERSION)).map_err(|reason| {
            anyhow!("a C++ file needs a Rust of its own, with `rust-src`. {reason}")
        })?;
    Ok(translate(request, build_dir, shake, &toolchain, library(&toolchain, request.reporter)?)?)
}

/// The standard library for C++ files, which is built if the cache lacks it.
pub(crate) fn library(toolchain: &Toolchain, reporter: Reporter) -> Result<Library> {
    let cache = cache_folder("libraries")?;
    let announce = || {
        reporter.note(format_args!(
            "building Rust's standard library for C++ files, which takes about a minute once, in {}",
            cache.display()
        ));
    };
    Ok(Library::prepare(&toolchain.cargo(), &toolchain.rustc(), &cache, announce)?)
}

fn translate(
    request: &Request,
    target_dir: &Path,
    shake: bool,
    toolchain: &Toolchain,
    library: Library,
) -> Result<Submission, judge_cpp::Error> {
    let problem = &request.problem;
    let (cargo, rustc) = (&toolchain.cargo(), &toolchain.rustc());
    let (manifest_path, binary) = (&*problem.sources.manifest_path, &*problem.sources.binary);
    let mut settings = Settings::default();
    settings.library = Some(library);
    settings.shake = shake;
    settings.is_wrapper = problem.sources.entry_point == judge_problem::EntryPoint::Functions;
    settings.example = problem.sources.entry_point == judge_problem::EntryPoint::Example;
    settings.features = problem.sources.features.clone();
    settings.no_default_features = problem.sources.no_default_features;
    // The same code as `judge test` runs.
    settings.cfg = request.judge().compiler(Language::Rust).cfg.clone();
    let built =
        judge_cpp::build(&Build { cargo, rustc, manifest_path, binary, target_dir }, &settings)?;

    let mut options = Options::default();
    options.title = problem.file_stem.clone();
    options.notices = built.notices.clone();
    options.refused_words = request.compiler().refused_words.clone();
    options.optimize_pragma = request.compiler().optimize_pragma;
    options.stack_bytes = Some(problem.cpp_stack_mb().saturating_mul(MEGABYTE));
    // A stack that is only thought to match the memory limit is not relied on.
    let known_mb = problem.settings.stack_limit_mb.map(u64::from).or(problem.judge.stack_limit_mb);
    options.judge_stack_bytes = known_mb.map(|mb| mb.saturating_mul(MEGABYTE));
    options.refuses_printing = request.compiler().refuses_printing_functions;
    let source = match problem.sources.entry_point == judge_problem::EntryPoint::Functions {
        true => judge_cpp::translate_library(&built.wasm, &options)?,
        false => judge_cpp::translate(&built.wasm, &options)?,
    };
    let parts = match request.exceeded_limit(&source) {
        Some(_) => judge_cpp::sizes(&built)?,
        None => Vec::new(),
    };
    Ok(Submission {
        source,
        warnings: built.warnings,
        parts,
        read_files: built.bundled_files,
        ..Submission::default()
    })
}
