//! What Cargo builds for a problem.

use std::path::PathBuf;

/// One target of a Cargo package.
#[derive(Clone, Debug)]
pub struct Sources {
    pub manifest_path: PathBuf,
    pub workspace_root: PathBuf,
    pub package: String,
    /// The name of the target, whose kind is the `entry_point`.
    pub binary: String,
    pub entry_point: EntryPoint,
    /// The package's ID in `cargo metadata`. A loose file has none, and its manifest exists only
    /// after [`Problem::write_package`](crate::Problem::write_package).
    pub package_id: Option<String>,
    /// The solution's crate root.
    pub main_file: PathBuf,
    pub edition: String,
    /// The features to turn on: those of the settings, and those that the binary requires.
    pub features: Vec<String>,
    pub no_default_features: bool,
    /// The names of the packages that the manifest lists, and the solution can use.
    pub dependencies: Vec<String>,
    /// The package itself, and those that it reaches through path dependencies.
    pub local_packages: Vec<LocalPackage>,
    /// Problems with the same key can share one Cargo command, and get no feature from each other.
    pub batch_key: String,
    /// What to tell the user when the solution does not build, beside the compiler's errors.
    pub build_advice: Option<String>,
}

/// Where a solution starts to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    /// The `main` of a binary, or of a loose file.
    Binary,
    /// The `main` of an example, which may use its package's library and dev-dependencies.
    Example,
    /// The functions of a library, which the judge's own `main` calls.
    Functions,
}

#[derive(Clone, Debug)]
pub struct LocalPackage {
    pub manifest_path: PathBuf,
}

/// A Cargo example that helps to judge, such as a generator.
#[derive(Clone, Debug)]
pub struct Example {
    pub name: String,
    pub main_file: PathBuf,
    pub required_features: Vec<String>,
}
