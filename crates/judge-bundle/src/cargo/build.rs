//! What `cargo check` leaves behind: the results of build scripts, and compiled crates.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Artifact, BuildScript, Message, PackageId};

use super::command::{Selection, rejection, run};
use crate::model::{Error, Unit};

/// Runs Cargo the first time that something of this is needed, which for most programs is never.
#[derive(Default)]
pub(crate) struct Build {
    selection: Selection,
    target_dir: PathBuf,
    /// What each package can depend on, by the name that it knows it by.
    dependencies: HashMap<PackageId, Vec<(String, PackageId)>>,
    checked: OnceCell<Result<Checked, Error>>,
    rustc: OnceCell<Result<PathBuf, Error>>,
}

struct Checked {
    scripts: Vec<BuildScript>,
    artifacts: Vec<Artifact>,
    /// What to say if a crate is missing. A failure further on does not matter: the solution
    /// itself may compile only with its judge's `cfg` names.
    failure: Error,
}

impl Build {
    pub(super) fn new(
        selection: Selection,
        target_dir: PathBuf,
        dependencies: HashMap<PackageId, Vec<(String, PackageId)>>,
    ) -> Self {
        Self { selection, target_dir, dependencies, ..Self::default() }
    }

    #[cfg(test)]
    pub(crate) fn without_cargo(folder: &Path) -> Self {
        let selection =
            Selection { manifest_path: folder.join("Cargo.toml"), ..Selection::default() };
        Self::new(selection, folder.into(), HashMap::new())
    }

    /// For the bundler's own files.
    pub(crate) fn folder(&self) -> PathBuf {
        self.target_dir.join("judge-bundle")
    }

    /// The compiler that Cargo uses for this package, wherever it is then run.
    pub(crate) fn rustc(&self) -> Result<&Path, Error> {
        let find = || {
            let output = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
                .args(["--print", "sysroot"])
                .current_dir(self.selection.manifest_path.with_file_name(""))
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
        let checked = self.checked()?;
        // A package that build scripts use as well is built for them first.
        let script = checked.scripts.iter().rfind(|script| script.package_id == unit.package_id);
        let script = script.ok_or_else(|| checked.failure.clone())?;
        script.cfgs.iter().for_each(|cfg| unit.cfg.enable(cfg));
        script.env.iter().for_each(|(name, value)| unit.environment.set(name, value));
        unit.environment.set("OUT_DIR", script.out_dir.as_str());
        Ok(())
    }

    /// The compiled library of `unit`: one that rustc can load if it is a procedural macro's, and
    /// otherwise one to check against.
    pub(crate) fn library(&self, unit: &Unit) -> Result<&Path, Error> {
        let checked = self.checked()?;
        checked.library(&unit.package_id, unit.is_proc_macro).ok_or_else(|| checked.failure.clone())
    }

    /// The arguments that make `units` known to rustc.
    pub(crate) fn externs<'a>(
        &self,
        units: impl Iterator<Item = &'a Unit>,
    ) -> Result<Vec<OsString>, Error> {
        let mut arguments = Vec::new();
        for unit in units {
            arguments.extend(extern_arguments(&unit.name, self.library(unit)?));
        }
        Ok(arguments)
    }

    /// The arguments with which Cargo compiled the procedural macro's crate `unit`.
    pub(crate) fn macro_arguments(&self, unit: &Unit) -> Result<Vec<OsString>, Error> {
        let checked = self.checked()?;
        let own = checked.artifacts.iter().filter(|it| it.package_id == unit.package_id);
        let features = own.flat_map(|it| &it.features).map(|it| format!("--cfg=feature={it:?}"));
        let scripts = checked.scripts.iter().filter(|it| it.package_id == unit.package_id);
        let cfgs = scripts.flat_map(|it| &it.cfgs).map(|it| format!("--cfg={it}"));
        let mut arguments: Vec<_> = features.chain(cfgs).map(OsString::from).collect();
        for (name, package) in self.dependencies.get(&unit.package_id).into_iter().flatten() {
            let library = checked.library(package, true);
            arguments.extend(library.into_iter().flat_map(|it| extern_arguments(name, it)));
        }
        Ok(arguments)
    }

    fn checked(&self) -> Result<&Checked, Error> {
        self.checked.get_or_init(|| self.check()).as_ref().map_err(Error::clone)
    }

    fn check(&self) -> Result<Checked, Error> {
        let mut command = self.selection.command("check");
        command.args(["--release", "--keep-going", "--bin", &self.selection.binary]);
        command.args(["--message-format", "json-render-diagnostics", "--target-dir"]);
        // A configured `build.build-dir` would otherwise be shared with the user's own builds.
        command.arg(&self.target_dir).env("CARGO_BUILD_BUILD_DIR", &self.target_dir);
        let output = run(&mut command)?;
        let (mut scripts, mut artifacts) = (Vec::new(), Vec::new());
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            match message {
                Message::BuildScriptExecuted(script) => scripts.push(script),
                Message::CompilerArtifact(it)
                    if !it.target.is_custom_build() && !it.target.is_bin() =>
                {
                    artifacts.push(it);
                }
                _ => {}
            }
        }
        Ok(Checked { scripts, artifacts, failure: rejection(&output) })
    }
}

impl Checked {
    /// What runs inside the compiler is built in full. The rest is only checked.
    fn library(&self, package: &PackageId, is_built: bool) -> Option<&Path> {
        let own = self.artifacts.iter().filter(|artifact| artifact.package_id == *package);
        let files = own.filter_map(|artifact| artifact.filenames.first());
        let best = files.max_by_key(|file| (file.extension() != Some("rmeta")) == is_built);
        best.map(|file| file.as_std_path())
    }
}

fn extern_arguments(name: &str, library: &Path) -> [OsString; 2] {
    let (mut named, mut search) = (OsString::from("--extern="), OsString::from("-Ldependency="));
    named.extend([name.as_ref(), "=".as_ref(), library.as_os_str()]);
    search.push(library.with_file_name(""));
    [named, search]
}
