//! Runs Cargo and reads what it reports. Every tool starts Cargo through this crate.
//! Internal: its interface may change in any release.

mod toolchain;

pub use toolchain::{Toolchain, cache_folder};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, Metadata, MetadataCommand, PackageId};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};
use std::{env, io};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run Cargo ({0}); install Rust from https://rustup.rs")]
    CannotRun(io::Error),
    /// Cargo ran and failed, with these words.
    #[error("{0}")]
    Failed(String),
}

/// A Cargo, and the package or workspace that it is to work on.
#[derive(Clone, Debug, Default)]
pub struct Cargo {
    manifest_path: PathBuf,
    /// The paths of `cargo` and `rustc`.
    toolchain: Option<[PathBuf; 2]>,
    feature_flags: Vec<String>,
}

impl Cargo {
    /// The Cargo that the user would run on this manifest.
    pub fn new(manifest_path: &Path) -> Self {
        Self { manifest_path: absolute(manifest_path), ..Self::default() }
    }

    /// Uses these programs instead. A bare name is left for `PATH` to find.
    pub fn with_toolchain(self, cargo: &Path, rustc: &Path) -> Self {
        let locate =
            |path: &Path| if path.components().count() == 1 { path.into() } else { absolute(path) };
        Self { toolchain: Some([cargo, rustc].map(locate)), ..self }
    }

    pub fn with_features(self, features: &[String], no_default_features: bool) -> Self {
        let flags = features.iter().map(|name| format!("--features={name}"));
        let flags = flags.chain(no_default_features.then(|| "--no-default-features".into()));
        Self { feature_flags: flags.collect(), ..self }
    }

    /// `cargo SUBCOMMAND`, which prints only warnings and errors.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = self.command_with_progress(subcommand);
        command.args(["--quiet", "--color=never"]);
        command
    }

    /// `cargo SUBCOMMAND` for a terminal, where it shows its progress in colour.
    pub fn command_with_progress(&self, subcommand: &str) -> Command {
        let mut command = match &self.toolchain {
            Some([cargo, rustc]) => {
                let mut command = Command::new(cargo);
                command.env("RUSTC", rustc);
                command
            }
            None => Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into())),
        };
        command.args([subcommand, "--manifest-path"]).arg(&self.manifest_path);
        // Cargo looks for its configuration, such as vendored sources, from its working directory.
        if let Some(folder) = self.manifest_path.parent().filter(|folder| folder.is_dir()) {
            command.current_dir(folder);
        }
        command.args(&self.feature_flags);
        command
    }
}

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String, Error> {
    let output = command.output().map_err(Error::CannotRun)?;
    if !output.status.success() {
        return Err(Error::Failed(stderr(&output)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a `metadata` command.
pub fn metadata(command: &mut Command) -> Result<Metadata, Error> {
    MetadataCommand::parse(output(command.arg("--format-version=1"))?)
        .map_err(|error| Error::Failed(format!("cannot understand `cargo metadata`: {error}")))
}

/// What a `build`, `check` or `rustc` command made, whether or not it succeeded.
#[derive(Debug, Default)]
pub struct Compilation {
    pub succeeded: bool,
    pub artifacts: Vec<Artifact>,
    pub build_scripts: Vec<BuildScript>,
    /// The first package that rustc rejected.
    pub failed_package: Option<PackageId>,
    /// rustc's errors, and then Cargo's own words.
    pub diagnostics: String,
}

/// Runs a `build`, `check` or `rustc` command that has a JSON `--message-format`, and keeps all of
/// its files in `target_dir`.
pub fn compile(command: &mut Command, target_dir: &Path) -> Result<Compilation, Error> {
    let target_dir = absolute(target_dir);
    // A configured `build.build-dir` would otherwise be shared with the user's own builds.
    command.env("CARGO_TARGET_DIR", &target_dir).env("CARGO_BUILD_BUILD_DIR", &target_dir);
    let output = command.output().map_err(Error::CannotRun)?;
    let mut found = Compilation { succeeded: output.status.success(), ..Compilation::default() };
    for message in Message::parse_stream(&output.stdout[..]).flatten() {
        match message {
            Message::CompilerArtifact(artifact) => found.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => found.build_scripts.push(script),
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                found.failed_package.get_or_insert(said.package_id);
                found.diagnostics.extend(said.message.rendered);
            }
            _ => {}
        }
    }
    found.diagnostics += &stderr(&output);
    Ok(found)
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).trim_end().into()
}

/// Only an empty path has no absolute form, and Cargo reports that one.
fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.into())
}
