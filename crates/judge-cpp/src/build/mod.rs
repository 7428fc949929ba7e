//! Compiles a package to WebAssembly, the way the translator needs it.

mod cargo;
mod edits;
mod library;
mod packages;
mod warnings;

pub use library::Library;

use crate::Error;
use crate::error::{Reason, Result, failed_to};
use cargo::{Compiled, Failure};
use cargo_metadata::{Metadata, MetadataCommand};
use itertools::Itertools;
use std::env::consts::{FAMILY, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

const TARGET_32: &str = "wasm32-unknown-unknown";

/// Relocations tell addresses from other numbers. A C function is refused only if it is reached.
const LINKER_FLAGS: [&str; 2] = ["-Clink-arg=--emit-relocs", "-Clink-arg=--import-undefined"];

const FLAGS_32: [&str; 3] = [
    // Unlike rustc's LTO, the linker's leaves std alone: `println!`, `process::exit` and the panic
    // entry points stay calls to named functions, with their arguments.
    "-Clinker-plugin-lto",
    "-Clink-arg=--stack-first",
    // Twice a native main thread's, and a quarter of the tightest memory limit.
    "-Clink-arg=-zstack-size=16777216",
];

const FLAGS_64: [&str; 4] = [
    // The C++ file brings its own stack, and low addresses are short to write.
    "-Clink-arg=--no-stack-first",
    "-Clink-arg=-zstack-size=16",
    "-Clink-arg=--global-base=16",
    // Otherwise a closure that calls itself through `dyn Fn` is inlined into itself again and again.
    "-Cllvm-args=-max-devirt-iterations=0",
];

/// What to build, and with which toolchain.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// The Cargo to run.
    pub cargo: &'a Path,
    /// The compiler that made the [`Library`]; without one, a stable compiler that has the
    /// `wasm32-unknown-unknown` target.
    pub rustc: &'a Path,
    /// The package's own `Cargo.toml`.
    pub manifest_path: &'a Path,
    /// The name of one of the package's binaries.
    pub binary: &'a str,
    /// Where Cargo keeps its work. A folder of its own saves rebuilds, as the flags are unusual.
    pub target_dir: &'a Path,
}

/// How to build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// With it, any ordinary program builds. Without it the build is for wasm32, where `usize` has
    /// 32 bits and only `judge-core` can read and write.
    pub library: Option<Library>,
    /// Cargo features to turn on.
    pub features: Vec<String>,
    /// Whether to turn off the package's default features.
    pub no_default_features: bool,
    /// Names to pass to rustc with `--cfg`.
    pub cfg: Vec<String>,
    /// Whether to build the package's library as a `cdylib`, instead of [`Build::binary`]. Its
    /// `#[no_mangle]` functions are the module's exports, and those that it declares under
    /// `#[link(wasm_import_module = "...")]` stay imports.
    pub cdylib: bool,
}

/// A compiled program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The module, for [`translate`](crate::translate).
    pub wasm: Vec<u8>,
    /// The licence notices of the other people's code in it.
    pub notices: String,
    /// Ways in which it may not do what the native program does.
    pub warnings: Vec<String>,
}

/// Compiles a binary for wasm32, as [`build()`] does by default.
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
pub fn build_wasm(build: &Build) -> std::result::Result<Vec<u8>, Error> {
    Ok(self::build(build, &Settings::default())?.wasm)
}

/// Compiles a binary to a WebAssembly module.
///
/// The workspace's profiles and `RUSTFLAGS` have no effect, and the module holds no local path.
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
pub fn build(build: &Build, settings: &Settings) -> std::result::Result<Built, Error> {
    let target = if settings.library.is_some() { library::TARGET } else { TARGET_32 };
    let job = Job { build, settings, target };
    let metadata = job.metadata()?;
    let mut warnings = Vec::new();
    let has_library = settings.library.is_some();
    let artifacts = match job.compile(&metadata, has_library)? {
        Ok(artifacts) => artifacts,
        // The code for this system may need `std::os`, and have a portable twin.
        Err(failure) => match has_library.then(|| job.compile(&metadata, false)).transpose()? {
            Some(Ok(artifacts)) => {
                warnings.push(warnings::other_system());
                artifacts
            }
            _ => return Err(job.explain(failure, &metadata)?.into()),
        },
    };
    let mut files = artifacts.iter().rev().flat_map(|artifact| &artifact.filenames);
    let module = files.find(|file| file.extension() == Some("wasm"));
    let module = module.ok_or(Reason::NoMain)?.as_std_path();
    let wasm = fs::read(module).map_err(failed_to("read", module))?;
    warnings.extend(warnings::sleeping_thread(&wasm));
    let linked = artifacts.iter().filter(|artifact| cargo::is_for(target, artifact));
    let notices = packages::notices(&metadata, &linked.map(|it| &it.package_id).collect_vec());
    Ok(Built { wasm, notices, warnings })
}

struct Job<'a> {
    build: &'a Build<'a>,
    settings: &'a Settings,
    target: &'static str,
}

impl Job<'_> {
    fn cargo(&self, subcommand: &str) -> Result<Command> {
        let Build { cargo, rustc, manifest_path, .. } = self.build;
        let mut command = cargo::command(cargo, rustc, subcommand, manifest_path)?;
        command.args(self.settings.features.iter().map(|name| format!("--features={name}")));
        command.args(self.settings.no_default_features.then_some("--no-default-features"));
        Ok(command)
    }

    /// Cargo's flags for the part of the package to build.
    fn selection(&self) -> Vec<&str> {
        if self.settings.cdylib { vec!["--lib"] } else { vec!["--bin", self.build.binary] }
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut command = self.cargo("metadata")?;
        // The user's own flags may name a processor that the target lacks.
        command.env("CARGO_ENCODED_RUSTFLAGS", "");
        let json =
            cargo::ask(command.args(["--format-version=1", "--filter-platform", self.target]))?;
        MetadataCommand::parse(json).map_err(|error| Reason::Cargo(error.to_string()))
    }

    /// `as_this_system` lets the workspace's own code see `cfg(unix)` and the like as it does natively.
    fn compile(&self, metadata: &Metadata, as_this_system: bool) -> Result<Compiled> {
        let mut command = self.cargo("rustc")?;
        command.args(["--target", self.target]).args(self.selection());
        command.args(self.settings.cdylib.then_some("--crate-type=cdylib"));
        match self.settings.library {
            Some(_) => command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_PROFILE_RELEASE_LTO", "fat"),
            None => command.env("CARGO_PROFILE_RELEASE_LTO", "false"),
        };
        if as_this_system {
            let flags = format!(
                r#"['-Aexplicit-builtin-cfgs-in-flags', '--cfg={FAMILY}', '--cfg=target_family="{FAMILY}"', '--cfg=target_os="{OS}"']"#
            );
            command.args([
                "-Zprofile-rustflags",
                &format!("--config=profile.release.rustflags={flags}"),
            ]);
            command.arg("--config=profile.release.package.'*'.rustflags=[]");
        }
        cargo::compile(&mut command, self.build.target_dir, &self.flags(metadata)?)
    }

    fn cfg_flags(&self) -> impl Iterator<Item = String> {
        self.settings.cfg.iter().map(|name| format!("--cfg={name}"))
    }

    fn flags(&self, metadata: &Metadata) -> Result<Vec<String>> {
        let common = cargo::RELEASE_FLAGS.into_iter().chain(LINKER_FLAGS);
        let mut flags = common.map(String::from).chain(self.cfg_flags()).collect_vec();
        match &self.settings.library {
            Some(Library { sysroot }) => {
                flags.extend(library::PANIC_FLAGS.into_iter().chain(FLAGS_64).map(String::from));
                flags.push(format!("--sysroot={}", sysroot.display()));
            }
            None => flags.extend(FLAGS_32.map(String::from)),
        }
        let target_dir = cargo::absolute(self.build.target_dir)?;
        for (folder, alias) in packages::local_folders(metadata, &target_dir) {
            flags.push(format!("--remap-path-prefix={}={alias}", folder.display()));
        }
        Ok(flags)
    }

    /// The target is to blame only if the same code passes natively.
    fn explain(&self, failure: Failure, metadata: &Metadata) -> Result<Reason> {
        let (Failure { package, diagnostics }, target) = (failure, self.target);
        let mut native = self.cargo("check")?;
        native.args(self.selection());
        let flags = self.cfg_flags().collect_vec();
        if let Err(failure) = cargo::compile(&mut native, self.build.target_dir, &flags)? {
            return Ok(Reason::Cargo(failure.diagnostics));
        }
        let package = metadata.packages.iter().find(|it| Some(&it.id) == package.as_ref());
        Ok(match package {
            Some(package) if !metadata.workspace_members.contains(&package.id) => {
                let through = match packages::brought_in_by(metadata, &package.id).last() {
                    Some(direct) => format!(
                        ". It comes with `{direct}`, so give that `default-features = false`, and \
                         list the `features` that you use"
                    ),
                    None => String::new(),
                };
                let (name, diagnostics) = (package.name.to_string(), first_error(&diagnostics));
                Reason::UnsupportedCrate { name, target, through, diagnostics }
            }
            Some(_) => Reason::NativeOnly { target, diagnostics },
            None => Reason::Cargo(diagnostics),
        })
    }
}

/// The rest of another crate's errors would only bury the advice.
fn first_error(diagnostics: &str) -> String {
    diagnostics.split("\n\n").next().unwrap_or_default().into()
}
