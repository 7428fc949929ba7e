//! Compiles the file that the bundler makes of what `main` reaches.
//!
//! The file holds the user's own crates. Those of crates.io stay dependencies of a generated
//! package, if the file names them: so they are compiled once, and see the target as it is.

use super::job::{Job, Module};
use super::{packages, target_features};
use crate::error::{Reason, Result, failed_to};
use cargo_metadata::{Package, PackageId};
use itertools::Itertools;
use judge_bundle::{Bundle, Edition, Options, ProvidedCrate};
use judge_cargo::Cargo;
use std::fs;
use std::path::Path;
use toml::{Table, toml};

/// The bundler would otherwise drop the code for WebAssembly, which no judge of Rust runs.
const TARGET_CFG: [&str; 3] =
    [r#"target_arch="wasm64""#, r#"target_family="wasm""#, r#"target_os="unknown""#];

pub(super) fn compile(whole: &Job) -> Result<Module> {
    let metadata = whole.metadata;
    let local = metadata.packages.iter().filter(|package| !is_from_crates_io(package));
    let mut to_inline = local.map(|package| &package.id).collect_vec();
    let mut first_failure = None;
    loop {
        // A crate cannot be left to Cargo if it is built on one that is in the file.
        let inlined = packages::with_users(metadata, to_inline.clone());
        let external = metadata.packages.iter().filter(|package| !inlined.contains(&package.id));
        let bundle = match bundle(whole, external) {
            Ok(bundle) => bundle,
            Err(error) => return Err(first_failure.unwrap_or(error)),
        };
        let job = write_package(whole, &bundle)?;
        let failure = match job.compile()? {
            Ok(mut module) => {
                let root = metadata.workspace_root.as_std_path();
                module.built.bundled_files = bundle.files.iter().map(|it| root.join(it)).collect();
                module.built.warnings.extend(bundle.warnings.clone());
                module.built.bundle = Some(bundle);
                return Ok(module);
            }
            Err(failure) => failure,
        };
        let reason = first_failure.unwrap_or_else(|| job.explain(&failure));
        // What is reached of a crate may build where the whole of it does not.
        let is_failed = |id: &&PackageId| Some(*id) == failure.failed_package.as_ref();
        match metadata.packages.iter().map(|package| &package.id).find(is_failed) {
            Some(failed) if !inlined.contains(failed) => to_inline.push(failed),
            _ => return Err(reason),
        }
        first_failure = Some(reason);
    }
}

fn is_from_crates_io(package: &Package) -> bool {
    package.source.as_ref().is_some_and(|source| source.is_crates_io())
}

/// With no `system`, `cfg(unix)` and its alternative both stay in the file.
fn bundle<'a>(job: &Job, external: impl Iterator<Item = &'a Package>) -> Result<Bundle> {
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
    options.crates = external.map(with_all_features).collect();
    options.build_dir = Some(job.target_dir.join("bundler"));
    judge_bundle::bundle(job.build.manifest_path, job.build.binary, &options)
        .map_err(Reason::Bundler)
}

/// Gives the job that compiles it. Its flags depend on no path of the user's, so that all problems
/// share the compiled dependencies.
fn write_package<'a>(whole: &Job<'a>, bundle: &Bundle) -> Result<Job<'a>> {
    let Job { build, metadata, .. } = *whole;
    let target_dir = whole.target_dir.join("shaken");
    let package = metadata.root_package().map_or("", |package| &package.name);
    let folder = target_dir.join("sources").join(package).join(build.binary);
    // Outside its package, the file is listed in dep-info by a full path, as a generated one.
    let (source, manifest_path) = (folder.join("bundled.rs"), folder.join("package/Cargo.toml"));
    let text = target_features::remove(&bundle.source);
    write_if_changed(&source, text.as_bytes())?;
    write_if_changed(&manifest_path, manifest(whole, package, &source, bundle).as_bytes())?;
    // It keeps the versions of the indirect dependencies, and spares Cargo the network.
    let lock = metadata.workspace_root.as_std_path().join("Cargo.lock");
    let lock = fs::read(&lock).map_err(failed_to("read", &lock))?;
    write_if_changed(&manifest_path.with_file_name("Cargo.lock"), &lock)?;

    let inlined = bundle.packages.iter().filter(|it| it.external_name.is_none());
    let inlined = inlined.map(|package| PackageId { repr: package.id.clone() }).collect();
    Ok(Job {
        cargo: Cargo::new(&manifest_path).with_toolchain(build.cargo, build.rustc),
        target_dir,
        local_folders: packages::parent_folders(metadata, is_from_crates_io),
        inlined,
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
