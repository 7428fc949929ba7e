//! What is asked of a generator, and what it gives back.

use crate::Reporter;
use crate::store::Fingerprint;
use judge_bundle::{Bundle, Size};
use judge_cargo::{Dependency, Toolchain, Wanted};
use judge_function::Interface;
use judge_problem::{Compiler, Judge, Language, Problem, judge_command};
use std::collections::BTreeMap;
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
        Request {
            problem,
            language: self.language_for(problem),
            minify: self.minify,
            may_fetch: false,
            reporter,
        }
    }
}

/// A problem, and the form in which it is to be submitted.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) language: Language,
    pub(crate) minify: bool,
    pub(super) may_fetch: bool,
    pub(crate) reporter: Reporter<'a>,
}

impl Request<'_> {
    /// Lets it fetch a toolchain that it needs.
    pub(crate) fn fetching(self) -> Self {
        Self { may_fetch: true, ..self }
    }

    /// The toolchain that is `wanted`. The error says why it cannot be had, and what to do.
    pub(super) fn toolchain(&self, wanted: Wanted) -> Result<Toolchain, String> {
        let name = if let Wanted::Release(version) = wanted { version } else { "cpp" };
        let found = match self.may_fetch {
            true => Toolchain::obtain(wanted, &self.problem.folder).map_err(|it| it.to_string()),
            false => Toolchain::installed(wanted)
                .ok_or_else(|| format!("Rust {} is not installed", wanted.version())),
        };
        found.map_err(|reason| format!("{reason}; `{} setup {name}` fetches it", judge_command()))
    }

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

    /// Whether the judge has a nightly Rust, which takes unstable features.
    pub(super) fn is_nightly(&self) -> bool {
        self.compiler().version.as_ref().is_some_and(|version| version.contains("nightly"))
    }

    /// The flags that the judge's command leaves unsaid: its `cfg` names, and what makes the
    /// user's nightly compiler refuse unstable features as a stable one does.
    pub(super) fn rustc_flags(&self, toolchain: &Toolchain) -> Vec<String> {
        let is_too_lenient = toolchain.version().contains("nightly") && !self.is_nightly();
        let cfg = self.compiler().cfg.iter().map(|name| format!("--cfg={name}"));
        cfg.chain(is_too_lenient.then(|| "-Zallow-features=".into())).collect()
    }

    /// The value of `RUSTC_BOOTSTRAP` for the judge's compile, whatever the user's own is.
    pub(super) fn bootstrap_value(&self) -> &'static str {
        if self.is_nightly() { "1" } else { "0" }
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
    /// The judge's crates that it uses without holding them, as its paths spell them.
    pub(crate) external_crates: BTreeMap<String, Dependency>,
    /// For a Rust file, what traces its lines to the user's.
    pub(crate) bundle: Option<Bundle>,
    /// Its crates and then its items, each largest first. Measured only if it is over the limit.
    pub(crate) parts: Vec<Size>,
    /// The files that it was made from. A change to one makes it out of date.
    pub(crate) read_files: Vec<PathBuf>,
    /// The state of all its sources at the time when it was made.
    pub(crate) fingerprint: Fingerprint,
    /// For a file with no `main`, what it is linked to.
    pub(crate) interface: Option<Interface>,
}
