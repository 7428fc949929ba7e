//! What is asked of a generator, and what it gives back.

use crate::store::Fingerprint;
use judge_bundle::Size;
use judge_function::Interface;
use judge_problem::{Compiler, Judge, Language, Problem};
use std::path::PathBuf;

/// A problem, and the form in which it is to be submitted.
pub(crate) struct Request<'a> {
    /// With the judge and the features that the flags ask for.
    pub(crate) problem: &'a Problem,
    pub(crate) language: Language,
    pub(crate) minify: bool,
}

impl Request<'_> {
    pub(crate) fn judge(&self) -> &Judge {
        &self.problem.judge
    }

    pub(crate) fn compiler(&self) -> &Compiler {
        self.judge().compiler(self.language)
    }

    /// The judge's limit in bytes, if `source` is over it.
    pub(super) fn exceeded_limit(&self, source: &str) -> Option<usize> {
        self.judge().source_limit.filter(|&limit| source.len() > limit)
    }
}

#[derive(Default)]
pub(crate) struct Submission {
    pub(crate) source: String,
    /// Empty for C++.
    pub(crate) edition: String,
    /// Printed once each, after the problem's name.
    pub(crate) warnings: Vec<String>,
    pub(crate) external_crates: Vec<ExternalCrate>,
    /// Its crates and then its items, each largest first. Measured only if it is over the limit.
    pub(crate) parts: Vec<Size>,
    /// The files that were read other than by a Cargo build in the build folder, such as a module
    /// that `#[path]` names. A change to one makes the submission out of date.
    pub(crate) read_files: Vec<PathBuf>,
    /// Of those files and all others, as they were when the source was made.
    pub(crate) fingerprint: Fingerprint,
    /// For a file with no `main`, what it is linked to.
    pub(crate) interface: Option<Interface>,
}

/// A crate that the file uses without holding it, because the judge has it.
pub(crate) struct ExternalCrate {
    /// As the file's paths spell it.
    pub(crate) name: String,
    pub(crate) package: String,
    /// The judge's exact version.
    pub(crate) version: String,
    /// What the judge turns on beside the default features.
    pub(crate) features: Vec<String>,
}
