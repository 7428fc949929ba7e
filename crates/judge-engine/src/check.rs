//! What `watch` does with one problem: it tests and bundles at once, or builds ahead.

use crate::audit::{Audit, Snapshots};
use crate::bundle::write_checked;
use crate::contestant::Contestant;
use crate::store::{self, Submissions};
use crate::submission::Compiled;
use crate::{
    BundleOptions, Bundled, CaseOutcome, Choices, Destination, Engine, Error, Event, Result,
    Subject, Tally, TestOptions, Totals, cases, programs,
};
use judge_problem::find::Found;
use judge_problem::{Problem, Profile};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What came of running only the file to submit.
enum FileAlone {
    Written(Box<Bundled>),
    /// Its cases have been reported, and they fail together.
    Failed,
    /// Nothing has been reported, and Cargo's build must show what is wrong.
    Undecided,
}

impl Engine<'_> {
    /// Runs the problem's cases, and gives its checked file if they pass.
    ///
    /// The file's panics and `dbg!` name its own lines. So if the runs are to be shown, because
    /// one fails or because the caller `shows_runs` anyway, they are those of Cargo's build.
    pub fn check(
        self,
        found: Found,
        choices: Choices,
        shows_runs: bool,
    ) -> Result<Option<Bundled>> {
        self.after_sweep_of(found, |problem| {
            match if shows_runs {
                FileAlone::Undecided
            } else {
                self.check_file_alone(problem, choices)?
            } {
                FileAlone::Written(file) => return Ok(Some(*file)),
                FileAlone::Failed => return Ok(None),
                FileAlone::Undecided => {}
            }
            let named = vec![(problem.name.clone(), Ok(problem.clone()))];
            if problem.cases()?.cases.is_empty() {
                Contestant::build(problem, &Subject::Solution, self.reporter)?;
            } else if !self.test_all(named, &TestOptions::default())?.all_passed() {
                return Ok(None);
            }
            let options = BundleOptions { choices, ..BundleOptions::default() };
            let mut file = None;
            let made = self.bundle_problem(problem, &options).map(|made| file = Some(made));
            Totals::default().add(&problem.name, made.map(|()| true), self.reporter)?;
            Ok(file)
        })
    }

    /// Makes the builds that a check will need. A solution that does not compile yet still leaves
    /// its dependencies built.
    pub fn prebuild(self, problem: &Problem, choices: Choices) -> Result<()> {
        store::prepare_build(problem, self.reporter)?;
        let native = |profile| programs::solution(problem, profile, self.reporter).map(drop);
        let file = choices.request(problem, self.reporter).compiled().map(drop);
        [file, native(Profile::Release), native(Profile::Checked)].into_iter().collect()
    }

    /// The user's files that the problem's last check has read, wherever they are.
    pub fn files_read(self, problem: &Problem, choices: Choices) -> BTreeSet<PathBuf> {
        let store = Submissions::of(problem);
        let bundled = store.sources(&store.path(problem, choices.language_for(problem), None));
        problem.request(Profile::Release).known_sources().into_iter().chain(bundled).collect()
    }

    /// Takes the usual way, which needs one compilation.
    fn check_file_alone(self, problem: &Problem, choices: Choices) -> Result<FileAlone> {
        match choices.request(problem, self.reporter).fetching().compiled() {
            Ok(compiled) => self.run_file(problem, compiled),
            Err(error @ Error::Build(_)) => Err(error),
            Err(_) => Ok(FileAlone::Undecided),
        }
    }

    fn run_file(self, problem: &Problem, compiled: Compiled) -> Result<FileAlone> {
        let reporter = self.reporter;
        let (rules, found) = (programs::rules(problem, reporter)?, problem.cases()?);
        let mut audit = Audit::new(problem, &rules, Snapshots::Checked, reporter).bundled(true);
        let (mut outcomes, step) = (Vec::new(), reporter.step("running the cases"));
        for case in &found.cases {
            let outcome = CaseOutcome::of(case, compiled.judge(&rules, case), Some(&mut audit))?;
            let CaseOutcome::Passed(mut judged) = outcome else { return Ok(FileAlone::Undecided) };
            // What a passing case printed is not shown, and may be large.
            (judged.run.stdout, judged.run.stderr) = Default::default();
            outcomes.push(CaseOutcome::Passed(judged));
        }
        drop(step);
        reporter.report(Event::ProblemStarted { problem, compiler: None });
        let (cases, mut tally) = (cases::with_notes(problem, found, reporter), Tally::default());
        reporter.report(Event::CasesStarted(&cases));
        cases.iter().zip(&outcomes).for_each(|(case, outcome)| tally.add(case, outcome, reporter));
        tally.findings = audit.finish(Some(&cases));
        Ok(match tally.finish(reporter) {
            true => FileAlone::Written(
                write_checked(compiled, cases.len(), &Destination::Usual)?.into(),
            ),
            false => FileAlone::Failed,
        })
    }
}
