//! What Cargo knows about the packages in a build.

use cargo_metadata::{DependencyKind, Metadata, NodeDep, Package, PackageId};
use itertools::Itertools;
use judge_bundle::notices::{self, Credit};
use std::collections::BTreeSet;
use std::path::PathBuf;

const STD_NOTICE: &str = "Rust standard library, licence: MIT OR Apache-2.0. Copyright (c) The Rust Project Contributors";

/// The folders that hold the chosen packages' own, each with the name that it has in a module.
pub(super) fn parent_folders(
    metadata: &Metadata,
    is_chosen: impl Fn(&Package) -> bool,
) -> Vec<(PathBuf, &'static str)> {
    let chosen = metadata.packages.iter().filter(|package| is_chosen(package));
    let folders: BTreeSet<_> =
        chosen.filter_map(|it| it.manifest_path.parent()?.parent()).collect();
    folders.into_iter().map(|folder| (folder.into(), "crates")).collect()
}

/// The notices of std and of these packages.
pub(super) fn notices<'a>(packages: impl Iterator<Item = &'a Package>) -> String {
    let credits = packages.filter_map(Credit::of).collect_vec();
    format!("{STD_NOTICE}\n{}", notices::together(&credits))
}

/// The packages that have `package` as a dependency, other than of a build script.
pub(super) fn users<'a>(
    metadata: &'a Metadata,
    package: &PackageId,
) -> impl Iterator<Item = &'a PackageId> {
    let is_it = move |edge: &NodeDep| {
        edge.pkg == *package && edge.dep_kinds.iter().any(|it| it.kind != DependencyKind::Build)
    };
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    nodes.filter(move |node| node.deps.iter().any(is_it)).map(|node| &node.id)
}

/// `packages`, and all that depend on one of them, however indirectly.
pub(super) fn with_users<'a>(
    metadata: &'a Metadata,
    mut packages: Vec<&'a PackageId>,
) -> BTreeSet<&'a PackageId> {
    let mut found = BTreeSet::new();
    while let Some(package) = packages.pop() {
        if found.insert(package) {
            packages.extend(users(metadata, package));
        }
    }
    found
}

/// The names of the packages that bring in `package`, from the nearest to a workspace member's own
/// dependency.
pub(super) fn brought_in_by(metadata: &Metadata, package: &PackageId) -> Vec<String> {
    let user_of = |used: &&PackageId| {
        let is_direct = users(metadata, used).any(|it| metadata.workspace_members.contains(it));
        users(metadata, used).next().filter(|_| !is_direct)
    };
    let chain = std::iter::successors(Some(package), user_of).skip(1);
    chain.map(|id| metadata[id].name.to_string()).collect()
}
