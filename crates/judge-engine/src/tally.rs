//! How a case, a problem and a whole command came out.

use crate::audit::{Audit, Findings};
use crate::{Error, Event, Reporter, Result};
use judge_problem::Case;
use judge_runner::{Judged, NoVerdict, Verdict};

#[derive(Debug)]
pub enum CaseOutcome {
    Passed(Judged),
    /// The run is accepted, but its snapshot does not match.
    SnapshotDiffers(Judged),
    Failed(Judged),
    NoVerdict(NoVerdict),
}

impl CaseOutcome {
    /// Sorts the result of judging `case`. An accepted run must also pass the `audit`.
    pub(crate) fn of(
        case: &Case,
        judged: Result<Judged>,
        audit: Option<&mut Audit>,
    ) -> Result<Self> {
        Ok(match judged {
            Ok(judged) if !judged.verdict.is_accepted() => Self::Failed(judged),
            Ok(judged) => match audit.is_none_or(|audit| audit.check(case, &judged)) {
                true => Self::Passed(judged),
                false => Self::SnapshotDiffers(judged),
            },
            Err(Error::NoVerdict { cause, .. }) => Self::NoVerdict(cause),
            Err(error) => return Err(error),
        })
    }

    /// Whether the program surely did wrong, and not a case or a snapshot.
    pub(crate) fn is_wrong_run(&self) -> bool {
        matches!(self, Self::Failed(judged) if !matches!(judged.verdict, Verdict::NoAnswer { .. }))
    }
}

/// A case, and the run that failed it.
#[derive(Debug)]
pub struct FailedCase {
    pub case: Case,
    pub judged: Judged,
}

/// How one problem's cases came out.
#[derive(Debug, Default)]
pub struct Tally {
    pub passed: usize,
    failed_cases: usize,
    pub findings: Findings,
}

impl Tally {
    /// The cases that failed, and the findings that belong to no case.
    pub fn failed(&self) -> usize {
        self.failed_cases + self.findings.other_failures()
    }

    /// Counts the case, and reports it.
    pub(crate) fn add(&mut self, case: &Case, outcome: &CaseOutcome, reporter: Reporter) {
        match outcome {
            CaseOutcome::Passed(_) => self.passed += 1,
            _ => self.failed_cases += 1,
        }
        reporter.report(Event::CaseEnded(case, outcome));
    }

    /// Reports the end of the cases, and says whether everything passed.
    pub(crate) fn finish(&self, reporter: Reporter) -> bool {
        reporter.report(Event::CasesEnded(self));
        self.failed() == 0
    }
}

/// How the problems of one command came out.
#[derive(Debug, Default)]
pub struct Totals {
    pub passed: usize,
    /// The names of those that failed.
    pub failed: Vec<String>,
    /// How many were not run, since nothing has changed since they passed.
    pub skipped: usize,
    /// How many were not run, since they have no cases and need none.
    pub without_cases: usize,
}

impl Totals {
    pub fn all_passed(&self) -> bool {
        self.failed.is_empty()
    }

    /// Counts a problem. An error is reported, so that the others still run; only wrong usage ends
    /// the command.
    pub(crate) fn add(
        &mut self,
        name: &str,
        passed: Result<bool>,
        reporter: Reporter,
    ) -> Result<()> {
        match passed {
            Ok(true) => self.passed += 1,
            Ok(false) => self.failed.push(name.into()),
            Err(error @ Error::Usage(_)) => return Err(error),
            Err(error) => {
                reporter.report(Event::ProblemFailed { name, error: &error });
                self.failed.push(name.into());
            }
        }
        Ok(())
    }
}
