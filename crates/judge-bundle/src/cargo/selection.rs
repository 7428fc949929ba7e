//! The binary that is being bundled, in Cargo's terms.

use std::path::PathBuf;
use std::process::Command;

use judge_cargo::Cargo;

/// The platform whose `[target.'cfg(..)'.dependencies]` apply, whatever the user's own is.
pub(super) const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

#[derive(Default)]
pub(super) struct Selection {
    pub(super) manifest_path: PathBuf,
    pub(super) package: String,
    pub(super) binary: String,
    pub(super) features: Vec<String>,
    pub(super) no_default_features: bool,
}

impl Selection {
    /// `cargo SUBCOMMAND` for the binary's package and features.
    pub(super) fn command(&self, subcommand: &str) -> Command {
        let cargo = Cargo::new(&self.manifest_path);
        let mut command =
            cargo.with_features(&self.features, self.no_default_features).command(subcommand);
        command.args(["--package", &self.package]);
        command
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.manifest_path.with_file_name("")
    }
}
