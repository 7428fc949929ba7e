//! Records the exact output of each case as its snapshot.

use crate::contestant::Contestant;
use crate::store::{SnapshotWrite, snapshots};
use crate::{CaseOutcome, Engine, Error, Event, Result, Tally, Totals, cases, programs};
use itertools::Itertools;
use judge_problem::find::Found;
use judge_problem::{Case, Cases, Problem, Profile};
use judge_runner::{Judged, Verdict};
use std::path::PathBuf;

#[derive(Debug)]
pub enum SnapshotEdit {
    Written {
        path: PathBuf,
        write: SnapshotWrite,
        /// The output, if no answer vouched for it.
        unchecked_output: Option<Vec<u8>>,
    },
    /// Its case is gone.
    Removed(PathBuf),
}

impl Engine<'_> {
    /// Records the snapshots of the problems' cases, or only that of the `case` of this name.
    pub fn accept(self, found: Vec<Found>, case: Option<&str>) -> Result<Totals> {
        let has_inputs = |found: Cases| !found.into_all().is_empty();
        self.on_those_with_cases(found, has_inputs, |named| {
            let problems = named.iter().filter_map(|(_, it)| it.as_ref().ok()).collect_vec();
            let mut built =
                programs::solutions(&problems, Profile::Release, self.reporter).into_iter();
            let mut totals = Totals::default();
            for (name, problem) in named {
                let passed = problem.and_then(|problem| {
                    let program = built.next().expect("each problem was built")?;
                    self.accept_problem(&problem, &Contestant::Program(program), case)
                });
                totals.add(&name, passed, self.reporter)?;
            }
            Ok(totals)
        })
    }

    fn accept_problem(
        self,
        problem: &Problem,
        solution: &Contestant,
        only: Option<&str>,
    ) -> Result<bool> {
        let reporter = self.reporter;
        let mut found = problem.cases()?;
        found.adopt_lone_inputs(|_| true);
        let all_cases = cases::with_notes(problem, found, reporter);
        cases::require_own(&all_cases, problem)?;
        let cases = match only
            .map(|name| cases::named_with_number(&all_cases, "case", name))
            .transpose()?
        {
            Some((case, Some(_))) => {
                return Err(Error::usage(format!(
                    "a snapshot is of a whole case; name {}",
                    case.name
                )));
            }
            Some((case, None)) => std::slice::from_ref(case),
            None => &all_cases,
        };
        let rules = programs::rules(problem, reporter)?;
        reporter.report(Event::ProblemStarted { problem, compiler: None });
        reporter.report(Event::CasesStarted(cases));

        let mut edits = Vec::new();
        let mut record_all = || {
            let (mut tally, step) = (Tally::default(), reporter.step("running the cases"));
            for case in cases {
                let mut judged = solution.judge(&rules, case);
                if let Ok(judged) = &mut judged {
                    edits.extend(self.record(problem, case, judged)?);
                }
                tally.add(case, &CaseOutcome::of(case, judged, None)?, reporter);
            }
            drop(step);
            let passed = tally.finish(reporter);
            if only.is_none() {
                edits.extend(self.remove_orphans(problem, cases)?);
            }
            Result::Ok(passed)
        };
        let passed = record_all();
        // What was written before an error is reported too.
        if passed.is_ok() || !edits.is_empty() {
            reporter.report(Event::SnapshotsRecorded(&edits));
        }
        passed
    }

    /// Writes the snapshot if the run may be recorded, and then counts the run as passed.
    fn record(
        self,
        problem: &Problem,
        case: &Case,
        judged: &mut Judged,
    ) -> Result<Option<SnapshotEdit>> {
        let Some(path) = case.snapshot.clone().filter(|_| judged.verdict.may_be_recorded()) else {
            return Ok(None);
        };
        let is_vouched_for = judged.verdict.is_vouched_for();
        if !is_vouched_for {
            judged.verdict = Verdict::Unchanged;
        }
        let write = snapshots::write(problem, case, &path, &judged.run, self.reporter)?;
        Ok(write.map(|write| {
            let unchecked_output = (!is_vouched_for).then(|| judged.run.stdout.clone());
            SnapshotEdit::Written { path, write, unchecked_output }
        }))
    }

    fn remove_orphans(self, problem: &Problem, cases: &[Case]) -> Result<Vec<SnapshotEdit>> {
        // What cannot be read may be a whole folder of cases.
        if let Some(case) = cases.iter().find(|case| case.open_input().is_err()) {
            self.reporter
                .note(format_args!("no snapshot is removed while {} cannot be read", case.name));
            return Ok(Vec::new());
        }
        let removed = snapshots::remove_orphans(problem, cases)?;
        Ok(removed.into_iter().map(SnapshotEdit::Removed).collect())
    }
}
