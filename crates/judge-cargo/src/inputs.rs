//! Finds what Cargo has reused although its sources are no longer the same.
//!
//! Cargo notices a changed source only if it is newer than the last build, which a file that was
//! moved into place need not be. So each product of a local package gets a record of its sources'
//! contents, and is believed only while those match.

use crate::cache::is_downloaded;
use crate::compilation::{Compilation, is_local};
use crate::files::{digest, files_in, last_change, modified, name_for, update};
use cargo_metadata::{Artifact, BuildScript};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::DirEntry;

/// Builds with different flags or features can take turns at one path.
const REMEMBERED_BUILDS: usize = 8;

/// A compiled crate, or the run of a build script.
struct Product<'a> {
    /// The package's manifest.
    manifest: &'a Path,
    path: &'a Path,
    /// Tells this build from others at the same path.
    written: Option<SystemTime>,
    is_reused: bool,
    /// None if Cargo has not listed them yet.
    sources: Option<Vec<PathBuf>>,
}

#[derive(Deserialize, Serialize)]
struct Record {
    written: Option<SystemTime>,
    /// When the command began that made it.
    started: SystemTime,
    digest: Option<String>,
}

/// One command's view of the records in a build folder.
pub(crate) struct Audit<'a> {
    pub(crate) records: PathBuf,
    pub(crate) target_dir: &'a Path,
    pub(crate) started: SystemTime,
}

impl Audit<'_> {
    /// Fills in the compilation's inputs, and returns the manifests of the packages that are stale.
    pub(crate) fn stale_packages(&self, compilation: &mut Compilation) -> Vec<PathBuf> {
        let Compilation { artifacts, build_scripts, succeeded, inputs, .. } = compilation;
        let local = || artifacts.iter().filter(|artifact| is_local(&artifact.package_id));
        let runs = build_scripts.iter().filter_map(|script| {
            let compiled = local().find(|artifact| artifact.package_id == script.package_id)?;
            Some(self.run_of(script, compiled.manifest_path.as_ref()))
        });
        let mut stale = Vec::new();
        for product in local().filter_map(|it| self.crate_of(it, *succeeded)).chain(runs) {
            if !self.is_current(&product) {
                stale.push(product.manifest.into());
            }
            inputs.extend(product.sources.iter().flatten().flat_map(|path| path.canonicalize()));
        }
        stale
    }

    fn is_current(&self, product: &Product) -> bool {
        let file = self.records.join(name_for((product.manifest, product.path)));
        let mut records: Vec<Record> =
            serde_json::from_slice(&fs::read(&file).unwrap_or_default()).unwrap_or_default();
        if !product.is_reused {
            records.insert(
                0,
                Record { written: product.written, started: self.started, digest: None },
            );
            records.truncate(REMEMBERED_BUILDS);
        }
        let Some(record) = records.iter_mut().find(|it| it.written == product.written) else {
            return false;
        };
        if let Some(sources) = &product.sources {
            let now = digest(sources);
            // A file that changed during the build may not be the one that was read.
            if sources.iter().all(|source| last_change(source) <= Some(record.started)) {
                record.digest.get_or_insert_with(|| now.clone());
            }
            if product.is_reused && record.digest != Some(now) {
                return false;
            }
        }
        // A record that cannot be written only costs another build.
        let _ = update(&file, serde_json::to_vec(&records).unwrap_or_default());
        true
    }

    fn crate_of<'a>(&self, artifact: &'a Artifact, has_succeeded: bool) -> Option<Product<'a>> {
        let path = artifact.executable.as_ref().or(artifact.filenames.first())?.as_std_path();
        let root = artifact.target.src_path.as_std_path();
        let lists = artifact.filenames.iter().flat_map(|file| dep_info_files(file.as_ref()));
        let mut lists = lists.filter_map(|file| read_dep_info(&file, root));
        // Cargo writes its lists only once the whole command has succeeded.
        let sources = lists.find(|(is_cargos, _)| has_succeeded || !is_cargos).map(|list| list.1);
        let sources = sources.or_else(|| has_succeeded.then(|| vec![root.into()]));
        Some(Product {
            manifest: artifact.manifest_path.as_ref(),
            path,
            written: modified(path),
            is_reused: artifact.fresh,
            sources: sources.map(|sources| self.only_own(sources)),
        })
    }

    /// A script's sources are what it named in `rerun-if-changed` lines or, without any, its whole
    /// package. Cargo keeps what the script printed near its `OUT_DIR`.
    fn run_of<'a>(&self, script: &'a BuildScript, manifest: &'a Path) -> Product<'a> {
        let (out_dir, package) = (script.out_dir.as_std_path(), manifest.with_file_name(""));
        let kept = files_in(out_dir.parent().unwrap_or(out_dir), |entry| entry.path() != out_dir);
        let printed: Vec<_> = kept.iter().filter_map(|it| fs::read_to_string(it).ok()).collect();
        let named = printed.iter().flat_map(|text| text.lines()).filter_map(|line| {
            line.strip_prefix("cargo:")?.trim_start_matches(':').strip_prefix("rerun-if-changed=")
        });
        let mut sources: Vec<_> = named.map(|path| package.join(path.trim())).collect();
        if sources.is_empty() {
            sources.push(package);
        }
        let is_source = |entry: &DirEntry| {
            let (name, path) = (entry.file_name().as_encoded_bytes(), entry.path());
            let is_apart = ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|it| path.join(it).exists());
            !is_apart && !matches!(name, b"target" | b"Cargo.lock" | [b'.', ..])
        };
        let expand = |it: PathBuf| if it.is_dir() { files_in(&it, is_source) } else { vec![it] };
        let written = kept.iter().filter_map(|file| modified(file)).max();
        Product {
            manifest,
            path: out_dir,
            written,
            is_reused: written < Some(self.started),
            sources: Some(self.only_own(sources.into_iter().flat_map(expand).collect())),
        }
    }

    fn only_own(&self, mut sources: Vec<PathBuf>) -> Vec<PathBuf> {
        sources.retain(|it| !it.starts_with(self.target_dir) && !is_downloaded(it) && !it.is_dir());
        sources
    }
}

/// The dep-info files that may describe an artifact. They lie beside it, under its name with or
/// without `lib`. A build script's has another name, but the folder to itself.
fn dep_info_files(artifact: &Path) -> Vec<PathBuf> {
    let name = artifact.file_stem().unwrap_or_default().to_string_lossy();
    if name.starts_with("build-script-") {
        let is_list = |entry: &DirEntry| entry.path().extension().is_some_and(|it| it == "d");
        return files_in(&artifact.with_file_name(""), is_list);
    }
    let names = [Some(&*name), name.strip_prefix("lib")].into_iter().flatten();
    names.map(|name| artifact.with_file_name(format!("{name}.d"))).collect()
}

/// Whether Cargo wrote the file, and not rustc, and the sources in it. `root` is the crate's root.
fn read_dep_info(file: &Path, root: &Path) -> Option<(bool, Vec<PathBuf>)> {
    let rules = fs::read_to_string(file).ok()?;
    // The other rules repeat the first.
    let (target, names) = rules.lines().next()?.split_once(": ")?;
    let names = names.replace("\\ ", "\0");
    let names = names.split(' ').filter(|name| !name.is_empty()).map(|it| it.replace('\0', " "));
    let sources: Vec<_> = names.map(PathBuf::from).collect();
    // rustc lists the crate's root first, which shows where its relative paths start.
    let base = root.ancestors().nth(sources.first()?.components().count()).unwrap_or(root);
    Some((!target.ends_with(".d"), sources.iter().map(|source| base.join(source)).collect()))
}
