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
use judge_cargo::{BuildFolder, Cargo, Compilation, Toolchain};
use std::env;
use std::fs;
use std::path::PathBuf;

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

pub(super) const SHAKEN_FILE: &str = "bundled.rs";

/// What the build folder is called in a module.
const TARGET_DIR_ALIAS: &str = "target";

/// The build of the user's package, or of the one that holds its shaken file.
pub(super) struct Job<'a> {
    pub(super) build: &'a Build<'a>,
    pub(super) settings: &'a Settings,
    pub(super) library: &'a Library,
    /// What Cargo knows of the user's package, also when the shaken file is compiled.
    pub(super) metadata: &'a Metadata,
    pub(super) toolchain: &'a Toolchain,
    /// With the package and the target to build.
    pub(super) cargo: Cargo,
    pub(super) folder: BuildFolder,
    /// The folders whose paths must not show in the module, and what to call each.
    pub(super) local_folders: Vec<(PathBuf, &'static str)>,
    /// The shaken file, if that is compiled in place of the user's package, and where it is.
    pub(super) bundle: Option<(Bundle, PathBuf)>,
}

pub(super) struct Module {
    pub(super) built: Built,
    /// False if it imports something that a C++ file lacks.
    pub(super) is_translatable: bool,
}

pub(super) fn metadata(
    build: &Build,
    settings: &Settings,
    toolchain: &Toolchain,
) -> Result<Metadata> {
    // The user's own flags may name a processor that the target lacks.
    let cargo = users_cargo(build, settings, toolchain).with_cfg(&settings.cfg);
    // The bundler resolves the dependencies for the second platform.
    let platforms =
        [TARGET].into_iter().chain(settings.shake.then_some("x86_64-unknown-linux-gnu"));
    Ok(cargo.args(platforms.map(|it| format!("--filter-platform={it}"))).metadata()?)
}

fn users_cargo(build: &Build, settings: &Settings, toolchain: &Toolchain) -> Cargo {
    Cargo::new(build.manifest_path)
        .with_toolchain(toolchain)
        .with_features(&settings.features, settings.no_default_features)
}

impl<'a> Job<'a> {
    pub(super) fn new(
        build: &'a Build<'a>,
        settings: &'a Settings,
        library: &'a Library,
        toolchain: &'a Toolchain,
        metadata: &'a Metadata,
    ) -> Result<Self> {
        let kind = if settings.example { "--example" } else { "--bin" };
        let cargo = users_cargo(build, settings, toolchain).args([kind, build.binary]);
        let mut local_folders = packages::parent_folders(metadata, |package| {
            !metadata.workspace_members.contains(&package.id)
        });
        // A target's file can lie outside its workspace, as a loose file's does.
        let targets = metadata.workspace_packages().into_iter().flat_map(|it| &it.targets);
        let outside = targets.filter(|it| !it.src_path.starts_with(&metadata.workspace_root));
        let outside = outside.filter_map(|target| target.src_path.parent()).unique();
        local_folders.extend(outside.map(|folder| (folder.into(), "")));
        local_folders.push((metadata.workspace_root.clone().into(), "."));
        Ok(Self {
            build,
            settings,
            library,
            metadata,
            toolchain,
            cargo,
            folder: BuildFolder::at(&build.target_dir.join("whole"))?,
            local_folders,
            bundle: None,
        })
    }

    /// Compiles the module. The inner error is rustc's refusal, for [`Self::explain`].
    pub(super) fn compile(&self, view: View) -> Result<std::result::Result<Module, Compilation>> {
        let cargo = cargo::release(self.cargo.clone(), TARGET, &self.rustc_flags())
            .args(["-Zprofile-rustflags", GETRANDOM_FEATURE])
            .args(self.flags_for(view))
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_PROFILE_RELEASE_LTO", "fat");
        let compilation = self.folder.compile(&cargo, "rustc")?;
        Ok(if compilation.succeeded { Ok(self.read(&compilation)?) } else { Err(compilation) })
    }

    /// Says why a build failed. The target is to blame only if the same code passes natively.
    pub(super) fn explain(&self, failure: &Compilation) -> Reason {
        let flags = self.cfg_flags().collect_vec();
        let cargo = cargo::release(self.cargo.clone(), self.toolchain.host(), &flags);
        match self.folder.compile(&cargo, "check") {
            Ok(native) if native.succeeded => self.blame(failure),
            Ok(native) => Reason::Cargo(self.diagnostics(&native)),
            Err(error) => error.into(),
        }
    }

    /// The errors, with each generated source shown where it really is.
    fn diagnostics(&self, failure: &Compilation) -> String {
        let real_folder = format!("--> {}/", self.folder.path().display());
        let text = failure.diagnostics().replace(&format!("--> {TARGET_DIR_ALIAS}/"), &real_folder);
        let Some((_, file)) = &self.bundle else { return text };
        text.replace(&format!("--> {SHAKEN_FILE}"), &format!("--> {}", file.display()))
    }

    fn blame(&self, failure: &Compilation) -> Reason {
        let diagnostics = self.diagnostics(failure);
        let Some(failed) = failure.failed_package() else { return Reason::Cargo(diagnostics) };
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

    fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.settings.cfg.iter().map(|name| format!("--cfg={name}"))
    }

    fn rustc_flags(&self) -> Vec<String> {
        let common = cargo::RELEASE_FLAGS.into_iter().chain(LINKER_FLAGS);
        let mut flags = common.map(String::from).chain(self.cfg_flags()).collect_vec();
        flags.extend(library::PANIC_FLAGS.into_iter().chain(WASM64_FLAGS).map(String::from));
        flags.push(format!("--sysroot={}", self.library.sysroot.display()));
        // rustc takes the last match, which must be the innermost folder.
        let target_dir = (self.folder.path().into(), TARGET_DIR_ALIAS);
        let folders = self.local_folders.iter().chain([&target_dir]);
        for (folder, alias) in folders.sorted_by_key(|(folder, _)| folder.components().count()) {
            flags.push(format!("--remap-path-prefix={}={alias}", folder.display()));
        }
        flags
    }

    /// The values of the few variables that a sealed Cargo still has to pass on to rustc.
    fn local_texts(&self) -> impl Iterator<Item = String> {
        let folders = [self.metadata.workspace_root.clone().into(), self.folder.path().into()];
        let folders = folders.into_iter().chain(env::home_dir().map(|home| home.join(".cargo")));
        let variables =
            ["PATH", "CARGO_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        // A path of one folder, such as `/a`, can be in any program by chance.
        let is_telling = |path: &PathBuf| path.components().count() > 2;
        folders.chain(variables).filter(is_telling).map(|path| path.display().to_string())
    }

    fn read(&self, Compilation { artifacts, inputs, .. }: &Compilation) -> Result<Module> {
        let bundle = self.bundle.as_ref().map(|(bundle, _)| bundle);
        let mut files = artifacts.iter().rev().flat_map(|artifact| &artifact.filenames);
        let file = files.find(|file| file.extension() == Some("wasm"));
        let file = file.ok_or(Reason::NoMain)?.as_std_path();
        let wasm = fs::read(file).map_err(failed_to("read", file))?;

        if let Some(text) = self.local_texts().find(|text| holds(&wasm, text)) {
            return Err(Reason::LocalText(text));
        }
        // A module that cannot be read is for the translator to refuse.
        let module = wasm::Module::parse(&wasm).ok();
        let seeks_file =
            module.as_ref().is_some_and(|it| substitutes::has_note(it, "missing_file"));
        let mut warnings = Vec::from_iter(seeks_file.then(|| MISSING_FILE.into()));
        warnings.extend(bundle.iter().flat_map(|bundle| bundle.warnings.clone()));
        let is_translatable = module.is_some_and(|it| substitutes::provides_all_imports(&it));

        let linked = artifacts.iter().filter(|it| cargo::is_for(TARGET, it));
        let bundled = bundle.iter().flat_map(|bundle| &bundle.packages);
        let inlined = bundled.filter(|it| it.external_name.is_none()).map(|it| &it.id);
        let used = linked.map(|it| &it.package_id.repr).chain(inlined).collect_vec();
        let foreign = (self.metadata.packages.iter())
            .filter(|package| used.contains(&&package.id.repr) && !self.is_own(&package.id));
        let notices = packages::notices(foreign);
        let root = self.metadata.workspace_root.as_std_path();
        let files = bundle.iter().flat_map(|bundle| &bundle.files);
        let bundled_files =
            files.map(|file| root.join(file)).chain(inputs.iter().cloned()).collect();
        let built = Built { wasm, notices, warnings, bundled_files, bundle: bundle.cloned() };
        Ok(Module { built, is_translatable })
    }
}

fn holds(bytes: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(bytes).contains(text)
}
