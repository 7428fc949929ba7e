//! Has Cargo compile dependencies on demand: to run their build scripts and procedural macros, and
//! to check a draft of the bundle against the judge's crates. Most programs need none of these.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use cargo_metadata::PackageId;
use judge_cargo::{Cargo, Compilation};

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
        let find = || {
            let output = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
                .args(["--print", "sysroot"])
                .current_dir(self.selection.folder())
                .output()
                .map_err(|error| Error::new(format!("cannot run rustc: {error}")))?;
            let sysroot = String::from_utf8_lossy(&output.stdout);
            Ok(Path::new(sysroot.trim_end()).join(format!("bin/rustc{EXE_SUFFIX}")))
        };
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
        Ok(self.check(&[&unit.package_id])?.library_of(unit)?.into())
    }

    /// The arguments that make `units` known to rustc.
    pub(crate) fn externs(&self, units: &[&Unit]) -> Result<Vec<OsString>, Error> {
        let mut arguments = Vec::new();
        // All come from one build, so that they agree on the types that they share.
        let packages: Vec<_> = units.iter().map(|unit| &unit.package_id).collect();
        for unit in units {
            arguments
                .extend(extern_arguments(&unit.name, self.check(&packages)?.library_of(unit)?));
        }
        Ok(arguments)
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
        let mut command = self.check_command(subset.as_ref())?;
        // A failure further on does not matter: the solution may compile only with its judge's
        // cfgs.
        command.args(["--release", "--keep-going", "--message-format=json"]);
        let compilation = judge_cargo::compile(&mut command, &self.target_dir)?;
        let check = Rc::new(Check { subset, compilation });
        self.checks.borrow_mut().push(Rc::clone(&check));
        Ok(check)
    }

    fn check_command(&self, subset: Option<&BTreeSet<PackageId>>) -> Result<Command, Error> {
        let Some(subset) = subset else {
            let mut command = self.selection.command("check");
            command.args(["--bin", &self.selection.binary]);
            return Ok(command);
        };
        let manifest = self.subsets.write(subset, &self.cache()).map_err(|error| {
            Error::new(format!("cannot write in {}: {error}", self.target_dir.display()))
        })?;
        let mut command = Cargo::new(&manifest).command("check");
        // The user's configuration and toolchain are found from the working directory.
        command.current_dir(self.selection.folder());
        Ok(command)
    }
}

impl Check {
    fn covers(&self, wanted: &[&PackageId]) -> bool {
        self.subset.as_ref().is_none_or(|subset| wanted.iter().all(|id| subset.contains(id)))
    }

    fn library_of(&self, unit: &Unit) -> Result<&Path, Error> {
        self.library(&unit.package_id, unit.is_proc_macro).ok_or_else(|| self.failure())
    }

    /// What runs inside the compiler `is_built` in full. The rest is only checked.
    fn library(&self, package: &PackageId, is_built: bool) -> Option<&Path> {
        let own = self.compilation.artifacts.iter().filter(|artifact| {
            let target = &artifact.target;
            artifact.package_id == *package && !target.is_custom_build() && !target.is_bin()
        });
        let files = own.filter_map(|artifact| artifact.filenames.first());
        let best = files.max_by_key(|file| (file.extension() != Some("rmeta")) == is_built);
        best.map(|file| file.as_std_path())
    }

    /// The error for something that this run should have made.
    fn failure(&self) -> Error {
        judge_cargo::Error::Failed(self.compilation.diagnostics.clone()).into()
    }
}

fn extern_arguments(name: &str, library: &Path) -> [OsString; 2] {
    let (mut named, mut search) = (OsString::from("--extern="), OsString::from("-Ldependency="));
    named.extend([name.as_ref(), "=".as_ref(), library.as_os_str()]);
    search.push(library.with_file_name(""));
    [named, search]
}
