//! Runs Cargo with a chosen compiler, and reads what it reports.

use crate::error::{Reason, Result, failed_to};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message, PackageId};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};

/// These come after Cargo's own, so they also win over a profile's settings for one package.
pub(super) const RELEASE_FLAGS: [&str; 5] = [
    // `s` saves under a tenth of the size but inlines too little; `3` is larger and no faster.
    "-Copt-level=2",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=no",
    "-Coverflow-checks=no",
    "-Cstrip=debuginfo",
];

pub(super) type Compiled = std::result::Result<Vec<Artifact>, Failure>;

/// A failed build.
pub(super) struct Failure {
    /// The first package that rustc rejected.
    pub(super) package: Option<PackageId>,
    pub(super) diagnostics: String,
}

pub(super) fn command(
    cargo: &Path,
    rustc: &Path,
    subcommand: &str,
    manifest: &Path,
) -> Result<Command> {
    let manifest = absolute(manifest)?;
    let mut command = Command::new(program(cargo)?);
    command.args([subcommand, "--quiet", "--color=never", "--manifest-path"]).arg(&manifest);
    command.env("RUSTC", program(rustc)?);
    // Cargo looks for its configuration, such as vendored sources, from where it stands.
    if let Some(package) = manifest.parent().filter(|folder| folder.is_dir()) {
        command.current_dir(package);
    }
    Ok(command)
}

/// The standard output of a command that must succeed.
pub(super) fn ask(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    if !output.status.success() {
        return Err(Reason::Cargo(String::from_utf8_lossy(&output.stderr).trim_end().into()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Runs a `build` or a `check` of the release profile, whose own settings `flags` override.
pub(super) fn compile(
    command: &mut Command,
    target_dir: &Path,
    flags: &[String],
) -> Result<Compiled> {
    let target_dir = absolute(target_dir)?;
    command.args(["--release", "--message-format=json", "--target-dir"]).arg(&target_dir);
    command.env("CARGO_BUILD_BUILD_DIR", &target_dir);
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.env("CARGO_PROFILE_RELEASE_PANIC", "abort").env("CARGO_PROFILE_RELEASE_DEBUG", "false");
    let output = run(command.env("CARGO_INCREMENTAL", "0"))?;
    let mut artifacts = Vec::new();
    let mut failure = Failure { package: None, diagnostics: String::new() };
    for message in Message::parse_stream(&output.stdout[..]).flatten() {
        match message {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                failure.package.get_or_insert(said.package_id);
                failure.diagnostics.extend(said.message.rendered);
            }
            _ => {}
        }
    }
    failure.diagnostics += String::from_utf8_lossy(&output.stderr).trim_end();
    Ok(if output.status.success() { Ok(artifacts) } else { Err(failure) })
}

/// Whether it was built for `target`, unlike a build script or a procedural macro.
pub(super) fn is_for(target: &str, artifact: &Artifact) -> bool {
    artifact.filenames.iter().any(|file| file.iter().any(|folder| folder == target))
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(failed_to("find", path))
}

fn run(command: &mut Command) -> Result<Output> {
    command.output().map_err(failed_to("run", command.get_program().as_ref()))
}

/// Makes a program's path good from any folder. A bare name is left for `PATH` to find.
fn program(path: &Path) -> Result<PathBuf> {
    if path.components().count() == 1 { Ok(path.into()) } else { absolute(path) }
}
