//! Writes a package around the file that the bundler makes of what `main` reaches.
//!
//! The file holds the user's own crates. Those of crates.io stay dependencies of a generated
//! package, if the file names them: so they are compiled once, and see the target as it is.

use super::job::Job;
use super::{packages, target_features};
use crate::error::{Reason, Result, failed_to};
use cargo_metadata::{Metadata, Package, PackageId};
use itertools::Itertools;
use judge_bundle::{Bundle, Edition, Options, ProvidedCrate};
use judge_cargo::Cargo;
use std::fs;
use std::path::Path;
use toml::{Table, toml};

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
    options.build_dir = Some(job.target_dir.join("bundler"));
    judge_bundle::bundle(job.build.manifest_path, job.build.binary, &options)
        .map_err(Reason::Bundler)
}

/// Gives the job that compiles it. Its flags depend on no path of the user's, so that all problems
/// share the compiled dependencies.
fn write_package<'a>(whole: &Job<'a>, bundle: Bundle) -> Result<Job<'a>> {
    let Job { build, metadata, .. } = *whole;
    let target_dir = whole.target_dir.join("shaken");
    let package = metadata.root_package().map_or("", |package| &package.name);
    let folder = target_dir.join("sources").join(package).join(build.binary);
    // Outside its package, the file is listed in dep-info by a full path, as a generated one.
    let (source, manifest_path) = (folder.join("bundled.rs"), folder.join("package/Cargo.toml"));
    let text = target_features::remove(&bundle.source);
    write_if_changed(&source, text.as_bytes())?;
    write_if_changed(&manifest_path, manifest(whole, package, &source, &bundle).as_bytes())?;
    // It keeps the versions of the indirect dependencies, and spares Cargo the network.
    let lock = metadata.workspace_root.as_std_path().join("Cargo.lock");
    let lock = fs::read(&lock).map_err(failed_to("read", &lock))?;
    write_if_changed(&manifest_path.with_file_name("Cargo.lock"), &lock)?;

    Ok(Job {
        cargo: Cargo::new(&manifest_path).with_toolchain(build.cargo, build.rustc),
        target_dir,
        local_folders: packages::parent_folders(metadata, is_from_crates_io),
        bundle: Some(bundle),
        ..*whole
    })
}

fn manifest(job: &Job, name: &str, source: &Path, bundle: &Bundle) -> String {
    let dependency = |used: &judge_bundle::Package| {
        let name = used.external_name.clone()?;
        let Package { name: package, version, .. } =
            &job.metadata[&PackageId { repr: used.id.clone() }];
        let (package, version) = (package.as_str(), format!("={version}"));
        let features = used.features.clone();
        let table = toml! {
            package = package
            version = version
            features = features
            default-features = false
        };
        Some((name, table.into()))
    };
    let dependencies: Table = bundle.packages.iter().filter_map(dependency).collect();
    let (binary, edition) = (job.build.binary, bundle.edition.to_string());
    let source = source.display().to_string();
    let manifest = toml! {
        dependencies = dependencies
        [package]
        name = name
        edition = edition
        resolver = "2"
        [[bin]]
        name = binary
        path = source
        [workspace]
    };
    manifest.to_string()
}

/// Cargo compiles a file again whenever it has been written.
fn write_if_changed(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(path, contents))
        .map_err(failed_to("write", path))
}
