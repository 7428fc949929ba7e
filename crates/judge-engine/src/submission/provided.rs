//! Compiles a file that uses its judge's crates: with Cargo, against the judge's exact versions.

use super::request::{Request, Submission};
use crate::{Advice, Error, Result};
use anyhow::anyhow;
use judge_cargo::{BuildFolder, Cargo, Package, TargetKind, Toolchain};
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
    let problem = request.problem;
    let folder = BuildFolder::shared(toolchain, NAME, &problem.builds_dir().join(NAME))?;
    let mut package =
        Package::with_source(NAME, edition, TargetKind::Binary, "submission.rs", source);
    package.dependencies = external_crates.clone();
    let no_crates = |cause: &dyn Display| {
        let judge = &request.judge().name;
        let cause =
            anyhow!("{cause}\ncannot build the versions of the crates that {judge} has; go online");
        Error::avoidable(cause, Advice::SkipTheCheck)
    };
    let scratch = folder.scratch(external_crates);
    let manifest =
        scratch.write_for(toolchain, &package, &problem.folder).map_err(|it| no_crates(&it))?;
    let cfg = request.compiler().cfg.iter().map(|name| format!("--cfg={name}"));
    let cargo = Cargo::new(&manifest)
        .with_toolchain(toolchain)
        .with_rustflags(&[])
        .in_plain_release()
        .sealed()
        .env("RUSTC_BOOTSTRAP", request.bootstrap_value())
        .args(["--target", toolchain.host()])
        .with_own_flags(cfg.chain(problem.stack_flag(request.language)));
    let mut compilation = folder.compile(&cargo, "rustc")?;
    // The versions that were on this machine may be too new for the judge's compiler.
    if !compilation.succeeded
        && compilation.failed_package().is_none()
        && scratch.lock_anew(&problem.folder).is_ok()
    {
        compilation = folder.compile(&cargo, "rustc")?;
    }
    match compilation.executable(NAME) {
        Some(program) => Ok(fs::copy(program, binary).map(|_| None)?),
        None if compilation.failed_package().is_some() => Ok(Some(compilation.diagnostics())),
        None => Err(no_crates(&compilation.stderr)),
    }
}
