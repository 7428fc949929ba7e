//! Compiles a file that uses its judge's crates: with Cargo, against the judge's exact versions.

use super::order::{ExternalCrate, Order, Submission};
use anyhow::{Context, Result, ensure};
use judge_toolchain::{Toolchain, cache_folder};
use judge_workspace::cargo;
use serde_json::{Map, json};
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

/// Leaves the program at `binary` if Cargo succeeds. The package is kept in the user's cache, so
/// that each crate is compiled once for all problems.
pub(super) fn compile(
    order: &Order,
    submission: &Submission,
    toolchain: &Toolchain,
    binary: &Path,
) -> Result<Output> {
    let package = cache_folder("provided-crates")?.join(toolchain.version());
    let _turn =
        cargo::lock(&package).with_context(|| format!("cannot write {}", package.display()))?;
    fs::write(package.join("Cargo.toml"), manifest(submission, toolchain)?)?;
    fs::write(package.join("submission.rs"), &submission.source)?;
    let cargo = || {
        let mut command = Command::new(toolchain.cargo());
        command.env("RUSTC", toolchain.rustc()).env("CARGO_ENCODED_RUSTFLAGS", "");
        command.current_dir(&package).arg("--quiet");
        command
    };
    // Apart, so that a missing network is not blamed on the file.
    let fetched = cargo().arg("fetch").output().context("cannot run Cargo")?;
    ensure!(
        fetched.status.success(),
        "cannot get the versions of the crates that {} has; go online, or skip the check with --no-verify\n{}",
        order.judge().name,
        String::from_utf8_lossy(&fetched.stderr).trim_end()
    );
    let mut command = cargo();
    command.args(["rustc", "--release", "--target-dir=target", "--"]);
    command.args(order.compiler().cfg.iter().map(|name| format!("--cfg={name}")));
    let output = command.output().context("cannot run Cargo")?;
    if output.status.success() {
        fs::copy(
            package.join(format!("target/release/submission{}", env::consts::EXE_SUFFIX)),
            binary,
        )?;
    }
    Ok(output)
}

fn manifest(submission: &Submission, toolchain: &Toolchain) -> Result<String> {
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
