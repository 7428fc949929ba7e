//! Writes a package around the file that the bundler makes of what `main` reaches.
//!
//! The file holds the user's own crates. Those of crates.io stay dependencies of a generated
//! package, if the file names them: so they are compiled once, and see the target as it is.

use super::job::{Job, SHAKEN_FILE};
use super::{cargo, packages, target_features};
use crate::error::{Reason, Result};
use cargo_metadata::{Metadata, Package, PackageId};
use itertools::Itertools;
use judge_bundle::{Bundle, Edition, Options, ProvidedCrate};
use judge_cargo::{BuildFolder, Cargo, Dependency, TargetKind};

/// The bundler would otherwise drop the code for WebAssembly, which no judge of Rust runs.
const TARGET_CFG: [&str; 3] =
    [r#"target_arch="wasm64""#, r#"target_family="wasm""#, r#"target_os="unknown""#];

/// The packages that are left to Cargo, rather than inlined in the file.
pub(super) struct External<'a> {
    metadata: &'a Metadata,
    packages: Vec<&'a Package>,
}

impl<'a> External<'a> {
    /// Every package that can be left to Cargo.
    pub(super) fn all(metadata: &'a Metadata) -> Self {
        let mut external = Self { metadata, packages: metadata.packages.iter().collect() };
        for local in metadata.packages.iter().filter(|package| !is_from_crates_io(package)) {
            external.remove(&local.id);
        }
        external
    }

    /// Has a package inlined, and with it all that are built on it. Returns whether it was external.
    pub(super) fn remove(&mut self, id: &PackageId) -> bool {
        let was_external = self.packages.iter().any(|package| package.id == *id);
        if was_external {
            let inlined = packages::with_users(self.metadata, vec![id]);
            self.packages.retain(|package| !inlined.contains(&package.id));
        }
        was_external
    }
}

/// Bundles the user's package, and returns the job that compiles the file.
pub(super) fn job<'a>(whole: &Job<'a>, external: &External) -> Result<Job<'a>> {
    write_package(whole, bundle(whole, external)?)
}

fn is_from_crates_io(package: &Package) -> bool {
    package.source.as_ref().is_some_and(|source| source.is_crates_io())
}

/// Bundles the user's package for no particular system, so that `cfg(unix)` and its alternative
/// both stay in the file.
pub(super) fn bundle(job: &Job, external: &External) -> Result<Bundle> {
    let with_all_features = |package: &Package| {
        let features = package.features.keys().cloned().collect_vec();
        ProvidedCrate::new(&package.name, &package.version.to_string(), &features)
    };
    let mut options = Options::default();
    options.editions = vec![Edition::E2021, Edition::E2024, Edition::E2018, Edition::E2015];
    options.prefer_own_edition = true;
    options.features = job.settings.features.clone();
    options.no_default_features = job.settings.no_default_features;
    options.cfg = job.settings.cfg.iter().cloned().chain(TARGET_CFG.map(String::from)).collect();
    options.crates = external.packages.iter().copied().map(with_all_features).collect();
    options.build_dir = Some(job.build.target_dir.join("bundler"));
    options.example = job.settings.example;
    judge_bundle::bundle(job.build.manifest_path, job.build.binary, &options)
        .map_err(Reason::Bundler)
}

/// Returns the job that compiles the file. Its flags depend on no path of the user's, so that all
/// folders share the compiled dependencies.
fn write_package<'a>(whole: &Job<'a>, bundle: Bundle) -> Result<Job<'a>> {
    let Job { build, metadata, settings, library, toolchain, .. } = *whole;
    let name = metadata.root_package().map_or(build.binary, |package| &package.name);
    let (edition, text) = (bundle.edition.to_string(), target_features::remove(&bundle.source));
    let mut package = judge_cargo::Package::with_source(
        build.binary,
        &edition,
        TargetKind::Binary,
        SHAKEN_FILE,
        &text,
    )
    .named(name);
    let dependency = |used: &judge_bundle::Package| {
        let Package { name, version, .. } = &metadata[&PackageId { repr: used.id.clone() }];
        let dependency = Dependency::from_crates_io(name, &version.to_string());
        Some((used.external_name.clone()?, dependency.with_features(&used.features, false)))
    };
    package.dependencies = bundle.packages.iter().filter_map(dependency).collect();

    let local_folders = packages::parent_folders(metadata, is_from_crates_io);
    let own = build.target_dir.join("shaken");
    let folder = match package.dependencies.is_empty() {
        true => BuildFolder::at(&own)?,
        false => {
            BuildFolder::shared(toolchain, (&library.sysroot, &settings.cfg, &local_folders), &own)?
        }
    };
    let scratch = folder.scratch((name, build.binary)).following(metadata.workspace_root.as_ref());
    let manifest = scratch.write_alone(&package)?;
    // It needs the user's configuration of Cargo too.
    let users_folder = cargo::absolute(build.manifest_path)?.with_file_name("");
    Ok(Job {
        cargo: Cargo::new(&manifest).with_toolchain(toolchain).in_folder(&users_folder),
        folder,
        local_folders,
        bundle: Some((bundle, manifest.with_file_name(SHAKEN_FILE))),
        ..*whole
    })
}
