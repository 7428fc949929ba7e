//! Builds a package for `wasm32-unknown-unknown`, the way the translator needs it.

use crate::Error;
use crate::error::{Reason, Result};
use cargo_metadata::MetadataCommand;
use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

const TARGET: &str = "wasm32-unknown-unknown";

/// Rust's own stack. Twice a native main thread's, and a quarter of the tightest memory limit.
const STACK_BYTES: u32 = 16 << 20;

/// Overrides the workspace's release profile.
const PROFILE: [(&str, &str); 4] = [
    ("CARGO_PROFILE_RELEASE_LTO", "false"),
    ("CARGO_PROFILE_RELEASE_PANIC", "abort"),
    ("CARGO_PROFILE_RELEASE_DEBUG", "false"),
    ("CARGO_INCREMENTAL", "0"),
];

/// These come after Cargo's own, so they also win over a profile's settings for one package.
const RUSTC_FLAGS: [&str; 8] = [
    // `s` saves under a tenth of the size but inlines too little; `3` is larger and no faster.
    "-Copt-level=2",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=no",
    "-Coverflow-checks=no",
    "-Cstrip=debuginfo",
    // Unlike rustc's LTO, the linker's leaves std alone: `println!`, `process::exit` and the panic
    // entry points stay calls to named functions, with their arguments.
    "-Clinker-plugin-lto",
    // Relocations tell addresses from other numbers.
    "-Clink-arg=--emit-relocs",
    "-Clink-arg=--stack-first",
];

/// What to build, and with which toolchain.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// The Cargo to run.
    pub cargo: &'a Path,
    /// A stable compiler that has the `wasm32-unknown-unknown` target.
    pub rustc: &'a Path,
    /// The package's own `Cargo.toml`.
    pub manifest_path: &'a Path,
    /// The name of one of the package's binaries.
    pub binary: &'a str,
    /// Where Cargo keeps its work. A folder of its own saves rebuilds, as the flags are unusual.
    pub target_dir: &'a Path,
}

/// Compiles a binary to a WebAssembly module for [`translate`](crate::translate).
///
/// The workspace's profiles and `RUSTFLAGS` have no effect, and the module holds no local path.
///
/// # Errors
///
/// If Cargo cannot be run or fails; the message then carries its diagnostics.
pub fn build_wasm(build: &Build) -> std::result::Result<Vec<u8>, Error> {
    let target_dir = absolute(build.target_dir)?;
    let mut flags = RUSTC_FLAGS.map(String::from).to_vec();
    flags.push(format!("-Clink-arg=-zstack-size={STACK_BYTES}"));
    for (folder, alias) in local_folders(build, &target_dir)? {
        flags.push(format!("--remap-path-prefix={}={alias}", folder.display()));
    }
    run(cargo(build, "build")?
        .args(["--release", "--quiet", "--target", TARGET, "--bin", build.binary])
        .arg("--target-dir")
        .arg(&target_dir)
        .envs(PROFILE)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    let module = target_dir.join(TARGET).join("release").join(format!("{}.wasm", build.binary));
    Ok(fs::read(&module).map_err(failed_to("read", &module))?)
}

/// The folders that source paths can start with, and what to call each. The last match counts.
fn local_folders(build: &Build, target_dir: &Path) -> Result<Vec<(PathBuf, &'static str)>> {
    let json =
        run(cargo(build, "metadata")?.args(["--format-version=1", "--filter-platform", TARGET]))?;
    let metadata =
        MetadataCommand::parse(json).map_err(|error| Reason::Cargo(error.to_string()))?;
    let shelves: BTreeSet<_> = (metadata.packages.iter())
        .filter(|package| !metadata.workspace_members.contains(&package.id))
        .filter_map(|package| package.manifest_path.parent()?.parent())
        .collect();
    let mut folders: Vec<_> = shelves.into_iter().map(|shelf| (shelf.into(), "crates")).collect();
    folders.extend([(metadata.workspace_root.into(), "."), (target_dir.into(), "target")]);
    folders.sort_by_key(|(folder, _): &(PathBuf, _)| folder.components().count());
    Ok(folders)
}

fn cargo(build: &Build, subcommand: &str) -> Result<Command> {
    let manifest_path = absolute(build.manifest_path)?;
    let mut command = Command::new(program(build.cargo)?);
    command.args([subcommand, "--color=never", "--manifest-path"]).arg(&manifest_path);
    command.env("RUSTC", program(build.rustc)?);
    // Cargo looks for its configuration, such as vendored sources, from where it stands.
    if let Some(package) = manifest_path.parent().filter(|folder| folder.is_dir()) {
        command.current_dir(package);
    }
    Ok(command)
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(failed_to("run", command.get_program().as_ref()))?;
    if !output.status.success() {
        return Err(Reason::Cargo(String::from_utf8_lossy(&output.stderr).trim_end().into()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Makes a program's path good from any folder. A bare name is left for `PATH` to find.
fn program(path: &Path) -> Result<PathBuf> {
    if path.components().count() == 1 { Ok(path.into()) } else { absolute(path) }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(failed_to("find", path))
}

fn failed_to(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Reason {
    move |error| Reason::Io { action, path: path.into(), error }
}
