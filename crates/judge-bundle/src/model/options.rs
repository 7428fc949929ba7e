//! The public input and output of the bundler.

use std::path::PathBuf;

use super::edition::Edition;

/// How to bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The editions that the judge offers, most wanted first. By default 2021, then 2024.
    pub editions: Vec<Edition>,
    /// Whether the binary's own edition, if it is on offer, comes before the others.
    pub prefer_own_edition: bool,
    /// Whether to drop layout and comments. The header comment and licence notices stay.
    pub minify: bool,
    /// Whether to remove code that `main` cannot reach. On by default.
    pub shake: bool,
    /// Whether the program is one of the package's examples, which has its dev-dependencies too.
    pub example: bool,
    /// The features to turn on, as with Cargo's `--features`.
    pub features: Vec<String>,
    /// Whether to turn off the package's default features.
    pub no_default_features: bool,
    /// What the judge passes to rustc as `--cfg`: `name` or `name="value"`.
    pub cfg: Vec<String>,
    /// What the judge runs. The bundle keeps the code for that system and for this machine's, or,
    /// without one, for Linux, Windows and macOS.
    pub system: Option<System>,
    /// The crates that the judge has.
    pub crates: Vec<ProvidedCrate>,
    /// Where the builds of local packages and rustc's answers are kept. By default, the workspace's
    /// target folder. Downloaded crates are built in the user's cache.
    pub build_dir: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            editions: vec![Edition::E2021, Edition::E2024],
            prefer_own_edition: false,
            minify: false,
            shake: true,
            example: false,
            features: Vec::new(),
            no_default_features: false,
            cfg: Vec::new(),
            system: None,
            crates: Vec::new(),
            build_dir: None,
        }
    }
}

/// A judge's operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// `target_os = "linux"`
    Linux,
    /// `target_os = "windows"`
    Windows,
}

/// A package from crates.io that a judge has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProvidedCrate {
    /// The package's name.
    pub package: String,
    /// The judge's exact version, such as `0.14.0`.
    pub version: String,
    /// What the judge turns on beside the default features.
    pub features: Vec<String>,
}

impl ProvidedCrate {
    /// The judge has this version of `package`, with its default features and `features`.
    pub fn new(package: &str, version: &str, features: &[String]) -> Self {
        Self { package: package.into(), version: version.into(), features: features.into() }
    }
}

/// A program in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundle {
    /// The file's text.
    pub source: String,
    /// The edition to compile it with: the first one offered in which it keeps its meaning.
    pub edition: Edition,
    /// The judge's crates that it uses and must be compiled with, each with its name in paths.
    pub external_crates: Vec<(String, ProvidedCrate)>,
    /// The package of each crate that has code in it, the binary first, then of each external
    /// crate.
    pub packages: Vec<Package>,
    /// What may cost time on the judge, such as a `dbg!`, each with its file and line.
    pub warnings: Vec<String>,
    /// The files that were read, also by build scripts, relative to the workspace's root if
    /// they are inside it.
    pub files: Vec<PathBuf>,
    /// The size of each crate, in the order of `source`.
    pub(crate) crates: Vec<Size>,
    pub(crate) origins: Origins,
}

/// A line of one of the source files that a bundle was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The file's full path.
    pub file: PathBuf,
    /// The line's number, from 1.
    pub line: usize,
}

/// Where the tokens of a bundle came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origins {
    pub(crate) files: Vec<PathBuf>,
    /// For each token in order: its offset in the bundle, its file's index in `files`, and its line.
    pub(crate) tokens: Vec<(usize, usize, usize)>,
}

/// A Cargo package that a bundle is made from, or must be compiled with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Package {
    /// Its ID in `cargo metadata`.
    pub id: String,
    /// The features that Cargo turns on for the solution.
    pub features: Vec<String>,
    /// The name that paths use, if it is one of [`Bundle::external_crates`].
    pub external_name: Option<String>,
}

/// How much of a file one crate or one item takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// What is measured. In a bundle that is `crate`, `function`, `table`, `macro` or `type`.
    pub kind: &'static str,
    /// A crate's name, or an item's path in the bundle, such as `kit::Graph::new`.
    pub name: String,
    /// The length of its text.
    pub bytes: usize,
}

impl Size {
    /// Makes a size, for a tool that measures a file made from a bundle.
    pub fn new(kind: &'static str, name: String, bytes: usize) -> Self {
        Self { kind, name, bytes }
    }
}
