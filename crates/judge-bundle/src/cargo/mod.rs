//! Asks Cargo which crates make up a binary, and how each is configured.

mod build_script;
mod environment;
mod tree;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Metadata, MetadataCommand, Package, PackageId, Target, TargetKind};
use itertools::Itertools;

pub(crate) use self::build_script::BuildScripts;
pub(crate) use self::environment::Environment;
use crate::cfg::Cfg;
use crate::notices::Credit;
use crate::{Edition, Error};

/// The platform whose `[target.'cfg(..)'.dependencies]` apply, whatever the user's own is.
const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

/// An index into [`Graph::units`].
pub(crate) type CrateId = usize;

pub(crate) const BINARY: CrateId = 0;

#[derive(Clone)]
pub(crate) struct Graph {
    pub(crate) workspace_root: PathBuf,
    /// The binary, then its libraries.
    pub(crate) units: Vec<Unit>,
    pub(crate) selection: Selection,
}

/// One crate.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) name: String,
    pub(crate) package: String,
    pub(crate) package_root: PathBuf,
    pub(crate) root_file: PathBuf,
    pub(crate) edition: Edition,
    pub(crate) cfg: Cfg,
    pub(crate) environment: Environment,
    /// By the name that this crate knows them by.
    pub(crate) dependencies: BTreeMap<String, CrateId>,
    pub(crate) is_proc_macro: bool,
    /// The package, if it has a build script.
    pub(crate) scripted: Option<PackageId>,
    /// Present for a third party's crate.
    pub(crate) credit: Option<Credit>,
}

/// What to tell Cargo so that it means this binary.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    manifest_path: PathBuf,
    package: String,
    binary: String,
    required_features: Vec<String>,
}

impl Selection {
    fn command(&self, subcommand: &str) -> Command {
        let mut command = cargo(subcommand, &self.manifest_path);
        command.args(["--package", &self.package]);
        command.args(self.required_features.iter().flat_map(|feature| ["--features", feature]));
        command
    }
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

fn cargo(subcommand: &str, manifest_path: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([subcommand, "--quiet", "--color", "never", "--manifest-path"]).arg(manifest_path);
    // Cargo looks for its configuration from the working directory.
    command.current_dir(manifest_path.with_file_name(""));
    command
}

fn output(command: &mut Command) -> Result<String, Error> {
    let output =
        command.output().map_err(|error| Error::new(format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("Cargo rejects the package:\n{}", complaint.trim_end())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
