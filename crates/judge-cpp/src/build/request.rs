//! What a caller asks of a build, and what it gets.

use super::library::Library;
use std::path::{Path, PathBuf};

/// What to build, and with which toolchain.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// The Cargo to run.
    pub cargo: &'a Path,
    /// The compiler that made the [`Library`].
    pub rustc: &'a Path,
    /// The package's own `Cargo.toml`.
    pub manifest_path: &'a Path,
    /// The name of one of the package's binaries, or of an example if the settings say so.
    pub binary: &'a str,
    /// Where Cargo keeps its work. A shaken file's downloaded crates are built in the user's cache.
    pub target_dir: &'a Path,
}

/// How to build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The standard library to build against. A build without one is an error.
    pub library: Option<Library>,
    /// Whether the program is an example, which has its package's dev-dependencies too.
    pub example: bool,
    /// Cargo features to turn on.
    pub features: Vec<String>,
    /// Whether to turn off the package's default features.
    pub no_default_features: bool,
    /// Names to pass to rustc with `--cfg`.
    pub cfg: Vec<String>,
    /// Whether the package was generated around the user's. Its path dependencies then count as the
    /// user's own: they see this machine's `cfg(unix)` and the like, and get no licence notice.
    pub is_wrapper: bool,
    /// Whether to compile only what `judge-bundle` finds that `main` reaches, so that the rest need
    /// not build for WebAssembly. Where that gives no module, the whole package is compiled.
    pub shake: bool,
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
    /// The user's files that it was made from.
    pub bundled_files: Vec<PathBuf>,
    /// The file that was compiled, if it was not the whole package.
    pub(crate) bundle: Option<judge_bundle::Bundle>,
}
