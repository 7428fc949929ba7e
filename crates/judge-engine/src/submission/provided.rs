//! Compiles a file that uses its judge's crates: with Cargo, against the judge's exact versions.

use super::request::{ExternalCrate, Request, Submission};
use crate::{Advice, Error, Result};
use anyhow::{Context, anyhow};
use judge_cargo::Cargo;
use judge_cargo::{Toolchain, cache_folder};
use judge_problem::ProvidedCrate;
use serde_json::{Map, json};
use std::path::Path;
use std::process::Output;
use std::{env, fs};

/// Leaves the program at `binary` if Cargo succeeds. The package is kept in the user's cache, so
/// that each crate is compiled once for all problems.
pub(super) fn compile(
    request: &Request,
    submission: &Submission,
    toolchain: &Toolchain,
    binary: &Path,
) -> Result<Output> {
    let package = cache_folder("provided-crates")?.join(toolchain.version());
    let _lock = judge_build::lock(&package)
        .with_context(|| format!("cannot write {}", package.display()))?;
    fs::write(package.join("Cargo.toml"), manifest(submission, toolchain)?)?;
    fs::write(package.join("submission.rs"), &submission.source)?;
    let cargo = Cargo::new(&package.join("Cargo.toml"))
        .with_toolchain(&toolchain.cargo(), &toolchain.rustc());
    // Apart, so that a missing network is not blamed on the file.
    judge_cargo::output(&mut cargo.command("fetch")).map_err(|error| {
        let judge = &request.judge().name;
        let cause =
            anyhow!("{error}\ncannot get the versions of the crates that {judge} has; go online");
        Error::avoidable(cause, Advice::SkipTheCheck)
    })?;
    let mut command = cargo.command("rustc");
    command.env("CARGO_ENCODED_RUSTFLAGS", "").args(["--release", "--target-dir=target", "--"]);
    command.args(request.compiler().cfg.iter().map(|name| format!("--cfg={name}")));
    command.args(judge_build::stack_flag(request.problem, request.language));
    let output = command.output().context("cannot run Cargo")?;
    if output.status.success() {
        fs::copy(
            package.join(format!("target/release/submission{}", env::consts::EXE_SUFFIX)),
            binary,
        )?;
    }
    Ok(output)
}

/// An empty program with those of the judge's crates that the problem lists.
pub(super) fn submission_with_all_listed(request: &Request) -> Submission {
    let listed = &request.problem.sources.dependencies;
    let crates = request.compiler().crates.iter().filter(|it| listed.contains(&it.name));
    let external = |it: &ProvidedCrate| ExternalCrate {
        name: it.library_name(),
        package: it.name.clone(),
        version: it.version.clone(),
        features: it.features.clone(),
    };
    Submission {
        source: "fn main() {}".into(),
        edition: request.judge().edition_to_write_in().to_string(),
        external_crates: crates.map(external).collect(),
        ..Submission::default()
    }
}

fn manifest(submission: &Submission, toolchain: &Toolchain) -> anyhow::Result<String> {
    let dependency = |ExternalCrate { name, package, version, features }: &ExternalCrate| {
        let table =
            json!({"package": package, "version": format!("={version}"), "features": features});
        (name.clone(), table)
    };
    Ok(toml::to_string(&json!({
        "package": {
            "name": "submission",
            "edition": submission.edition,
            // With this resolver, the crates' own dependencies suit the compiler too.
            "rust-version": toolchain.version().split('-').next(),
            "resolver": "3",
        },
        "bin": [{"name": "submission", "path": "submission.rs"}],
        "dependencies": submission.external_crates.iter().map(dependency).collect::<Map<_, _>>(),
        "workspace": {},
    }))?)
}
