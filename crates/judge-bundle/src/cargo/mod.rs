//! Asks Cargo which crates make up a binary, and how each is configured.

mod build_script;
mod command;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand, Package, Target, TargetKind};
use itertools::Itertools;

pub(crate) use self::build_script::BuildScripts;
use self::command::{JUDGE_PLATFORM, Selection, cargo, output};
use crate::model::{BINARY, Cfg, Credit, Environment, Error, Unit};

#[derive(Clone)]
pub(crate) struct Graph {
    pub(crate) workspace_root: PathBuf,
    /// The binary, then its libraries.
    pub(crate) units: Vec<Unit>,
    pub(crate) selection: Selection,
}

pub(crate) fn resolve(manifest_path: &Path, binary: &str) -> Result<Graph, Error> {
    let manifest_path = &std::path::absolute(manifest_path)
        .ok()
        .filter(|path| path.is_file())
        .ok_or_else(|| Error::new(format!("there is no file {}", manifest_path.display())))?;
    let metadata = metadata(manifest_path)?;
    let (package, target) = find_binary(&metadata, manifest_path, binary)?;
    let selection = Selection {
        manifest_path: manifest_path.clone(),
        package: package.id.repr.clone(),
        binary: binary.to_owned(),
        required_features: target.required_features.clone(),
    };
    let nodes = tree::resolve(&selection, &metadata, &package.id)?;

    // The root package makes one crate more than the others: its binary.
    let mut targets = vec![(&nodes[0], target)];
    targets.extend(nodes.iter().filter_map(|node| Some((node, library(&metadata[node.id])?))));
    let library_of = |id| (1..targets.len()).find(|&unit| targets[unit].0.id == id);
    let mut units = Vec::new();
    for &(node, target) in &targets {
        let mut unit = unit(&metadata, &metadata[node.id], target, &node.features)?;
        let edges = node.dependencies.iter();
        unit.dependencies
            .extend(edges.filter_map(|&(name, id)| Some((name.into(), library_of(id)?))));
        units.push(unit);
    }
    if let Some(own) = library_of(&package.id) {
        let name = units[own].name.clone();
        units[BINARY].dependencies.insert(name, own);
    }
    Ok(Graph { workspace_root: metadata.workspace_root.clone().into(), units, selection })
}

fn metadata(manifest_path: &Path) -> Result<Metadata, Error> {
    let mut command = cargo("metadata", manifest_path);
    command.args(["--format-version", "1", "--all-features", "--filter-platform", JUDGE_PLATFORM]);
    MetadataCommand::parse(output(&mut command)?)
        .map_err(|error| Error::new(format!("cannot understand `cargo metadata`: {error}")))
}

fn find_binary<'a>(
    metadata: &'a Metadata,
    manifest_path: &Path,
    binary: &str,
) -> Result<(&'a Package, &'a Target), Error> {
    let wanted = manifest_path.canonicalize().ok();
    let mut members = metadata.workspace_packages().into_iter();
    let Some(package) = members.find(|member| member.manifest_path.canonicalize().ok() == wanted)
    else {
        let path = manifest_path.display();
        return Err(Error::new(format!("{path} has no [package]; give a member's Cargo.toml")));
    };
    let binaries = || package.targets.iter().filter(|target| target.is_bin());
    let target = binaries().find(|target| target.name == binary).ok_or_else(|| {
        let known = binaries().map(|target| format!("`{}`", target.name)).join(", ");
        let known = if known.is_empty() { "none" } else { &known };
        Error::new(format!("`{}` has no binary `{binary}`; it has {known}", package.name))
    })?;
    Ok((package, target))
}

fn library(package: &Package) -> Option<&Target> {
    use TargetKind::{DyLib, Lib, ProcMacro, RLib};
    let is_linkable = |kind: &TargetKind| matches!(kind, Lib | RLib | DyLib | ProcMacro);
    package.targets.iter().find(|target| target.kind.iter().any(is_linkable))
}

fn unit(
    metadata: &Metadata,
    package: &Package,
    target: &Target,
    features: &[String],
) -> Result<Unit, Error> {
    let is_member = metadata.workspace_members.contains(&package.id);
    Ok(Unit {
        name: target.name.replace('-', "_"),
        package: package.name.to_string(),
        package_root: package.manifest_path.with_file_name("").into(),
        root_file: target.src_path.clone().into(),
        edition: target.edition.as_str().parse()?,
        cfg: Cfg::with_features(features),
        environment: Environment::of(package, target),
        dependencies: BTreeMap::new(),
        is_proc_macro: target.is_proc_macro(),
        scripted: package.targets.iter().any(Target::is_custom_build).then(|| package.id.clone()),
        credit: Credit::of(package).filter(|_| !is_member),
    })
}
