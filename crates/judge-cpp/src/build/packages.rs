//! What Cargo knows about the packages in a build.

use cargo_metadata::{DependencyKind, Metadata, PackageId};
use itertools::Itertools;
use judge_notices::Credit;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const STD_NOTICE: &str = "Rust standard library, licence: MIT OR Apache-2.0. Copyright (c) The Rust Project Contributors";

/// The folders that source paths can start with, and what to call each. The last match counts.
pub(super) fn local_folders(
    metadata: &Metadata,
    target_dir: &Path,
) -> Vec<(PathBuf, &'static str)> {
    let shelves: BTreeSet<_> = (metadata.packages.iter())
        .filter(|package| !metadata.workspace_members.contains(&package.id))
        .filter_map(|package| package.manifest_path.parent()?.parent())
        .collect();
    let mut folders: Vec<_> = shelves.into_iter().map(|shelf| (shelf.into(), "crates")).collect();
    folders.extend([(metadata.workspace_root.clone().into(), "."), (target_dir.into(), "target")]);
    folders.sort_by_key(|(folder, _): &(PathBuf, _)| folder.components().count());
    folders
}

/// The notices of std and of the other people's crates among `built`.
pub(super) fn notices(metadata: &Metadata, built: &[&PackageId]) -> String {
    let foreign = (metadata.packages.iter())
        .filter(|it| built.contains(&&it.id) && !metadata.workspace_members.contains(&it.id));
    let credits = foreign.filter_map(Credit::of).collect_vec();
    format!("{STD_NOTICE}\n{}", judge_notices::together(&credits))
}

/// The names of the packages that bring in `package`, from the nearest to a workspace member's own
/// dependency.
pub(super) fn brought_in_by(metadata: &Metadata, package: &PackageId) -> Vec<String> {
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let user_of = |used: &&PackageId| {
        let users = nodes.clone().filter(|node| {
            let is_normal =
                |kind: &cargo_metadata::DepKindInfo| kind.kind == DependencyKind::Normal;
            node.deps.iter().any(|dep| dep.pkg == **used && dep.dep_kinds.iter().any(is_normal))
        });
        let users = users.map(|node| &node.id).collect_vec();
        let is_direct = users.iter().any(|user| metadata.workspace_members.contains(user));
        users.first().copied().filter(|_| !is_direct)
    };
    let chain = std::iter::successors(Some(package), user_of).skip(1);
    chain.map(|id| metadata[id].name.to_string()).collect()
}
