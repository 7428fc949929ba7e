//! Builds Rust's standard library for wasm64, with the C++ file as its system.

use super::{cargo, edits};
use crate::Error;
use crate::error::{Reason, Result, failed_to};
use judge_cargo::{BuildFolder, Cargo, Toolchain};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};

pub(super) const TARGET: &str = "wasm64-unknown-unknown";

/// A panic is a trap on the spot, so no message is formatted. Every crate must agree on this.
pub(super) const PANIC_FLAGS: [&str; 2] = ["-Zunstable-options", "-Cpanic=immediate-abort"];

const FLAGS: [&str; 3] = [
    "-Zforce-unstable-if-unmarked",
    // The edits leave dead code behind.
    "--cap-lints=warn",
    // Stops at bitcode, as each program is optimised together with the library.
    "-Clinker-plugin-lto",
];

/// A standard library whose streams, threads and clocks work in the C++ file.
#[derive(Clone, Debug)]
pub struct Library {
    pub(super) sysroot: PathBuf,
}

impl Library {
    /// The one Rust that can build and use it. It needs its `rust-src` component.
    pub const RUST_VERSION: &str = crate::error::RUST_VERSION;

    /// Finds the library in the folder `cache`, or else calls `announce` and builds it there, which
    /// takes about a minute. Of several callers at once, one builds and the others wait.
    ///
    /// # Errors
    ///
    /// If the toolchain is another one, `cache` cannot be written, or Cargo fails.
    pub fn prepare(
        cargo: &Path,
        rustc: &Path,
        cache: &Path,
        announce: impl FnOnce(),
    ) -> std::result::Result<Self, Error> {
        let toolchain = Toolchain::of_programs(cargo, rustc).map_err(Reason::from)?;
        let (version, found) = (format!("{}\n", toolchain.banner()), toolchain.version());
        if found != Self::RUST_VERSION {
            return Err(other_toolchain(format!("this one is {found}")).into());
        }
        let recipe = (&version, edits::EDITS, FLAGS, PANIC_FLAGS, cargo::RELEASE_FLAGS);
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(recipe);
        let cache = cargo::absolute(cache)?;
        let sysroot = cache.join(format!("{name:016x}"));
        if !sysroot.is_dir() {
            announce();
            let scratch = cache.join("building");
            let _lock = judge_cargo::lock(&scratch).map_err(Reason::from)?;
            if !sysroot.is_dir() {
                build(&toolchain, &scratch, &sysroot)?;
            }
        }
        Ok(Self { sysroot })
    }
}

fn other_toolchain(found: String) -> Reason {
    Reason::OtherToolchain { wanted: Library::RUST_VERSION, found }
}

/// `sysroot` appears whole or not at all.
fn build(toolchain: &Toolchain, scratch: &Path, sysroot: &Path) -> Result<()> {
    let original = toolchain.sysroot()?.join("lib/rustlib/src/rust/library");
    if !original.is_dir() {
        return Err(other_toolchain("this one lacks that component".into()));
    }
    if scratch.exists() {
        fs::remove_dir_all(scratch).map_err(failed_to("remove", scratch))?;
    }
    let (source, staged) = (scratch.join("library"), scratch.join("sysroot"));
    copy_folder(&original, &source).map_err(failed_to("write to", &source))?;
    edits::apply(&source)?;

    let std = Cargo::new(&source.join("Cargo.toml"))
        .with_toolchain(toolchain)
        .args(["--locked", "--package=std", "--features=compiler-builtins-mem"])
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_PROFILE_RELEASE_LTO", "false");
    let flags: Vec<_> = FLAGS
        .into_iter()
        .chain(PANIC_FLAGS)
        .chain(cargo::RELEASE_FLAGS)
        .map(String::from)
        .collect();
    let compilation = BuildFolder::at(&scratch.join("build"))?
        .compile(&cargo::release(std, TARGET, &flags), "build")?;
    if !compilation.succeeded {
        return Err(Reason::Cargo(compilation.diagnostics()));
    }

    let libraries = staged.join("lib/rustlib").join(TARGET).join("lib");
    fs::create_dir_all(&libraries).map_err(failed_to("write to", &libraries))?;
    let built = compilation.artifacts.iter().filter(|artifact| cargo::is_for(TARGET, artifact));
    for file in built.flat_map(|artifact| &artifact.filenames) {
        if let (Some("rlib"), Some(name)) = (file.extension(), file.file_name()) {
            fs::copy(file, libraries.join(name)).map_err(failed_to("write to", &libraries))?;
        }
    }
    fs::rename(&staged, sysroot).map_err(failed_to("write to", sysroot))?;
    fs::remove_dir_all(scratch).map_err(failed_to("remove", scratch))
}

/// The copies can be written even where the toolchain is read-only.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to)? } else { fs::write(to, fs::read(from)?)? }
    }
    Ok(())
}
