//! Makes each problem's file, checks it, and puts it where the user will take it from.

use crate::audit::Snapshots;
use crate::error::fail;
use crate::outdated::{self, LANGUAGES};
use crate::store::Submissions;
use crate::submission::{Choices, Compiled, Request, Submission};
use crate::{Advice, Engine, Error, LocalCompiler, Result, Totals, cases, programs};
use anyhow::anyhow;
use judge_problem::find::Found;
use judge_problem::{Problem, short_path};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct BundleOptions {
    pub choices: Choices,
    pub destination: Destination,
    /// Whether to leave the file uncompiled, and the cases unrun.
    pub skips_check: bool,
    /// Whether each case needs a snapshot that matches in full, and each snapshot a case.
    pub requires_snapshots: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    /// `target/submit`.
    #[default]
    Usual,
    Folder(PathBuf),
    /// No file is written, and the caller takes the source.
    Caller,
}

impl Destination {
    fn folder(&self) -> Option<&Path> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }
}

pub struct Bundles {
    pub files: Vec<Bundled>,
    pub totals: Totals,
}

/// A file that is ready to submit.
pub struct Bundled {
    pub problem: Problem,
    /// The language to pick on the judge's page.
    pub language: String,
    pub source: String,
    /// Where it was written, unless the caller takes it.
    pub path: Option<PathBuf>,
    pub verification: Option<Verification>,
}

/// How a file was checked.
pub struct Verification {
    pub compiler: LocalCompiler,
    /// How many cases it passed, which is all that there are.
    pub cases: usize,
    /// How the compiler differs from the judge's, if the user should be told.
    pub caveat: Option<String>,
}

impl Engine<'_> {
    pub fn bundle(self, found: Vec<Found>, options: &BundleOptions) -> Result<Bundles> {
        self.after_sweep(found, |named| {
            let (mut files, mut totals) = (Vec::new(), Totals::default());
            for (name, problem) in named {
                let file = problem.and_then(|problem| self.bundle_problem(&problem, options));
                totals.add(
                    &name,
                    file.map(|file| files.push(file)).map(|()| true),
                    self.reporter,
                )?;
            }
            Ok(Bundles { files, totals })
        })
    }

    /// Makes the problem's file. If that fails, an earlier one goes, unless it is known to be good.
    pub(crate) fn bundle_problem(
        self,
        problem: &Problem,
        options: &BundleOptions,
    ) -> Result<Bundled> {
        let (request, out_dir) = (
            options.choices.request(problem, self.reporter).fetching(),
            options.destination.folder(),
        );
        let stale = outdated::stale_files(problem, out_dir)?;
        let file = make(request, options);
        outdated::announce(stale, self.reporter);
        if let Err(error) = &file
            && options.destination != Destination::Caller
        {
            let store = Submissions::of(problem);
            let path = store.path(problem, request.language, out_dir);
            outdated::announce(store.withdraw_if_stale(&path, true)?, self.reporter);
            let failing = match error {
                Error::SolutionFails { .. } => &LANGUAGES[..],
                Error::FileFails { .. } => &[request.language],
                // A missing compiler, say, tells nothing of an earlier file.
                _ => &[],
            };
            outdated::withdraw_failing(problem, failing, out_dir, self.reporter)?;
        }
        file
    }
}

fn make(request: Request, options: &BundleOptions) -> Result<Bundled> {
    if options.skips_check {
        return write(request, request.unverified()?, &options.destination);
    }
    let Request { problem, reporter, .. } = request;
    let cases = cases::with_notes(problem, problem.cases()?, reporter);
    let snapshots = Snapshots::required_if(options.requires_snapshots);
    let compiled = request.verified(&programs::rules(problem, reporter)?, &cases, snapshots)?;
    write_checked(compiled, cases.len(), &options.destination)
}

/// Writes a file that has passed this many `cases`.
pub(crate) fn write_checked(
    compiled: Compiled,
    cases: usize,
    destination: &Destination,
) -> Result<Bundled> {
    let caveat = compiled.caveat();
    let verification = Some(Verification { compiler: compiled.compiler, cases, caveat });
    Ok(Bundled { verification, ..write(compiled.request, compiled.submission, destination)? })
}

fn write(request: Request, submission: Submission, destination: &Destination) -> Result<Bundled> {
    let (problem, language) = (request.problem, request.language_name(&submission));
    let Submission { source, fingerprint, .. } = submission;
    if let Some(file) = fingerprint.first_change(&problem.root) {
        fail!("{} changed while the file was being checked; run this again", short_path(&file));
    }
    let store = Submissions::of(problem);
    let path = (*destination != Destination::Caller)
        .then(|| store.path(problem, request.language, destination.folder()));
    if let Some(path) = &path {
        if fingerprint.has_source(&problem.root, path) {
            let cause = anyhow!("{} is the solution itself, or a part of it", short_path(path));
            return Err(Error::avoidable(cause, Advice::ChooseAnotherFolder));
        }
        store.write(path, &source, fingerprint, request.reporter)?;
        if *destination == Destination::Usual && !path.with_file_name("").ends_with("submit") {
            request.reporter.note(
                "another workspace has a file of this name in the same target folder, so this one is in a subfolder",
            );
        }
    }
    Ok(Bundled { problem: problem.clone(), language, source, path, verification: None })
}
