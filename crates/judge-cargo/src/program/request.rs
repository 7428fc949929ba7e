//! A program to build, as a plain description.

use super::flags::Flags;
use super::scan::Scan;
use crate::cargo::Cargo;
use crate::error::Result;
use crate::files::name_for;
use crate::scratch::{Dependency, Package, Scratch, TargetKind};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Request {
    /// The name of its target.
    pub name: String,
    pub main_file: PathBuf,
    pub edition: String,
    pub origin: Origin,
    pub flags: Flags,
    /// The root of its workspace, or a loose file's folder. `file!()` starts there.
    pub root: PathBuf,
    /// A folder for builds that no other root uses.
    pub builds_dir: PathBuf,
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// A file in no package, which may use these crates by these names.
    Loose(BTreeMap<String, Dependency>),
    Package(Member, Target),
}

/// A package in the user's workspace.
#[derive(Clone, Debug)]
pub struct Member {
    pub manifest_path: PathBuf,
    pub name: String,
    /// Its ID in `cargo metadata`.
    pub id: String,
    pub features: Vec<String>,
    pub no_default_features: bool,
    /// Whether it lists a dependency that the target can use.
    pub has_dependencies: bool,
    /// Packages with the same key can share a Cargo command, and get no feature from each other.
    pub batch_key: String,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Target {
    Binary,
    Example,
    /// A static library with this source, which knows the package's library as `solution`.
    Wrapper(String),
}

impl Request {
    /// The user's files that the program is known to be made from, without building it.
    pub fn known_sources(&self) -> BTreeSet<PathBuf> {
        let recorded = fs::read(self.inputs_file()).unwrap_or_default();
        let mut files: BTreeSet<_> = serde_json::from_slice(&recorded).unwrap_or_default();
        files.extend(Scan::of(&self.main_file).files);
        files
    }

    /// Gives a loose file a package in `folder`, for a tool that takes only packages.
    pub fn write_loose_package(&self, folder: &Path) -> Result<()> {
        let Origin::Loose(crates) = &self.origin else { return Ok(()) };
        let mut package =
            Package::new(&self.name, &self.edition, TargetKind::Binary, &self.main_file);
        let names = Scan::of(&self.main_file).path_roots;
        package.dependencies = crates.clone();
        package.dependencies.retain(|name, _| names.contains(name));
        Scratch::at(folder.into()).write_alone(&package).map(drop)
    }

    /// Lists the files that its last build read.
    pub(super) fn inputs_file(&self) -> PathBuf {
        self.builds_dir.join("inputs").join(name_for(&self.main_file))
    }

    pub(super) fn member(&self) -> Option<&Member> {
        match &self.origin {
            Origin::Loose(_) => None,
            Origin::Package(member, _) => Some(member),
        }
    }

    pub(super) fn target(&self) -> &Target {
        match &self.origin {
            Origin::Loose(_) => &Target::Binary,
            Origin::Package(_, target) => target,
        }
    }

    /// The folder whose configuration and toolchain apply.
    pub(super) fn folder(&self) -> &Path {
        self.member().and_then(|member| member.manifest_path.parent()).unwrap_or(&self.root)
    }
}

impl Member {
    /// The user's Cargo, with the package's features.
    pub(super) fn cargo(&self) -> Cargo {
        Cargo::new(&self.manifest_path).with_features(&self.features, self.no_default_features)
    }

    /// A dependency on the package's library.
    pub(super) fn as_dependency(&self) -> Dependency {
        Dependency::at(&self.name, self.manifest_path.parent().unwrap_or(&self.manifest_path))
            .with_features(&self.features, !self.no_default_features)
    }
}
