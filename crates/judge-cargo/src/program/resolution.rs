//! The packages, edges and features that Cargo would build for some of the user's packages.

use super::request::{Member, Request, Target};
use crate::cargo::Cargo;
use crate::config;
use crate::error::Result;
use crate::files::{digest, name_for, read_toml, update};
use crate::scratch::Dependency;
use crate::tree::Line;
use cargo_metadata::{DependencyKind, Metadata, Package, TargetKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Asking Cargo takes longer than a small build, so the answer is kept until its inputs change.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Resolution {
    pub(super) nodes: Vec<Node>,
    /// The manifests, the lock file and the configuration.
    inputs: BTreeSet<PathBuf>,
    digest: String,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) library: String,
    pub(super) features: Vec<String>,
    pub(super) children: BTreeSet<usize>,
    pub(super) source: Source,
}

#[derive(Deserialize, Serialize)]
pub(super) enum Source {
    Downloaded(Dependency),
    Local(Box<Local>),
    /// One that a scratch package can neither name nor stand in for.
    Unknown,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Local {
    pub(super) folder: PathBuf,
    pub(super) version: String,
    /// The root and the edition of its library.
    pub(super) library: Option<(PathBuf, String)>,
    pub(super) is_proc_macro: bool,
    pub(super) has_build_script: bool,
    pub(super) all_features: Vec<String>,
    pub(super) lints: Value,
    pub(super) edges: Vec<Edge>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Edge {
    /// What the code calls the dependency.
    pub(super) name: String,
    pub(super) node: usize,
    pub(super) is_dev: bool,
}

impl Resolution {
    /// Resolves the packages of `batch` together, with the first one's features.
    pub(super) fn of(batch: &[&Request], member: &Member) -> Result<Self> {
        let (first, cargo) = (batch[0], member.cargo());
        let toolchain = cargo.toolchain()?;
        let ids: BTreeSet<_> = batch.iter().filter_map(|it| Some(&it.member()?.id)).collect();
        let with_dev = *first.target() == Target::Example;
        // The flags decide which `[target.'cfg(..)'.dependencies]` apply.
        let flags = &first.flags.rustflags;
        let features = (&member.features, member.no_default_features);
        let question = (&toolchain, &ids, features, flags, with_dev);
        let file = first.builds_dir.join("resolutions").join(name_for(question));
        if let Ok(kept) = serde_json::from_slice::<Self>(&fs::read(&file).unwrap_or_default())
            && kept.digest == kept.current_digest()
        {
            return Ok(kept);
        }
        let cargo =
            cargo.with_rustflags(flags).args(ids.iter().map(|id| format!("--package={id}")));
        let mut resolution = Self::read(&cargo.tree(toolchain.host(), with_dev)?, first)?;
        resolution.digest = resolution.current_digest();
        update(&file, serde_json::to_vec(&resolution).unwrap_or_default())?;
        Ok(resolution)
    }

    /// The node of the package in `folder`.
    pub(super) fn find(&self, folder: &Path) -> Option<usize> {
        self.nodes.iter().position(|node| node.local().is_some_and(|it| it.folder == folder))
    }

    fn current_digest(&self) -> String {
        // Cargo finds these two without a word in the manifest.
        let folders = self.nodes.iter().filter_map(|node| Some(&node.local()?.folder));
        let found = folders.map(|it| ["build.rs", "src/lib.rs"].map(|file| it.join(file).exists()));
        name_for((digest(&self.inputs), found.collect::<Vec<_>>()))
    }

    fn read(tree: &[Line], request: &Request) -> Result<Self> {
        let (lines, children) = graph(tree);
        let lock_file = request.root.join("Cargo.lock");
        let lock = read_toml(&lock_file);
        let mut resolution = Self::default();
        resolution.inputs.extend(config::files(request.folder()).into_iter().chain([lock_file]));
        let mut workspaces: Vec<Metadata> = Vec::new();
        for (line, children) in lines.iter().zip(children) {
            let manifest = Path::new(&line.place).join("Cargo.toml");
            let source = if manifest.is_absolute() {
                let is_it = |package: &&Package| package.manifest_path == manifest;
                if !workspaces.iter().flat_map(|it| &it.packages).any(|it| is_it(&it)) {
                    let cargo = Cargo::new(&manifest).in_folder(request.folder());
                    workspaces.push(cargo.args(["--no-deps"]).metadata()?);
                }
                let found =
                    workspaces.iter().find_map(|it| Some((it, it.packages.iter().find(is_it)?)));
                found.map_or(Source::Unknown, |(workspace, package)| {
                    let top = PathBuf::from(workspace.workspace_root.join("Cargo.toml"));
                    let edges = children.iter().flat_map(|&at| edges(package, at, lines[at]));
                    let local = Local::of(package, &top, edges.collect());
                    resolution.inputs.extend([manifest.clone(), top]);
                    if local.is_ambiguous() { Source::Unknown } else { Source::Local(local.into()) }
                })
            } else {
                downloaded(line, &lock).map_or(Source::Unknown, Source::Downloaded)
            };
            let (name, library) = (line.name.clone(), line.library.clone());
            resolution.nodes.push(Node {
                name,
                library,
                features: line.features.clone(),
                children,
                source,
            });
        }
        Ok(resolution)
    }
}

impl Node {
    pub(super) fn local(&self) -> Option<&Local> {
        match &self.source {
            Source::Local(local) => Some(local),
            _ => None,
        }
    }
}

impl Local {
    fn of(package: &Package, workspace_manifest: &Path, edges: Vec<Edge>) -> Self {
        use TargetKind::{DyLib, Lib, ProcMacro, RLib};
        let is_linkable = |kind: &TargetKind| matches!(kind, Lib | RLib | DyLib | ProcMacro);
        let library = package.targets.iter().find(|target| target.kind.iter().any(is_linkable));
        let mut lints = read_toml(package.manifest_path.as_ref())["lints"].take();
        if lints["workspace"] == true {
            lints = read_toml(workspace_manifest)["workspace"]["lints"].take();
        }
        Self {
            folder: package.manifest_path.parent().unwrap_or(&package.manifest_path).into(),
            version: package.version.to_string(),
            library: library.map(|it| (it.src_path.clone().into(), it.edition.to_string())),
            is_proc_macro: library.is_some_and(|target| target.is_proc_macro()),
            has_build_script: package.targets.iter().any(|target| target.is_custom_build()),
            all_features: package.features.keys().cloned().collect(),
            lints,
            edges,
        }
    }

    /// Whether one name may stand for two packages, which then only Cargo can tell apart.
    fn is_ambiguous(&self) -> bool {
        let mut nodes = BTreeMap::new();
        self.edges.iter().any(|edge| *nodes.entry(&edge.name).or_insert(edge.node) != edge.node)
    }
}

/// The distinct packages of the tree, and the indices of each one's dependencies.
fn graph(tree: &[Line]) -> (Vec<&Line>, Vec<BTreeSet<usize>>) {
    let (mut lines, mut children, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut ancestors: Vec<usize> = Vec::new();
    for line in tree {
        if line.depth > ancestors.len() {
            continue;
        }
        ancestors.truncate(line.depth);
        let key = (&line.name, &line.version, &line.place, &line.features);
        let index = *known.entry(key).or_insert_with(|| {
            lines.push(line);
            children.push(BTreeSet::new());
            lines.len() - 1
        });
        if let Some(&parent) = ancestors.last() {
            children[parent].insert(index);
        }
        // What a downloaded macro depends on is built for the compiler, and left to Cargo.
        if !line.is_proc_macro || Path::new(&line.place).is_absolute() {
            ancestors.push(index);
        }
    }
    (lines, children)
}

/// The ways in which `package` declares its dependency on `child`.
fn edges(package: &Package, node: usize, child: &Line) -> Vec<Edge> {
    let version = child.version.parse().ok();
    let leads_to_child = |it: &&cargo_metadata::Dependency| match &it.path {
        Some(folder) => *folder == child.place,
        // A Git dependency with no version takes a pre-release too, which `*` does not match.
        None => it.req.comparators.is_empty() || version.iter().any(|found| it.req.matches(found)),
    };
    let declared = package.dependencies.iter();
    let declared = declared.filter(|it| it.name == child.name && it.kind != DependencyKind::Build);
    let edge = |it: &cargo_metadata::Dependency| Edge {
        name: it.rename.as_ref().unwrap_or(&child.library).replace('-', "_"),
        node,
        is_dev: it.kind == DependencyKind::Development,
    };
    declared.filter(leads_to_child).map(edge).collect()
}

fn downloaded(line: &Line, lock: &Value) -> Option<Dependency> {
    let Line { name, version, features, .. } = line;
    let from_crates_io = Dependency::from_crates_io(name, version);
    let dependency = if line.place.is_empty() {
        from_crates_io
    } else {
        let locked = lock["package"].as_array()?.iter();
        let locked = locked.filter(|it| it["name"] == *name && it["version"] == *version);
        locked
            .filter_map(|it| Dependency::from_source(name, version, it["source"].as_str()?))
            .find(|it| *it != from_crates_io)?
    };
    Some(dependency.with_features(features, false))
}
