//! The dependencies and features of one package's own build.
//!
//! `cargo metadata` unifies features over the whole workspace and its dev-dependencies, so the
//! edges and features come from `cargo tree`, and only the details from the metadata.

use cargo_metadata::{DependencyKind, Metadata, NodeDep, PackageId};

use super::selection::{JUDGE_PLATFORM, Selection};
use crate::model::Error;

pub(super) struct Node<'a> {
    pub(super) id: &'a PackageId,
    pub(super) features: Vec<String>,
    pub(super) dependencies: Vec<(&'a str, &'a PackageId)>,
}

impl Node<'_> {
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
    let has_dependencies = package.dependencies.iter().any(|it| it.kind == DependencyKind::Normal);
    if !has_dependencies && package.features.is_empty() && selection.features.is_empty() {
        return Ok(vec![Node { id: root, features: Vec::new(), dependencies: Vec::new() }]);
    }
    let mut command = selection.command("tree");
    command.args(["--edges", "normal", "--target", JUDGE_PLATFORM]);
    command.args(["--prefix", "depth", "--format", "|{f}|{p}"]);

    let mut nodes: Vec<Node> = Vec::new();
    // The nodes on the path from the root to the previous line.
    let mut ancestors: Vec<usize> = Vec::new();
    for text in judge_cargo::output(&mut command)?.lines() {
        let unknown = || Error::new(format!("cannot understand this from `cargo tree`: {text}"));
        let line = Line::parse(text).ok_or_else(unknown)?;
        if line.depth > ancestors.len() {
            continue;
        }
        ancestors.truncate(line.depth);
        let id = match ancestors.last() {
            Some(&parent) => {
                let edge = line.edge(metadata, nodes[parent].id).ok_or_else(unknown)?;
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

#[derive(Debug, PartialEq)]
struct Line<'a> {
    depth: usize,
    features: Vec<String>,
    name: &'a str,
    version: &'a str,
    /// The folder or repository, among other remarks in brackets.
    remarks: &'a str,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (depth, rest) = text.split_once('|')?;
        let (features, package) = rest.split_once('|')?;
        let (name, rest) = package.split_once(" v")?;
        let (version, remarks) = rest.split_once(' ').unwrap_or((rest, ""));
        let features = features.split_terminator(',').map(String::from).collect();
        Some(Self { depth: depth.parse().ok()?, features, name, version, remarks })
    }

    /// The dependency of `parent` that this line stands for.
    fn edge<'m>(&self, metadata: &'m Metadata, parent: &PackageId) -> Option<&'m NodeDep> {
        let parent = metadata.resolve.as_ref()?.nodes.iter().find(|node| node.id == *parent)?;
        let candidates = parent.deps.iter().filter(|edge| {
            let package = &metadata[&edge.pkg];
            edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal)
                && package.name == self.name
                && package.version.to_string() == self.version
        });
        // A local fork can have the name and version of its original.
        candidates.max_by_key(|edge| {
            let package = &metadata[&edge.pkg];
            let folder = package.manifest_path.parent().map(|folder| format!("({folder})"));
            (folder.is_some_and(|folder| self.remarks.contains(&folder)), package.source.is_some())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_line_whatever_the_folder_is_called() {
        let line = Line::parse("12|default,std|my-kit v1.0.0-rc.1 (/a v2|b) (*)").unwrap();
        let features = vec!["default".into(), "std".into()];
        let (name, version, remarks) = ("my-kit", "1.0.0-rc.1", "(/a v2|b) (*)");
        assert_eq!(line, Line { depth: 12, features, name, version, remarks });
    }
}
