//! Runs Cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::model::Error;

/// The platform whose `[target.'cfg(..)'.dependencies]` apply, whatever the user's own is.
pub(super) const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

/// What to tell Cargo so that it means this binary.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub(super) manifest_path: PathBuf,
    pub(super) package: String,
    pub(super) binary: String,
    pub(super) features: Vec<String>,
    pub(super) no_default_features: bool,
}

impl Selection {
    pub(super) fn command(&self, subcommand: &str) -> Command {
        let mut command = cargo(subcommand, &self.manifest_path);
        command.args(["--package", &self.package]);
        command.args(self.features.iter().map(|feature| format!("--features={feature}")));
        command.args(self.no_default_features.then_some("--no-default-features"));
        command
    }
}

pub(super) fn cargo(subcommand: &str, manifest_path: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([subcommand, "--quiet", "--color", "never", "--manifest-path"]).arg(manifest_path);
    // Cargo looks for its configuration from the working directory.
    command.current_dir(manifest_path.with_file_name(""));
    command
}

pub(super) fn run(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(|error| Error::new(format!("cannot run cargo: {error}")))
}

pub(super) fn rejection(output: &Output) -> Error {
    let complaint = String::from_utf8_lossy(&output.stderr);
    Error::new(format!("Cargo rejects the package:\n{}", complaint.trim_end()))
}

pub(super) fn output(command: &mut Command) -> Result<String, Error> {
    let output = run(command)?;
    if !output.status.success() {
        return Err(rejection(&output));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
