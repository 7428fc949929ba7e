//! The release profile that both std and programs are built with.

use crate::error::{Result, failed_to};
use cargo_metadata::Artifact;
use judge_cargo::Cargo;
use std::path::{self, Path, PathBuf};

/// These come after Cargo's own, so they also win over a profile's settings for one package.
pub(super) const RELEASE_FLAGS: [&str; 5] = [
    // `s` saves under a tenth of the size but inlines too little; `3` is larger and no faster.
    "-Copt-level=2",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=no",
    "-Coverflow-checks=no",
    "-Cstrip=debuginfo",
];

/// Compiles for `target` in the release profile, whose own settings `flags` override, and without
/// the user's variables.
pub(super) fn release(cargo: Cargo, target: &str, flags: &[String]) -> Cargo {
    let cargo = cargo.sealed().args(["--release", "--target", target]).with_rustflags(flags);
    cargo
        .env("CARGO_PROFILE_RELEASE_PANIC", "abort")
        .env("CARGO_PROFILE_RELEASE_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
}

/// Whether it was built for `target`, unlike a build script or a procedural macro.
pub(super) fn is_for(target: &str, artifact: &Artifact) -> bool {
    artifact.filenames.iter().any(|file| file.iter().any(|folder| folder == target))
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(failed_to("find", path))
}
