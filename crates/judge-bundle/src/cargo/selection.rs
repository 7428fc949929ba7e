//! The program that is being bundled, in Cargo's terms.

use std::path::PathBuf;

use judge_cargo::Cargo;

/// The platform whose `[target.'cfg(..)'.dependencies]` apply, whatever the user's own is.
pub(super) const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

#[derive(Default)]
pub(super) struct Selection {
    pub(super) manifest_path: PathBuf,
    pub(super) workspace_root: PathBuf,
    pub(super) package: String,
    pub(super) binary: String,
    pub(super) is_example: bool,
    pub(super) features: Vec<String>,
    pub(super) no_default_features: bool,
    /// The judge's `cfg` options, on which a dependency may depend.
    pub(super) cfg: Vec<String>,
}

impl Selection {
    /// Cargo for the program's package and features.
    pub(super) fn cargo(&self) -> Cargo {
        Cargo::new(&self.manifest_path)
            .with_features(&self.features, self.no_default_features)
            .with_cfg(&self.cfg)
            .args(["--package", &self.package])
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.manifest_path.with_file_name("")
    }
}
