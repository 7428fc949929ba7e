//! A generated package that depends on only a few of a solution's dependencies.
//!
//! Cargo builds all that a package lists, used or not, and a contest's manifest lists dozens of
//! crates. Building this package instead compiles just the ones that the bundler needs, at the same
//! versions and with the same features.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_metadata::{Metadata, Package, PackageId};
use toml::{Table, Value, toml};

use super::cache::{self, Cache};
use super::manifest::Manifest;
use super::tree::Node;

#[derive(Default)]
pub(super) struct Subsets {
    /// The packages that a generated manifest can name. The solution's own is not among them.
    packages: HashMap<PackageId, Listed>,
    /// The workspace's `[patch]` table.
    patches: Table,
    lock_file: PathBuf,
}

struct Listed {
    /// Its line under `[dependencies]`.
    entry: Table,
    dependencies: Vec<PackageId>,
}

impl Subsets {
    pub(super) fn new(nodes: &[Node], metadata: &Metadata, workspace: &Manifest) -> Self {
        if workspace.table(&["replace"]).is_some() {
            return Self::default();
        }
        let listed = |node: &Node| {
            let entry = entry(&metadata[node.id], &node.features)?;
            let dependencies = node.dependencies.iter().map(|edge| edge.1.clone()).collect();
            Some((node.id.clone(), Listed { entry, dependencies }))
        };
        let root = metadata.workspace_root.as_std_path();
        Self {
            packages: nodes[1..].iter().filter_map(listed).collect(),
            patches: patches(workspace, root),
            lock_file: root.join("Cargo.lock"),
        }
    }

    /// `wanted` and all that they depend on. None if a generated manifest cannot name one of them.
    pub(super) fn closure(&self, wanted: &[&PackageId]) -> Option<BTreeSet<PackageId>> {
        let (mut found, mut pending) = (BTreeSet::new(), wanted.to_vec());
        while let Some(id) = pending.pop() {
            if found.insert(id.clone()) {
                pending.extend(&self.packages.get(id)?.dependencies);
            }
        }
        Some(found)
    }

    /// Writes the package for a [`Self::closure`], and returns the path of its manifest.
    ///
    /// Indirect dependencies are listed too, since a crate that is left out may be the one that
    /// turned on their features.
    pub(super) fn write(&self, subset: &BTreeSet<PackageId>, cache: &Cache) -> io::Result<PathBuf> {
        let entries = subset.iter().map(|id| self.packages[id].entry.clone().into());
        let dependencies: Table = (0..).map(|number| format!("d{number}")).zip(entries).collect();
        let patches = self.patches.clone();
        let manifest = toml! {
            dependencies = dependencies
            patch = patches
            package = { name = "judge-bundle-dependencies", edition = "2021" }
            lib = { path = "lib.rs" }
            workspace = { resolver = "2" }
        };
        let (manifest, lock) = (manifest.to_string(), fs::read_to_string(&self.lock_file)?);
        let path = cache.path(&(&manifest, &lock)).join("Cargo.toml");
        if !path.is_file() {
            cache::write(&path.with_file_name("lib.rs"), "")?;
            cache::write(&path.with_file_name("Cargo.lock"), &lock)?;
            cache::write(&path, &manifest)?;
        }
        Ok(path)
    }
}

/// A dependency on exactly this package. None if it comes from a registry other than crates.io.
fn entry(package: &Package, features: &[String]) -> Option<Table> {
    let mut entry = Table::new();
    let mut set = |key: &str, value: Value| entry.insert(key.into(), value);
    set("package", package.name.as_str().into());
    set("default-features", false.into());
    set("features", features.to_vec().into());
    match &package.source {
        None => set("path", package.manifest_path.parent()?.as_str().into()),
        Some(source) if source.is_crates_io() => {
            set("version", format!("={}", package.version).into())
        }
        Some(source) => {
            // `git+URL?branch=NAME#COMMIT`. The lock file holds the commit.
            let (location, _commit) = source.repr.strip_prefix("git+")?.split_once('#')?;
            let (url, reference) = location.split_once('?').unwrap_or((location, ""));
            if let Some((kind, name)) = reference.split_once('=') {
                // An escaped name would mean another branch.
                set(kind, (!name.contains('%')).then_some(name)?.into());
            }
            set("git", url.into())
        }
    };
    Some(entry)
}

/// The `[patch]` table, with paths that hold from any folder.
fn patches(workspace: &Manifest, root: &Path) -> Table {
    let mut patches = workspace.table(&["patch"]).cloned().unwrap_or_default();
    let sources = patches.iter_mut().filter_map(|(_, source)| source.as_table_mut());
    for (_, patch) in sources.flatten() {
        if let Some(Value::String(path)) = patch.get_mut("path") {
            *path = root.join(&path).to_string_lossy().into_owned();
        }
    }
    patches
}
