//! The package from which a function-style problem's file is made.

use crate::glue::Route;
use crate::interface::Interface;
use anyhow::Result;
use judge_cargo::{Dependency, Package, Scratch, TargetKind};
use judge_problem::Problem;
use std::path::PathBuf;

/// A package that depends on the solution's library.
pub struct Shim {
    pub manifest_path: PathBuf,
    /// The name of the package and of its binary. That has no `main`, so that the bundler can
    /// remove unused code.
    pub name: &'static str,
}

impl Shim {
    /// Writes the package in the problem's builds folder.
    pub fn write(problem: &Problem, interface: &Interface) -> Result<Self> {
        let (name, sources, text) = ("judge_file", &problem.sources, interface.shim(Route::File));
        let mut package = Package::with_source(name, "2021", TargetKind::Binary, "shim.rs", &text);
        let folder = sources.manifest_path.parent().unwrap_or(&sources.workspace_root);
        let solution = Dependency::at(&sources.package, folder)
            .with_features(&sources.features, !sources.no_default_features);
        package.dependencies.insert("solution".into(), solution);
        let scratch = Scratch::at(problem.builds_dir().join("shims").join(&problem.file_stem));
        Ok(Self {
            manifest_path: scratch.following(&sources.workspace_root).write_alone(&package)?,
            name,
        })
    }
}
