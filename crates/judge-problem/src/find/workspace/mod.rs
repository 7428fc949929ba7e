//! A Cargo workspace, and which of its binaries are problems.

mod graph;
mod problem;

use self::graph::Graph;
use crate::{Judges, UsageError, unknown};
use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use judge_cargo::Cargo;
use std::path::{Path, PathBuf};

pub const FUNCTION_STYLE_ADVICE: &str = "If the judge calls your functions, this is a function-style \
    problem: write them as plain `pub fn`s in src/lib.rs, and under [package.metadata.judge] set \
    `judge = \"programmers\"`, or name the judge's file as `grader = \"main.cpp\"`";

pub struct Workspace {
    root: PathBuf,
    target_dir: PathBuf,
    packages: Vec<Package>,
    graph: Graph,
    pub judges: Judges,
}

/// A binary that can be judged, under its problem name. Its settings are not read yet, so that one
/// problem's bad settings do not stop work on the others.
pub struct Entry<'a> {
    pub name: String,
    pub package: &'a Package,
    pub binary: &'a Target,
}

impl<'a> Entry<'a> {
    /// The package's folder.
    pub fn folder(&self) -> &'a Path {
        self.package.manifest_path.as_std_path().parent().unwrap_or(Path::new(""))
    }

    pub(super) fn is_only_binary(&self) -> bool {
        let binaries = self.package.targets.iter().filter(|target| target.is_bin());
        !self.binary.is_bin() || binaries.count() == 1
    }

    fn has_settings(&self) -> bool {
        !self.package.metadata["judge"].is_null()
    }
}

impl Workspace {
    /// The manifest that Cargo would use in `folder`.
    pub fn manifest_around(folder: &Path) -> Option<PathBuf> {
        folder.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())
    }

    pub fn load(manifest_path: &Path) -> Result<Self> {
        let metadata = match Cargo::new(manifest_path).args(["--no-deps"]).metadata() {
            Err(judge_cargo::Error::Failed(complaint)) => {
                return Self::without_members(manifest_path).with_context(|| {
                    format!("Cargo cannot read the workspace; fix that first\n{complaint}")
                })?;
            }
            other => other?,
        };
        Ok(Self {
            judges: Judges::with_overrides(&metadata.workspace_metadata["judge"])?,
            root: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
            graph: Graph::new(&metadata.packages),
            packages: metadata.packages,
        })
    }

    /// Cargo refuses `members = ["crates/*"]` while that folder is empty or absent.
    fn without_members(manifest_path: &Path) -> Option<Result<Self>> {
        let root = manifest_path.canonicalize().ok()?.parent()?.to_owned();
        let manifest = std::fs::read_to_string(manifest_path).ok()?;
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
                graph: Graph::new(&[]),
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

    /// Whether the file is the root of any target, such as a library, a test or a build script.
    pub fn has_crate_root(&self, file: &Path) -> bool {
        self.packages.iter().flat_map(|package| &package.targets).any(|it| it.src_path == file)
    }

    pub fn has_problem(&self, name: &str) -> bool {
        self.entries().iter().any(|entry| entry.name == name)
    }

    /// The problems: the binaries whose packages have judge settings or, in a workspace without
    /// any, every binary.
    pub fn listed(&self) -> Vec<Entry<'_>> {
        let mut entries = self.entries();
        if !self.lists_every_binary() && entries.iter().any(Entry::has_settings) {
            entries.retain(Entry::has_settings);
        }
        entries
    }

    /// Whether one package with judge settings would take the others off the list.
    pub fn would_hide_problems(&self) -> bool {
        !self.lists_every_binary() && self.listed().iter().any(|entry| !entry.has_settings())
    }

    /// Every binary but a template's.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let judges = self.judges.named().chain(self.judges.get(None));
        let templates =
            judges.filter_map(|judge| self.root.join(judge.template.as_ref()?).canonicalize().ok());
        let templates: Vec<_> = templates.collect();
        let mut entries = Vec::new();
        for package in &self.packages {
            let binaries: Vec<_> = match self.called_library(package) {
                Some(library) => vec![library],
                None => package.targets.iter().filter(|target| target.is_bin()).collect(),
            };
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
        if !templates.is_empty() {
            entries.retain(|entry| {
                !entry.folder().canonicalize().is_ok_and(|it| templates.contains(&it))
            });
        }
        entries.sort_by(|a, b| natord::compare(&a.name, &b.name));
        entries
    }

    /// The library of a function-style problem, which takes the place of a binary.
    fn called_library<'a>(&self, package: &'a Package) -> Option<&'a Target> {
        let settings = package.metadata["judge"].as_object()?;
        let judge = self.judges.get(package.metadata["judge"]["judge"].as_str());
        let is_called = settings.contains_key("grader")
            || judge.is_ok_and(|judge| judge.calls_solution)
            || !package.targets.iter().any(Target::is_bin);
        package.targets.iter().find(|target| is_called && (target.is_lib() || target.is_rlib()))
    }

    /// For a package that has only a library, and so is no problem yet.
    pub fn function_style_advice(&self, name: Option<&str>) -> Option<String> {
        let mut packages =
            self.packages.iter().filter(|it| name.is_none_or(|name| it.name == name));
        let package = packages.find(|package| !package.targets.iter().any(Target::is_bin))?;
        Some(format!("{} has only a library. {FUNCTION_STYLE_ADVICE}", package.name))
    }

    pub fn unknown(&self, name: &str) -> UsageError {
        if let Some(advice) = self.function_style_advice(Some(name)) {
            return UsageError(advice);
        }
        unknown("problem", name, self.listed().iter().map(|entry| &*entry.name))
    }

    fn lists_every_binary(&self) -> bool {
        self.judges.get(None).is_ok_and(|judge| judge.every_binary)
    }
}
