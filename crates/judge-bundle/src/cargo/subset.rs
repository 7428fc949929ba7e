//! Some of a solution's dependencies, as a package that Cargo can build without the rest.
//!
//! Cargo builds all that a package lists, used or not, and a contest's manifest lists dozens of
//! crates. A subset has just the ones that the bundler needs, at the same versions and with the
//! same features.

use std::collections::{BTreeSet, HashMap};

use cargo_metadata::{Metadata, PackageId};
use judge_cargo::{Dependency, Package, TargetKind};

use super::tree::Node;

/// The packages that a subset can name. The solution's own is not among them.
#[derive(Default)]
pub(super) struct Subsets(HashMap<PackageId, Listed>);

struct Listed {
    entry: Dependency,
    is_downloaded: bool,
    dependencies: Vec<PackageId>,
}

impl Subsets {
    pub(super) fn new(nodes: &[Node], metadata: &Metadata) -> Self {
        let listed = |node: &Node| {
            let package = &metadata[node.id];
            let (name, version) = (&package.name, package.version.to_string());
            let entry = match &package.source {
                Some(source) => Dependency::from_source(name, &version, &source.repr)?,
                None => Dependency::at(name, package.manifest_path.parent()?.as_ref()),
            };
            let listed = Listed {
                entry: entry.with_features(&node.features, false),
                is_downloaded: package.source.is_some(),
                dependencies: node.dependencies.iter().map(|edge| edge.1.clone()).collect(),
            };
            Some((node.id.clone(), listed))
        };
        Self(nodes[1..].iter().filter_map(listed).collect())
    }

    /// `wanted` and all that they depend on. None if a subset cannot name one of them.
    pub(super) fn closure(&self, wanted: &[&PackageId]) -> Option<BTreeSet<PackageId>> {
        let (mut found, mut pending) = (BTreeSet::new(), wanted.to_vec());
        while let Some(id) = pending.pop() {
            if found.insert(id.clone()) {
                pending.extend(&self.0.get(id)?.dependencies);
            }
        }
        Some(found)
    }

    pub(super) fn is_all_downloaded(&self, subset: &BTreeSet<PackageId>) -> bool {
        subset.iter().all(|id| self.0[id].is_downloaded)
    }

    /// The package for a [`Self::closure`].
    ///
    /// Indirect dependencies are listed too, since a crate that is left out may be the one that
    /// turned on their features.
    pub(super) fn package(&self, subset: &BTreeSet<PackageId>) -> Package {
        let mut package = Package::with_source("subset", "2021", TargetKind::Library, "lib.rs", "");
        let entries = subset.iter().map(|id| self.0[id].entry.clone());
        package.dependencies = (0..).map(|number| format!("d{number}")).zip(entries).collect();
        package
    }
}
