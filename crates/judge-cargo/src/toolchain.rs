//! Finds the Rust toolchains that are already on this machine. Never installs one.

use anyhow::{Context, Result};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// An installed Rust toolchain.
#[derive(Clone, Debug)]
pub struct Toolchain {
    bin: PathBuf,
    version: String,
}

impl Toolchain {
    /// The toolchain that plain `rustc` runs.
    pub fn local() -> Option<Self> {
        let sysroot = ask(Path::new("rustc"), &["--print", "sysroot"])?;
        Self::at(Path::new(&sysroot))
    }

    /// Any patch release of `version`, which is `1.63` or `1.63.0`.
    pub fn of_version(version: &str) -> Option<Self> {
        Self::installed(version).find(|toolchain| minor(&toolchain.version) == minor(version))
    }

    /// Exactly `version`, with the source of its standard library.
    pub fn with_source(version: &str) -> Option<Self> {
        Self::installed(version).find(|toolchain| {
            toolchain.version == version && toolchain.bin.with_file_name("lib/rustlib/src").is_dir()
        })
    }

    /// The compiler's path.
    pub fn rustc(&self) -> PathBuf {
        self.bin.join(format!("rustc{EXE_SUFFIX}"))
    }

    /// The path of the Cargo that goes with the compiler.
    pub fn cargo(&self) -> PathBuf {
        self.bin.join(format!("cargo{EXE_SUFFIX}"))
    }

    /// The compiler's version, such as `1.63.0`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The local toolchain, then those from `scripts/setup`, then rustup's. Asking one takes a
    /// process, so those whose folder is named for the `likely` version come first.
    fn installed(likely: &str) -> impl Iterator<Item = Self> + use<> {
        let folders = [
            cache_folder("toolchains").ok(),
            home_folder("RUSTUP_HOME", ".rustup").map(|rustup| rustup.join("toolchains")),
        ];
        let others = folders.into_iter().flatten().flat_map(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut roots: Vec<_> = entries.map(|entry| entry.path()).collect();
            roots.sort();
            roots
        });
        let is_likely = |root: &PathBuf| {
            root.file_name().is_some_and(|name| name.to_string_lossy().contains(likely))
        };
        let (first, last): (Vec<_>, Vec<_>) = others.partition(is_likely);
        let ask_each = |roots: Vec<PathBuf>| roots.into_iter().filter_map(|root| Self::at(&root));
        ask_each(first).chain(std::iter::once_with(Self::local).flatten()).chain(ask_each(last))
    }

    fn at(root: &Path) -> Option<Self> {
        let bin = root.join("bin");
        let banner = ask(&bin.join("rustc"), &["--version"])?;
        let version = banner.split(' ').nth(1)?.to_owned();
        Some(Self { bin, version })
    }
}

fn minor(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}

/// The folder `name` in the user's cache, which all workspaces share.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let cache = home_folder("XDG_CACHE_HOME", ".cache");
    Ok(cache.context("there is no home folder; set XDG_CACHE_HOME")?.join("judge").join(name))
}

fn home_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).filter(|value| !value.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
}

fn ask(rustc: &Path, question: &[&str]) -> Option<String> {
    // A rustup proxy would otherwise download a toolchain that a project file names.
    let answer =
        Command::new(rustc).args(question).env("RUSTUP_AUTO_INSTALL", "0").output().ok()?;
    answer.status.success().then(|| String::from_utf8_lossy(&answer.stdout).trim().to_owned())
}
