//! Asks Cargo which crates make up a binary, and how each is configured.

mod build;
pub(crate) mod cache;
mod manifest;
mod provided;
mod selection;
mod subset;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package, Target, TargetKind};
use itertools::Itertools;
use judge_cargo::Cargo;

pub(crate) use self::build::Build;
use self::manifest::Manifest;
use self::selection::{JUDGE_PLATFORM, Selection};
use self::subset::Subsets;
use self::tree::Node;
use crate::model::{BINARY, Cfg, Environment, Error, Options, Platforms, Unit};
use crate::notices::Credit;

pub(crate) struct Graph {
    pub(crate) workspace_root: PathBuf,
    /// The binary, then its libraries.
    pub(crate) units: Vec<Unit>,
    pub(crate) build: Build,
}

pub(crate) fn resolve(
    manifest_path: &Path,
    binary: &str,
    options: &Options,
) -> Result<Graph, Error> {
    let manifest_path = &std::path::absolute(manifest_path)
        .ok()
        .filter(|path| path.is_file())
        .ok_or_else(|| Error::new(format!("there is no file {}", manifest_path.display())))?;
    // The dependencies are those of the judge's platform, whatever target the options describe.
    let cfg = options.cfg.iter().filter(|it| !it.starts_with("target_")).cloned().collect_vec();
    let metadata = metadata(manifest_path, options.example, &cfg)?;
    let (package, target) = find_binary(&metadata, manifest_path, binary, options.example)?;
    let selection = Selection {
        manifest_path: manifest_path.clone(),
        workspace_root: metadata.workspace_root.clone().into(),
        package: package.id.repr.clone(),
        is_example: options.example,
        binary: binary.to_owned(),
        features: [&target.required_features[..], &options.features].concat(),
        no_default_features: options.no_default_features,
        cfg,
    };
    let nodes = tree::resolve(&selection, &metadata, &package.id)?;
    let workspace = Manifest::read(metadata.workspace_root.join("Cargo.toml").as_ref());
    let provided = provided::find(&nodes, &metadata, &options.crates)?;

    // Each package contributes its library, and the root package also its binary.
    let mut targets = vec![(&nodes[0], target)];
    targets.extend(nodes.iter().filter_map(|node| Some((node, library(&metadata[node.id])?))));
    let library_of = |id| (1..targets.len()).find(|&unit| targets[unit].0.id == id);
    let mut units = Vec::new();
    for &(node, target) in &targets {
        let mut unit = unit(&metadata, &workspace, node, target, options)?;
        unit.provided = provided.get(node.id).map(|&offer| offer.clone());
        let insufficient = provided::insufficient_for(node, &nodes, &metadata, &provided);
        unit.must_inline = insufficient.into_iter().filter_map(library_of).collect();
        let edges = match options.example && units.len() != BINARY {
            true => node.of_library(&metadata),
            false => node.dependencies.clone(),
        };
        unit.dependencies
            .extend(edges.iter().filter_map(|&(name, id)| Some((name.into(), library_of(id)?))));
        units.push(unit);
    }
    if let Some(own) = library_of(&package.id) {
        let name = units[own].name.clone();
        units[BINARY].dependencies.insert(name, own);
    }
    let target_dir = options.build_dir.as_ref().and_then(|it| std::path::absolute(it).ok());
    let target_dir = target_dir.unwrap_or_else(|| metadata.target_directory.clone().into());
    let edges = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes).map(|node| {
        (node.id.clone(), node.deps.iter().map(|it| (it.name.clone(), it.pkg.clone())).collect())
    });
    let subsets = Subsets::new(&nodes, &metadata);
    let build = Build::new(selection, target_dir, edges.collect(), subsets);
    Ok(Graph { workspace_root: metadata.workspace_root.clone().into(), units, build })
}

fn cfg(features: &[String], options: &Options) -> Cfg {
    let mut cfg = Cfg::with_features(features);
    options.cfg.iter().for_each(|option| cfg.enable(option));
    if let Some(system) = options.system {
        cfg.platforms = Platforms::only(system).and_this_machine();
    }
    cfg
}

fn metadata(manifest_path: &Path, is_example: bool, cfg: &[String]) -> Result<Metadata, Error> {
    let manifest = Manifest::read(manifest_path);
    let has_dev_dependencies = is_example && manifest.table(&["dev-dependencies"]).is_some();
    // Resolving the dependencies of a whole workspace can take longer than compiling the solution.
    let scope = match manifest.is_package_without_dependencies() && !has_dev_dependencies {
        true => &["--no-deps"][..],
        false => &["--all-features", "--filter-platform", JUDGE_PLATFORM],
    };
    Ok(Cargo::new(manifest_path).with_cfg(cfg).args(scope).metadata()?)
}

fn find_binary<'a>(
    metadata: &'a Metadata,
    manifest_path: &Path,
    binary: &str,
    is_example: bool,
) -> Result<(&'a Package, &'a Target), Error> {
    let wanted = manifest_path.canonicalize().ok();
    let mut members = metadata.workspace_packages().into_iter();
    let Some(package) = members.find(|member| member.manifest_path.canonicalize().ok() == wanted)
    else {
        let path = manifest_path.display();
        return Err(Error::new(format!("{path} has no [package]; give a member's Cargo.toml")));
    };
    let (kind, noun) =
        if is_example { (TargetKind::Example, "example") } else { (TargetKind::Bin, "binary") };
    let binaries = || package.targets.iter().filter(|target| target.kind.contains(&kind));
    let target = binaries().find(|target| target.name == binary).ok_or_else(|| {
        let known = binaries().map(|target| format!("`{}`", target.name)).join(", ");
        let known = if known.is_empty() { "none" } else { &known };
        Error::new(format!("`{}` has no {noun} `{binary}`; it has {known}", package.name))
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
    workspace: &Manifest,
    node: &Node,
    target: &Target,
    options: &Options,
) -> Result<Unit, Error> {
    let package = &metadata[node.id];
    let is_member = metadata.workspace_members.contains(&package.id);
    let relaxes_lints = || {
        let manifest = Manifest::read(package.manifest_path.as_ref());
        // A package from elsewhere can inherit levels from a workspace that was not read.
        if is_member {
            manifest.relaxes_lints(workspace)
        } else {
            manifest.table(&["lints"]).is_some()
        }
    };
    Ok(Unit {
        name: target.name.replace('-', "_"),
        package: package.name.to_string(),
        package_id: package.id.clone(),
        package_root: package.manifest_path.with_file_name("").into(),
        root_file: target.src_path.clone().into(),
        edition: target.edition.as_str().parse()?,
        features: node.features.clone(),
        cfg: cfg(&node.features, options),
        environment: Environment::of(package, target),
        dependencies: BTreeMap::new(),
        is_proc_macro: target.is_proc_macro(),
        has_build_script: package.targets.iter().any(Target::is_custom_build),
        has_relaxed_lints: package.source.is_some() || relaxes_lints(),
        provided: None,
        must_inline: Vec::new(),
        credit: Credit::of(package).filter(|_| !is_member),
    })
}
