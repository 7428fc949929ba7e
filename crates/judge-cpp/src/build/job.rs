//! Compiles one Cargo package to a module, and explains a failure.

use super::library::{self, Library, TARGET};
use super::request::{Build, Built, Settings};
use super::view::View;
use super::{cargo, packages};
use crate::error::{Reason, Result, failed_to};
use crate::{substitutes, wasm};
use cargo_metadata::{Metadata, PackageId};
use itertools::Itertools;
use judge_bundle::Bundle;
use judge_cargo::{Cargo, Compilation};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// Relocations tell addresses from other numbers. A C function is refused only if it is reached.
const LINKER_FLAGS: [&str; 2] = ["-Clink-arg=--emit-relocs", "-Clink-arg=--import-undefined"];

const WASM64_FLAGS: [&str; 6] = [
    // The C++ file brings its own stack, and low addresses are short to write.
    "-Clink-arg=--no-stack-first",
    "-Clink-arg=-zstack-size=16",
    "-Clink-arg=--global-base=16",
    // Otherwise a closure that calls itself through `dyn Fn` is inlined into itself again and again.
    "-Cllvm-args=-max-devirt-iterations=0",
    // `#[link(name = "c")]` names a library that does not exist for this target.
    "-Zlink-native-libraries=no",
    // From 0.3 on, getrandom then asks for entropy through an import.
    r#"--cfg=getrandom_backend="custom""#,
];

/// The same for getrandom 0.2.
const GETRANDOM_FEATURE: &str =
    r#"--config=profile.release.package.getrandom.rustflags=['--cfg=feature="custom"']"#;

const MISSING_FILE: &str = "the solution looks for a file. In C++ it finds none but `/dev/stdin`, \
    so it must be able to go on without; `include_str!` puts a file's text into the program";

/// What the target folder is called in a module.
const TARGET_DIR_ALIAS: &str = "target";

/// The build of the user's package, or of the one that holds its shaken file.
pub(super) struct Job<'a> {
    pub(super) build: &'a Build<'a>,
    pub(super) settings: &'a Settings,
    pub(super) library: &'a Library,
    /// What Cargo knows of the user's package, also when the shaken file is compiled.
    pub(super) metadata: &'a Metadata,
    pub(super) cargo: Cargo,
    pub(super) target_dir: PathBuf,
    /// The folders whose paths must not show in the module, and what to call each.
    pub(super) local_folders: Vec<(PathBuf, &'static str)>,
    /// The shaken file, if that is compiled in place of the user's package.
    pub(super) bundle: Option<Bundle>,
}

pub(super) struct Module {
    pub(super) built: Built,
    /// False if it imports something that a C++ file lacks.
    pub(super) is_translatable: bool,
}

pub(super) fn metadata(build: &Build, settings: &Settings) -> Result<Metadata> {
    let mut command = users_cargo(build, settings).command("metadata");
    // The user's own flags may name a processor that the target lacks.
    command.env("CARGO_ENCODED_RUSTFLAGS", "").args(["--filter-platform", TARGET]);
    // The bundler resolves the dependencies for this platform.
    command.args(settings.shake.then_some("--filter-platform=x86_64-unknown-linux-gnu"));
    cargo::run(&mut command, judge_cargo::metadata)
}

fn users_cargo(build: &Build, settings: &Settings) -> Cargo {
    Cargo::new(build.manifest_path)
        .with_toolchain(build.cargo, build.rustc)
        .with_features(&settings.features, settings.no_default_features)
}

impl<'a> Job<'a> {
    pub(super) fn new(
        build: &'a Build<'a>,
        settings: &'a Settings,
        library: &'a Library,
        metadata: &'a Metadata,
    ) -> Result<Self> {
        let (cargo, target_dir) =
            (users_cargo(build, settings), cargo::absolute(build.target_dir)?);
        let mut local_folders = packages::parent_folders(metadata, |package| {
            !metadata.workspace_members.contains(&package.id)
        });
        local_folders.push((metadata.workspace_root.clone().into(), "."));
        Ok(Self {
            build,
            settings,
            library,
            metadata,
            cargo,
            target_dir,
            local_folders,
            bundle: None,
        })
    }

    /// Compiles the module. The inner error is rustc's refusal, for [`Self::explain`].
    pub(super) fn compile(&self, view: View) -> Result<std::result::Result<Module, Compilation>> {
        let mut command = self.command("rustc")?;
        command.args(["--target", TARGET, "-Zprofile-rustflags"]);
        command.args(self.flags_for(view));
        command.arg(GETRANDOM_FEATURE);
        command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_PROFILE_RELEASE_LTO", "fat");
        let compilation = cargo::compile(&mut command, &self.target_dir, &self.rustc_flags())?;
        Ok(if compilation.succeeded { Ok(self.read(&compilation)?) } else { Err(compilation) })
    }

    /// Says why a build failed. The target is to blame only if the same code passes natively.
    pub(super) fn explain(&self, failure: &Compilation) -> Reason {
        let flags = self.cfg_flags().collect_vec();
        match self
            .command("check")
            .and_then(|mut it| cargo::compile(&mut it, &self.target_dir, &flags))
        {
            Ok(native) if native.succeeded => self.blame(failure),
            Ok(native) => Reason::Cargo(native.diagnostics),
            Err(reason) => reason,
        }
    }

    fn blame(&self, failure: &Compilation) -> Reason {
        // A generated source is shown where it really is.
        let real_place = format!("--> {}/", self.target_dir.display());
        let diagnostics =
            failure.diagnostics.replace(&format!("--> {TARGET_DIR_ALIAS}/"), &real_place);
        let Some(failed) = &failure.failed_package else { return Reason::Cargo(diagnostics) };
        let package = self.metadata.packages.iter().find(|package| package.id == *failed);
        if let Some(package) = package.filter(|package| !self.is_own(&package.id)) {
            let advice = match packages::brought_in_by(self.metadata, failed).last() {
                Some(direct) => format!(
                    ". It comes with `{direct}`, so give that `default-features = false`, and \
                     list the `features` that you use"
                ),
                None => String::new(),
            };
            // The rest of another crate's errors would only bury the advice.
            let diagnostics = diagnostics.split("\n\n").next().unwrap_or_default().into();
            let name = package.name.to_string();
            return Reason::UnsupportedCrate { name, target: TARGET, advice, diagnostics };
        }
        // These are the words of the one rustc that builds for wasm64.
        if diagnostics.contains("inline assembly is not stable yet on this architecture") {
            // Its notes advise a feature gate, which would not help.
            let place = diagnostics.split("  = ").next().unwrap_or_default();
            return Reason::Assembly { diagnostics: place.trim_end().into() };
        }
        Reason::NativeOnly { target: TARGET, diagnostics }
    }

    fn is_own(&self, id: &PackageId) -> bool {
        let members = &self.metadata.workspace_members;
        let is_wrapped = || {
            self.metadata[id].source.is_none()
                && packages::users(self.metadata, id).any(|user| members.contains(user))
        };
        members.contains(id) || (self.settings.is_wrapper && is_wrapped())
    }

    /// Cargo's flags that give the `cfg` values of `view` to the user's own crates.
    fn flags_for(&self, view: View) -> Vec<String> {
        let cfg = view.cfg().iter().map(|option| format!(", '--cfg={option}'")).join("");
        let flags = format!("['-Aexplicit-builtin-cfgs-in-flags'{cfg}]");
        let members = &self.metadata.workspace_members;
        let wrapped = (self.metadata.packages.iter())
            .filter(|package| !members.contains(&package.id) && self.is_own(&package.id))
            .map(|it| format!("package.'{}@{}'.rustflags={flags}", it.name, it.version));
        // `*` stands for every package outside the workspace that is not named.
        let settings = [format!("rustflags={flags}"), "package.'*'.rustflags=[]".into()];
        settings
            .into_iter()
            .chain(wrapped)
            .map(|it| format!("--config=profile.release.{it}"))
            .collect()
    }

    fn command(&self, subcommand: &str) -> Result<Command> {
        let mut command = self.cargo.command(subcommand);
        // The shaken file's package needs the user's Cargo configuration too.
        let manifest = cargo::absolute(self.build.manifest_path)?;
        command.current_dir(manifest.parent().unwrap_or(&manifest));
        command.args(["--bin", self.build.binary]);
        Ok(command)
    }

    fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.settings.cfg.iter().map(|name| format!("--cfg={name}"))
    }

    fn rustc_flags(&self) -> Vec<String> {
        let common = cargo::RELEASE_FLAGS.into_iter().chain(LINKER_FLAGS);
        let mut flags = common.map(String::from).chain(self.cfg_flags()).collect_vec();
        flags.extend(library::PANIC_FLAGS.into_iter().chain(WASM64_FLAGS).map(String::from));
        flags.push(format!("--sysroot={}", self.library.sysroot.display()));
        // rustc takes the last match, which must be the innermost folder.
        let target_dir = (self.target_dir.clone(), TARGET_DIR_ALIAS);
        let folders = self.local_folders.iter().chain([&target_dir]);
        for (folder, alias) in folders.sorted_by_key(|(folder, _)| folder.components().count()) {
            flags.push(format!("--remap-path-prefix={}={alias}", folder.display()));
        }
        flags
    }

    fn read(&self, Compilation { artifacts, .. }: &Compilation) -> Result<Module> {
        let mut files = artifacts.iter().rev().flat_map(|artifact| &artifact.filenames);
        let file = files.find(|file| file.extension() == Some("wasm"));
        let file = file.ok_or(Reason::NoMain)?.as_std_path();
        let wasm = fs::read(file).map_err(failed_to("read", file))?;

        // A module that cannot be read is for the translator to refuse.
        let module = wasm::Module::parse(&wasm).ok();
        let seeks_file =
            module.as_ref().is_some_and(|it| substitutes::has_note(it, "missing_file"));
        let mut warnings = Vec::from_iter(seeks_file.then(|| MISSING_FILE.into()));
        warnings.extend(self.bundle.iter().flat_map(|bundle| bundle.warnings.clone()));
        let is_translatable = module.is_some_and(|it| substitutes::provides_all_imports(&it));

        let linked = artifacts.iter().filter(|it| cargo::is_for(TARGET, it));
        let bundled = self.bundle.iter().flat_map(|bundle| &bundle.packages);
        let inlined = bundled.filter(|it| it.external_name.is_none()).map(|it| &it.id);
        let used = linked.map(|it| &it.package_id.repr).chain(inlined).collect_vec();
        let foreign = (self.metadata.packages.iter())
            .filter(|package| used.contains(&&package.id.repr) && !self.is_own(&package.id));
        let notices = packages::notices(foreign);
        let root = self.metadata.workspace_root.as_std_path();
        let files = self.bundle.iter().flat_map(|bundle| &bundle.files);
        let bundled_files = files.map(|file| root.join(file)).collect();
        let built = Built { wasm, notices, warnings, bundled_files, bundle: self.bundle.clone() };
        Ok(Module { built, is_translatable })
    }
}
