//! The release profile that both std and programs are built with.

use crate::error::{Reason, Result, failed_to};
use cargo_metadata::Artifact;
use judge_cargo::Compilation;
use std::path::{self, Path, PathBuf};
use std::process::Command;

/// These come after Cargo's own, so they also win over a profile's settings for one package.
pub(super) const RELEASE_FLAGS: [&str; 5] = [
    // `s` saves under a tenth of the size but inlines too little; `3` is larger and no faster.
    "-Copt-level=2",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=no",
    "-Coverflow-checks=no",
    "-Cstrip=debuginfo",
];

/// Runs a command of `judge_cargo`, and names the program if it cannot be started.
pub(super) fn run<T>(
    command: &mut Command,
    runner: impl FnOnce(&mut Command) -> std::result::Result<T, judge_cargo::Error>,
) -> Result<T> {
    runner(command).map_err(|error| match error {
        judge_cargo::Error::CannotRun(error) => {
            failed_to("run", command.get_program().as_ref())(error)
        }
        other => Reason::Cargo(other.to_string()),
    })
}

/// Compiles in the release profile, whose own settings `flags` override.
pub(super) fn compile(
    command: &mut Command,
    target_dir: &Path,
    flags: &[String],
) -> Result<Compilation> {
    command.args(["--release", "--message-format=json"]);
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CARGO_INCREMENTAL", "0");
    command.env("CARGO_PROFILE_RELEASE_PANIC", "abort").env("CARGO_PROFILE_RELEASE_DEBUG", "false");
    run(command, |command| judge_cargo::compile(command, target_dir))
}

/// Whether it was built for `target`, unlike a build script or a procedural macro.
pub(super) fn is_for(target: &str, artifact: &Artifact) -> bool {
    artifact.filenames.iter().any(|file| file.iter().any(|folder| folder == target))
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(failed_to("find", path))
}
