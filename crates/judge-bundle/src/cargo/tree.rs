//! The dependencies and features of one package's own build.
//!
//! `cargo metadata` unifies features over the whole workspace and its dev-dependencies, so the
//! edges and features come from `cargo tree`, and only the details from the metadata.

use cargo_metadata::{DependencyKind, Metadata, NodeDep, PackageId};
use judge_cargo::tree::Line;

use super::selection::{JUDGE_PLATFORM, Selection};
use crate::model::Error;

pub(super) struct Node<'a> {
    pub(super) id: &'a PackageId,
    pub(super) features: Vec<String>,
    pub(super) dependencies: Vec<(&'a str, &'a PackageId)>,
}

impl<'a> Node<'a> {
    /// The dependencies of the package's library. Only an example has its dev-dependencies.
    pub(super) fn of_library(&self, metadata: &Metadata) -> Vec<(&'a str, &'a PackageId)> {
        let resolved = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let edges = resolved.filter(|node| node.id == *self.id).flat_map(|node| &node.deps);
        let normal =
            edges.filter(|it| it.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal));
        let normal: Vec<_> = normal.map(|edge| &edge.pkg).collect();
        self.dependencies.iter().copied().filter(|edge| normal.contains(&edge.1)).collect()
    }

    pub(super) fn depends_on(&self, id: &PackageId) -> bool {
        self.dependencies.iter().any(|edge| edge.1 == id)
    }
}

/// The packages in the build, `root` first.
pub(super) fn resolve<'a>(
    selection: &Selection,
    metadata: &'a Metadata,
    root: &'a PackageId,
) -> Result<Vec<Node<'a>>, Error> {
    let package = &metadata[root];
    let is_usable = |kind| kind == DependencyKind::Normal || selection.is_example;
    let has_dependencies = package.dependencies.iter().any(|it| is_usable(it.kind));
    if !has_dependencies && package.features.is_empty() && selection.features.is_empty() {
        return Ok(vec![Node { id: root, features: Vec::new(), dependencies: Vec::new() }]);
    }
    let mut nodes: Vec<Node> = Vec::new();
    // The nodes on the path from the root to the previous line.
    let mut ancestors: Vec<usize> = Vec::new();
    for line in selection.cargo().tree(JUDGE_PLATFORM, selection.is_example)? {
        let unknown = || Error::new(format!("`cargo metadata` lacks the package `{}`", line.name));
        if line.depth > ancestors.len() {
            continue;
        }
        ancestors.truncate(line.depth);
        let id = match ancestors.last() {
            Some(&parent) => {
                let edge = edge(&line, metadata, nodes[parent].id).ok_or_else(unknown)?;
                nodes[parent].dependencies.push((&edge.name, &edge.pkg));
                &edge.pkg
            }
            None => root,
        };
        let index = nodes.iter().position(|node| node.id == id).unwrap_or_else(|| {
            nodes.push(Node { id, features: line.features, dependencies: Vec::new() });
            nodes.len() - 1
        });
        // What a procedural macro depends on is built for the compiler, with other features.
        if line.depth == 0 || !metadata[id].targets.iter().any(|target| target.is_proc_macro()) {
            ancestors.push(index);
        }
    }
    if nodes.is_empty() {
        return Err(Error::new("`cargo tree` printed nothing"));
    }
    Ok(nodes)
}

/// The dependency of `parent` that `line` stands for.
fn edge<'a>(line: &Line, metadata: &'a Metadata, parent: &PackageId) -> Option<&'a NodeDep> {
    let parent = metadata.resolve.as_ref()?.nodes.iter().find(|node| node.id == *parent)?;
    let candidates = parent.deps.iter().filter(|edge| {
        let package = &metadata[&edge.pkg];
        edge.dep_kinds.iter().any(|info| info.kind != DependencyKind::Build)
            && package.name == line.name
            && package.version.to_string() == line.version
    });
    // A local fork can have the name and version of its original.
    candidates.max_by_key(|edge| {
        let package = &metadata[&edge.pkg];
        (
            package.manifest_path.parent().is_some_and(|it| it == line.place),
            package.source.is_some(),
        )
    })
}
