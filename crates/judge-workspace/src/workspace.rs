//! Finds a Cargo workspace's problems. There is no list of them to maintain.

use crate::{Judges, Problem, UsageError, unknown};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use std::path::{Path, PathBuf};

pub struct Workspace {
    metadata: Metadata,
    /// Where the user stands, or the folder of the manifest that they named.
    here: PathBuf,
    pub judges: Judges,
}

/// A binary that can be judged, under its problem name.
struct Entry<'a> {
    name: String,
    package: &'a Package,
    binary: &'a Target,
}

impl Workspace {
    pub fn load(manifest_path: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        let mut here = std::env::current_dir()?;
        if let Some(path) = manifest_path {
            command.manifest_path(path);
            here.push(path);
            here.pop();
        }
        let metadata = match command.no_deps().exec() {
            Err(cargo_metadata::Error::CargoMetadata { stderr }) => bail!(
                "Cargo cannot read the workspace; fix that, or name another with --manifest-path\n{}",
                stderr.trim_end()
            ),
            other => other.context("cannot run Cargo; install Rust from https://rustup.rs")?,
        };
        let judges = Judges::with_overrides(&metadata.workspace_metadata["judge"])?;
        Ok(Self { metadata, here: here.canonicalize()?, judges })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target_dir(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.root().join("judge-data")
    }

    pub fn has_package(&self, name: &str) -> bool {
        self.metadata.packages.iter().any(|package| package.name == name)
    }

    /// The packages with judge metadata or, in a workspace without any, every binary. These are
    /// only names, so that one problem's bad settings do not stop work on the others.
    pub fn names(&self) -> Vec<String> {
        self.listed().into_iter().map(|entry| entry.name).collect()
    }

    /// Any binary of the workspace, with judge metadata or without.
    pub fn problem(&self, name: &str) -> Result<Problem> {
        let entry = self.entries().into_iter().find(|entry| entry.name == name);
        let Entry { name, package, binary } = entry.ok_or_else(|| self.unknown(name))?;
        Problem::new(name, package, binary, &self.data_dir(), &self.judges)
    }

    /// The problems that the user means by `wanted`, where a package stands for all its binaries.
    /// With nothing wanted, the one that the user stands in, or else all.
    pub fn select(&self, wanted: &[String]) -> Result<Vec<String>> {
        if wanted.is_empty() {
            let mut listed = self.listed();
            let nearest = listed.iter().map(|entry| self.nearness(entry)).max().flatten();
            listed.retain(|entry| self.nearness(entry) == nearest);
            ensure!(
                !listed.is_empty(),
                "this workspace has no binary; add a problem with `judge new`"
            );
            return Ok(listed.into_iter().map(|entry| entry.name).collect());
        }
        let entries = self.entries();
        let mut chosen = Vec::new();
        for name in wanted {
            let mut meant: Vec<_> = entries.iter().filter(|entry| entry.name == *name).collect();
            if meant.is_empty() {
                meant.extend(entries.iter().filter(|entry| entry.package.name == name));
            }
            ensure!(!meant.is_empty(), self.unknown(name));
            chosen.extend(meant.into_iter().map(|entry| entry.name.clone()));
        }
        Ok(chosen)
    }

    fn unknown(&self, name: &str) -> UsageError {
        unknown("problem", name, self.names().iter().map(String::as_str))
    }

    /// How deep the problem's crate or data folder lies, if the user stands in it.
    fn nearness(&self, entry: &Entry) -> Option<usize> {
        let folders =
            [entry.package.manifest_path.parent()?.into(), self.data_dir().join(&entry.name)];
        let folders = folders.into_iter().filter_map(|folder: PathBuf| folder.canonicalize().ok());
        let around = folders.filter(|folder| self.here.starts_with(folder));
        around.map(|folder| folder.components().count()).max()
    }

    fn listed(&self) -> Vec<Entry<'_>> {
        let mut entries = self.entries();
        let is_marked = |entry: &Entry| !entry.package.metadata["judge"].is_null();
        if entries.iter().any(is_marked) {
            entries.retain(is_marked);
        }
        entries
    }

    fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        for package in &self.metadata.packages {
            let binaries: Vec<_> =
                package.targets.iter().filter(|target| target.is_bin()).collect();
            for &binary in &binaries {
                let name = if binaries.len() == 1 {
                    package.name.to_string()
                } else if binary.name.starts_with(package.name.as_str()) {
                    binary.name.clone()
                } else {
                    format!("{}-{}", package.name, binary.name)
                };
                entries.push(Entry { name, package, binary });
            }
        }
        entries.sort_by(|a, b| natord::compare(&a.name, &b.name));
        entries
    }
}
