//! A Cargo workspace, as Cargo describes it.

mod entries;
mod graph;
mod problem;

pub(super) use self::entries::Entry;

use self::entries::Slot;
use self::graph::Graph;
use super::files::{Cache, Files, folder_of, nearest_file};
use crate::Judges;
use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use judge_cargo::Cargo;
use serde_json::Value;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub const FUNCTION_STYLE_ADVICE: &str = "If the judge calls your functions, this is a function-style \
    problem: write them as plain `pub fn`s in src/lib.rs, and under [package.metadata.judge] set \
    `judge = \"programmers\"`, or name the judge's file as `grader = \"main.cpp\"`";

pub struct Workspace {
    root: PathBuf,
    target_dir: PathBuf,
    packages: Vec<Package>,
    graph: Graph,
    /// The judges that hold at its root.
    pub judges: Judges,
    /// `[workspace.metadata.judge]`, or null.
    judge_tables: Value,
    files: Rc<Files>,
    /// The real folders of the crates that new problems are copied from.
    templates: Vec<PathBuf>,
    /// The targets that can be judged, in the order of their names.
    slots: Vec<Slot>,
    /// The real path of every target's root, with its place in `slots` if it has one.
    crate_roots: OnceCell<HashMap<PathBuf, Option<usize>>>,
    /// By manifest, the judge that a package's problems agree on.
    common_judges: Cache<Option<String>>,
}

impl Workspace {
    /// The manifest that Cargo would use in `folder`.
    pub(super) fn manifest_around(folder: &Path) -> Option<PathBuf> {
        nearest_file(folder, "Cargo.toml")
    }

    pub fn load(manifest_path: &Path) -> Result<Self> {
        Self::load_with(manifest_path, Rc::default())
    }

    pub(super) fn load_with(manifest_path: &Path, files: Rc<Files>) -> Result<Self> {
        let (root, target_dir, packages, metadata): (PathBuf, _, _, _) =
            match Cargo::new(manifest_path).args(["--no-deps"]).metadata() {
                Err(judge_cargo::Error::Failed(complaint)) => {
                    let (root, metadata) =
                        without_members(manifest_path, &files).with_context(|| {
                            format!("Cargo cannot read the workspace; fix that first\n{complaint}")
                        })?;
                    (root.clone(), root.join("target"), Vec::new(), metadata)
                }
                other => {
                    let it = other?;
                    (
                        it.workspace_root.into(),
                        it.target_directory.into(),
                        it.packages,
                        it.workspace_metadata,
                    )
                }
            };
        let judge_tables = metadata["judge"].clone();
        let judges = Judges::clone(&*files.judges(&root, Some((&root, &judge_tables)))?);
        let templates = judges.named().chain(judges.get(None));
        let templates =
            templates.filter_map(|it| root.join(it.template.as_ref()?).canonicalize().ok());
        let mut workspace = Self {
            templates: templates.collect(),
            graph: Graph::new(&packages),
            slots: Vec::new(),
            crate_roots: OnceCell::new(),
            common_judges: Cache::default(),
            root,
            target_dir,
            packages,
            judges,
            judge_tables,
            files,
        };
        workspace.slots = workspace.find_slots();
        Ok(workspace)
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
        self.package(name).is_some()
    }

    /// The `description` in the manifest of the package `name`.
    pub fn description_of(&self, name: &str) -> Option<&str> {
        self.package(name)?.description.as_deref()
    }

    pub(super) fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.packages.iter().map(|package| package.manifest_path.as_std_path())
    }

    pub(super) fn judge_tables(&self) -> (&Path, &Value) {
        (&self.root, &self.judge_tables)
    }

    pub(super) fn is_template(&self, folder: &Path) -> bool {
        !self.templates.is_empty()
            && folder.canonicalize().is_ok_and(|it| self.templates.contains(&it))
    }

    /// Advice for a package that has only a library, and so is no problem yet. Without a `name`,
    /// for the first such package.
    pub(super) fn function_style_advice(&self, name: Option<&str>) -> Option<String> {
        let mut packages =
            self.packages.iter().filter(|it| name.is_none_or(|name| it.name == name));
        let package = packages.find(|package| !package.targets.iter().any(Target::is_bin))?;
        Some(format!("{} has only a library. {FUNCTION_STYLE_ADVICE}", package.name))
    }

    fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }
}

/// The root and the `[workspace.metadata]` of a workspace that has no members yet. Cargo refuses
/// `members = ["crates/*"]` while that folder is empty or absent.
fn without_members(manifest_path: &Path, files: &Files) -> Option<(PathBuf, Value)> {
    let root = manifest_path.canonicalize().ok()?.parent()?.to_owned();
    let manifest = files.document(manifest_path).ok()?;
    let matches_nothing = |member: &Value| {
        let folder = member.as_str().and_then(|pattern| pattern.strip_suffix("/*"));
        folder.is_some_and(|folder| root.join(folder).read_dir().into_iter().flatten().count() == 0)
    };
    let members = manifest["workspace"]["members"].as_array()?;
    let is_empty = !members.is_empty() && members.iter().all(matches_nothing);
    (is_empty && manifest["package"].is_null())
        .then(|| (root, manifest["workspace"]["metadata"].clone()))
}

/// For a manifest that Cargo cannot read: the likely root of its workspace, and that root's
/// `[workspace.metadata.judge]`.
pub(super) fn likely_root(manifest_path: &Path, files: &Files) -> (PathBuf, Value) {
    let folder = folder_of(manifest_path);
    let declared = folder.ancestors().find_map(|root| {
        let manifest = files.document(&root.join("Cargo.toml")).ok()?;
        let workspace = manifest.get("workspace")?;
        Some((root.to_owned(), workspace["metadata"]["judge"].clone()))
    });
    declared.unwrap_or_else(|| (folder.into(), Value::Null))
}
