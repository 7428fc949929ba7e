//! Compiles a file that uses its judge's crates: with Cargo, against the judge's exact versions.

use super::request::{Request, Submission};
use crate::{Advice, Error, Result};
use anyhow::anyhow;
use judge_cargo::{BuildFolder, Cargo, Compilation, Package, TargetKind, Toolchain};
use std::fmt::Display;
use std::fs;
use std::path::Path;

const NAME: &str = "submission";

/// Leaves the program at `binary`, or else returns rustc's errors. The package is kept in the
/// user's cache, so that each crate is compiled once for all problems.
pub(super) fn compile(
    request: &Request,
    submission: &Submission,
    toolchain: &Toolchain,
    binary: &Path,
) -> Result<Option<String>> {
    let Submission { edition, source, external_crates, .. } = submission;
    let folder = BuildFolder::shared(toolchain, NAME, &request.problem.builds_dir().join(NAME))?;
    let mut package =
        Package::with_source(NAME, edition, TargetKind::Binary, "submission.rs", source);
    package.dependencies = external_crates.clone();
    loop {
        let compilation = build(request, &package, toolchain, &folder)?;
        if let Some(program) = compilation.executable(NAME) {
            return Ok(fs::copy(program, binary).map(|_| None)?);
        }
        // The judge has all of its crates, also one that only a macro's output names.
        let (unresolved, listed) = (compilation.unresolved_names(), package.dependencies.len());
        for provided in
            request.compiler().crates.iter().filter(|it| unresolved.contains(&*it.library_name()))
        {
            package.dependencies.entry(provided.library_name()).or_insert(provided.as_dependency());
        }
        if package.dependencies.len() == listed {
            return Ok(Some(compilation.diagnostics()));
        }
    }
}

/// Fails unless Cargo gets as far as to run rustc.
fn build(
    request: &Request,
    package: &Package,
    toolchain: &Toolchain,
    folder: &BuildFolder,
) -> Result<Compilation> {
    let problem = request.problem;
    let no_crates = |cause: &dyn Display| {
        let judge = &request.judge().name;
        let cause =
            anyhow!("cannot get the versions of the crates that {judge} has\n{cause}\nGo online");
        Error::avoidable(cause, Advice::SkipTheCheck)
    };
    let scratch = folder.scratch(&package.dependencies);
    let manifest =
        scratch.write_for(toolchain, package, &problem.folder).map_err(|it| no_crates(&it))?;
    let flags = request.rustc_flags(toolchain).into_iter();
    let cargo = Cargo::new(&manifest)
        .with_toolchain(toolchain)
        .offline_as_in(&problem.folder)
        .with_rustflags(&[])
        .in_plain_release()
        .sealed()
        .env("RUSTC_BOOTSTRAP", request.bootstrap_value())
        .args(["--target", toolchain.host()])
        .with_own_flags(flags.chain(problem.stack_flag(request.language)));
    let has_run_rustc = |it: &Compilation| it.succeeded || it.failed_package().is_some();
    let mut compilation = folder.compile(&cargo, "rustc")?;
    // The versions that were on this machine may be too new for the judge's compiler.
    if !has_run_rustc(&compilation) && scratch.lock_anew(&problem.folder).is_ok() {
        compilation = folder.compile(&cargo, "rustc")?;
    }
    if has_run_rustc(&compilation) { Ok(compilation) } else { Err(no_crates(&compilation.stderr)) }
}
