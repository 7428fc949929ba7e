//! What is asked of a generator, and what it gives back.

use crate::Reporter;
use crate::store::Fingerprint;
use judge_bundle::Size;
use judge_function::Interface;
use judge_problem::{Compiler, Judge, Language, Problem};
use std::path::PathBuf;

/// What the user may choose about a file to submit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// By default the problem's own.
    pub language: Option<Language>,
    pub minify: bool,
}

impl Choices {
    pub fn language_for(self, problem: &Problem) -> Language {
        self.language.unwrap_or(problem.language())
    }

    pub(crate) fn request<'a>(self, problem: &'a Problem, reporter: Reporter<'a>) -> Request<'a> {
        Request { problem, language: self.language_for(problem), minify: self.minify, reporter }
    }
}

/// A problem, and the form in which it is to be submitted.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) language: Language,
    pub(crate) minify: bool,
    pub(crate) reporter: Reporter<'a>,
}

impl Request<'_> {
    pub(crate) fn judge(&self) -> &Judge {
        &self.problem.judge
    }

    pub(crate) fn compiler(&self) -> &Compiler {
        self.judge().compiler(self.language)
    }

    /// Says how the file's `edition` differs from the solution's own, if it does.
    pub(super) fn edition_change(&self, edition: &str) -> Option<String> {
        let own = &self.problem.sources.edition;
        (own != edition).then(|| {
            format!("it was moved from edition {own} to {edition} for {}", self.judge().name)
        })
    }

    /// The judge's limit in bytes, if `source` is over it.
    pub(super) fn exceeded_limit(&self, source: &str) -> Option<usize> {
        self.judge().source_limit.filter(|&limit| source.len() > limit)
    }
}

#[derive(Default)]
pub(crate) struct Submission {
    pub(crate) source: String,
    /// The edition to compile it in, which is empty for C++.
    pub(crate) edition: String,
    /// What may go wrong on the judge.
    pub(crate) warnings: Vec<String>,
    pub(crate) external_crates: Vec<ExternalCrate>,
    /// Its crates and then its items, each largest first. Measured only if it is over the limit.
    pub(crate) parts: Vec<Size>,
    /// The files that were read other than by a Cargo build in the build folder, such as a module
    /// that `#[path]` names. A change to one makes the submission out of date.
    pub(crate) read_files: Vec<PathBuf>,
    /// The state of all its sources at the time when it was made.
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
