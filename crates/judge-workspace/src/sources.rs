//! The user's own files that a problem's binary is made from.

use crate::problem::Problem;
use crate::workspace::Workspace;
use cargo_metadata::{DependencyKind, MetadataCommand, Package, Target};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The manifests of the problem and its path dependencies, and the Rust files around their
/// crate roots. It needs no build, and may name a file that no `mod` reaches.
pub fn local_sources(workspace: &Workspace, problem: &Problem) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    let mut manifests = vec![problem.manifest_path.clone()];
    while let Some(manifest) = manifests.pop() {
        if !files.insert(manifest.clone()) {
            continue;
        }
        let Some(package) = package_at(workspace, &manifest) else { continue };
        let needed =
            package.dependencies.iter().filter(|edge| edge.kind != DependencyKind::Development);
        manifests
            .extend(needed.filter_map(|edge| Some(edge.path.as_ref()?.join("Cargo.toml").into())));
        let is_foreign = |target: &&Target| {
            let is_program =
                target.is_bin() || target.is_example() || target.is_test() || target.is_bench();
            is_program && target.src_path != problem.source_path
        };
        let (foreign, own): (Vec<_>, Vec<_>) = package.targets.iter().partition(is_foreign);
        let foreign = foreign.iter().map(|target| target.src_path.as_std_path());
        let foreign: Vec<_> = foreign.chain([workspace.target_dir()]).collect();
        for target in own {
            files.insert(target.src_path.clone().into());
            if let Some(folder) = target.src_path.parent().filter(|_| !target.is_custom_build()) {
                add_modules(folder.as_std_path(), &foreign, &mut files);
            }
        }
    }
    files.insert(workspace.root().join("Cargo.toml"));
    files
}

fn package_at(workspace: &Workspace, manifest: &Path) -> Option<Package> {
    let find = |packages: &[Package]| {
        packages.iter().find(|package| package.manifest_path == manifest).cloned()
    };
    find(&workspace.packages).or_else(|| {
        find(&MetadataCommand::new().manifest_path(manifest).no_deps().exec().ok()?.packages)
    })
}

/// `foreign` are the roots of the package's other programs, and the target folder.
fn add_modules(folder: &Path, foreign: &[&Path], files: &mut BTreeSet<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if foreign.contains(&&*path) {
            continue;
        }
        let is_apart = || ["main.rs", "Cargo.toml"].iter().any(|mark| path.join(mark).exists());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_apart() {
            add_modules(&path, foreign, files);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.insert(path);
        }
    }
}
