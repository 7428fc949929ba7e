//! Finds a Cargo workspace's problems. There is no list of them to maintain.

use crate::judges::Judges;
use crate::problem::Problem;
use crate::suggest::{UsageError, unknown};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package, Target};
use std::path::{Path, PathBuf};

pub struct Workspace {
    root: PathBuf,
    target_dir: PathBuf,
    pub(crate) packages: Vec<Package>,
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
            Err(cargo_metadata::Error::CargoMetadata { stderr }) => {
                return Self::without_members(&here).with_context(|| {
                    format!(
                        "Cargo cannot read the workspace; fix that, or name another with \
                         --manifest-path\n{}",
                        stderr.trim_end()
                    )
                })?;
            }
            other => other.context("cannot run Cargo; install Rust from https://rustup.rs")?,
        };
        Ok(Self {
            judges: Judges::with_overrides(&metadata.workspace_metadata["judge"])?,
            root: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
            packages: metadata.packages,
            here: here.canonicalize()?,
        })
    }

    /// Cargo refuses `members = ["crates/*"]` while that folder is empty or absent.
    fn without_members(here: &Path) -> Option<Result<Self>> {
        let here = here.canonicalize().ok()?;
        let root = here.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?.to_owned();
        let manifest = std::fs::read_to_string(root.join("Cargo.toml")).ok()?;
        let manifest: serde_json::Value = toml::from_str(&manifest).ok()?;
        let matches_nothing = |member: &serde_json::Value| {
            let folder = member.as_str().and_then(|pattern| pattern.strip_suffix("/*"));
            folder.is_some_and(|folder| {
                root.join(folder).read_dir().into_iter().flatten().count() == 0
            })
        };
        let members = manifest["workspace"]["members"].as_array()?;
        let is_empty = !members.is_empty() && members.iter().all(matches_nothing);
        (is_empty && manifest["package"].is_null()).then(|| {
            Ok(Self {
                judges: Judges::with_overrides(&manifest["workspace"]["metadata"]["judge"])?,
                target_dir: root.join("target"),
                root,
                packages: Vec::new(),
                here,
            })
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    pub fn data_dir(&self) -> PathBuf {
        self.root().join("judge-data")
    }

    pub fn has_package(&self, name: &str) -> bool {
        self.packages.iter().any(|package| package.name == name)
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
        Problem::new(
            name,
            package,
            binary,
            [&self.root, &self.data_dir(), &self.target_dir],
            &self.judges,
        )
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

    /// The name of the problem that is `wanted`, or else of the one that the user stands in.
    pub fn select_one(&self, wanted: Option<&str>) -> Result<String> {
        match wanted {
            Some(name) => Ok(name.into()),
            None => <[_; 1]>::try_from(self.select(&[])?).map(|[name]| name).map_err(|_| {
                UsageError("name a problem, or run this in its crate or data folder".into()).into()
            }),
        }
    }

    pub fn has_problem(&self, name: &str) -> bool {
        self.entries().iter().any(|entry| entry.name == name)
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
        for package in &self.packages {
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
