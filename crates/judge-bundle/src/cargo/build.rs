//! Has Cargo compile dependencies on demand: to run their build scripts and procedural macros, and
//! to check a draft of the bundle against the judge's crates. Most programs need none of these.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cargo_metadata::PackageId;
use cargo_metadata::camino::Utf8PathBuf;
use judge_cargo::{BuildFolder, Cargo, Compilation, Toolchain};

use super::cache::Cache;
use super::selection::Selection;
use super::subset::Subsets;
use crate::model::{Error, Unit};

/// What each package can depend on, by the name that it knows it by.
type Edges = HashMap<PackageId, Vec<(String, PackageId)>>;

#[derive(Default)]
pub(crate) struct Build {
    selection: Selection,
    target_dir: PathBuf,
    edges: Edges,
    subsets: Subsets,
    checks: RefCell<Vec<Rc<Check>>>,
    rustc: OnceCell<Result<PathBuf, Error>>,
}

/// One run of `cargo check`.
struct Check {
    /// The packages that it covers. None if it covers the solution with all of its dependencies.
    subset: Option<BTreeSet<PackageId>>,
    compilation: Compilation,
}

impl Build {
    pub(super) fn new(
        selection: Selection,
        target_dir: PathBuf,
        edges: Edges,
        subsets: Subsets,
    ) -> Self {
        Self { selection, target_dir, edges, subsets, ..Self::default() }
    }

    #[cfg(test)]
    pub(crate) fn without_cargo(folder: &Path, rustc: Option<PathBuf>) -> Self {
        let selection =
            Selection { manifest_path: folder.join("Cargo.toml"), ..Selection::default() };
        let rustc = rustc.map_or_else(OnceCell::new, |path| Ok(path).into());
        Self { selection, target_dir: folder.into(), rustc, ..Self::default() }
    }

    pub(crate) fn cache(&self) -> Cache {
        Cache::new(&self.target_dir)
    }

    /// The compiler that Cargo uses for this package, wherever it is then run.
    pub(crate) fn rustc(&self) -> Result<&Path, Error> {
        let find = || Ok(Toolchain::for_folder(&self.selection.folder())?.rustc());
        self.rustc.get_or_init(find).as_deref().map_err(Error::clone)
    }

    /// Adds the cfgs and variables from the crate's build script, if it has one.
    pub(crate) fn configure(&self, unit: &mut Unit) -> Result<(), Error> {
        if !unit.has_build_script {
            return Ok(());
        }
        let check = self.check(&[&unit.package_id])?;
        // A package that build scripts use as well is built for them first.
        let mut scripts = check.compilation.build_scripts.iter();
        let script = scripts.rfind(|script| script.package_id == unit.package_id);
        let script = script.ok_or_else(|| check.failure())?;
        script.cfgs.iter().for_each(|cfg| unit.cfg.enable(cfg));
        script.env.iter().for_each(|(name, value)| unit.environment.set(name, value));
        unit.environment.set("OUT_DIR", script.out_dir.as_str());
        Ok(())
    }

    /// The compiled library of a procedural macro's crate.
    pub(crate) fn macro_library(&self, unit: &Unit) -> Result<PathBuf, Error> {
        Ok(self.check(&[&unit.package_id])?.library_of(unit)?[0].clone().into())
    }

    /// The arguments that make `units` known to rustc.
    pub(crate) fn externs(&self, units: &[&Unit]) -> Result<Vec<OsString>, Error> {
        if units.is_empty() {
            return Ok(Vec::new());
        }
        // All come from one build, so that they agree on the types that they share.
        let check = self.check(&units.iter().map(|unit| &unit.package_id).collect::<Vec<_>>())?;
        let mut arguments = check.compilation.search_paths();
        for unit in units {
            arguments.extend(extern_arguments(&unit.name, check.library_of(unit)?));
        }
        Ok(arguments)
    }

    /// The user's own files that build scripts and procedural macros were made from, or have read.
    pub(crate) fn inputs(&self) -> BTreeSet<PathBuf> {
        self.checks.borrow().iter().flat_map(|check| check.compilation.inputs.clone()).collect()
    }

    /// The arguments with which Cargo compiled the procedural macro's crate `unit`.
    pub(crate) fn macro_arguments(&self, unit: &Unit) -> Result<Vec<OsString>, Error> {
        let check = self.check(&[&unit.package_id])?;
        let Compilation { artifacts, build_scripts, .. } = &check.compilation;
        let own = artifacts.iter().filter(|it| it.package_id == unit.package_id);
        let features = own.flat_map(|it| &it.features).map(|it| format!("--cfg=feature={it:?}"));
        let scripts = build_scripts.iter().filter(|it| it.package_id == unit.package_id);
        let cfgs = scripts.flat_map(|it| &it.cfgs).map(|it| format!("--cfg={it}"));
        let mut arguments: Vec<_> = features.chain(cfgs).map(OsString::from).collect();
        arguments.extend(check.compilation.search_paths());
        for (name, package) in self.edges.get(&unit.package_id).into_iter().flatten() {
            let library = check.library(package, true);
            arguments.extend(library.into_iter().flat_map(|it| extern_arguments(name, it)));
        }
        Ok(arguments)
    }

    /// A run of Cargo that covers `wanted`: an earlier one, or the smallest that can be made.
    fn check(&self, wanted: &[&PackageId]) -> Result<Rc<Check>, Error> {
        if let Some(earlier) = self.checks.borrow().iter().find(|check| check.covers(wanted)) {
            return Ok(Rc::clone(earlier));
        }
        let subset = self.subsets.closure(wanted);
        let compilation = self.compile(subset.as_ref())?;
        let check = Rc::new(Check { subset, compilation });
        self.checks.borrow_mut().push(Rc::clone(&check));
        Ok(check)
    }

    fn compile(&self, subset: Option<&BTreeSet<PackageId>>) -> Result<Compilation, Error> {
        let Selection { workspace_root, binary, is_example, .. } = &self.selection;
        let toolchain = Toolchain::for_folder(&self.selection.folder())?;
        let own = self.cache().path(workspace_root);
        let folder = match subset.is_some_and(|it| self.subsets.is_all_downloaded(it)) {
            true => BuildFolder::shared(&toolchain, "bundler", &own)?,
            false => BuildFolder::at(&own)?,
        };
        let cargo = match subset {
            Some(subset) => {
                let scratch = folder.scratch("subset").following(workspace_root);
                Cargo::new(&scratch.write_alone(&self.subsets.package(subset))?)
            }
            None => self
                .selection
                .cargo()
                .args([if *is_example { "--example" } else { "--bin" }, binary]),
        };
        // A failure further on does not matter: the solution may compile only with its judge's
        // cfgs.
        let cargo = cargo.args(["--keep-going", "--target", toolchain.host()]).in_plain_release();
        let cargo = cargo.in_folder(&self.selection.folder()).with_rustflags(&[]).sealed();
        Ok(folder.compile(&cargo, "check")?)
    }
}

impl Check {
    fn covers(&self, wanted: &[&PackageId]) -> bool {
        self.subset.as_ref().is_none_or(|subset| wanted.iter().all(|id| subset.contains(id)))
    }

    fn library_of(&self, unit: &Unit) -> Result<&[Utf8PathBuf], Error> {
        self.library(&unit.package_id, unit.is_proc_macro).ok_or_else(|| self.failure())
    }

    /// The files of a package's library. What runs inside the compiler `is_built` in full, and the
    /// rest is only checked.
    fn library(&self, package: &PackageId, is_built: bool) -> Option<&[Utf8PathBuf]> {
        let own = self.compilation.artifacts.iter().filter(|artifact| {
            let target = &artifact.target;
            artifact.package_id == *package
                && !target.is_custom_build()
                && !target.is_bin()
                && !target.is_example()
        });
        let files = own.map(|artifact| &artifact.filenames[..]).filter(|files| !files.is_empty());
        files.max_by_key(|files| (files[0].extension() != Some("rmeta")) == is_built)
    }

    /// The error for something that this run should have made.
    fn failure(&self) -> Error {
        judge_cargo::Error::Failed(self.compilation.diagnostics()).into()
    }
}

/// A library's code and its metadata may be in two files, and rustc then needs both.
fn extern_arguments(name: &str, files: &[Utf8PathBuf]) -> Vec<OsString> {
    let metadata = files.iter().skip(1).filter(|file| file.extension() == Some("rmeta"));
    files
        .iter()
        .take(1)
        .chain(metadata)
        .map(|file| format!("--extern={name}={file}").into())
        .collect()
}
