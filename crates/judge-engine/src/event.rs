//! What the engine reports while it works.

use crate::{
    CaseOutcome, Counterexample, Error, Given, LocalCompiler, SnapshotEdit, SubCase, Tally,
};
use judge_problem::{Case, Problem, Role};
use std::fmt::Display;

pub enum Event<'a> {
    Note(String),
    Warning(String),
    /// Something that may take long has begun, such as `building boj-1`. Steps nest.
    StepStarted(String),
    /// The step that began last is over.
    StepEnded,
    /// How far a long step has come.
    Progress(String),
    /// A program is about to read the terminal.
    AwaitsInput,

    /// The problem's cases come next. `compiler` built the program, if that is the file to submit.
    ProblemStarted {
        problem: &'a Problem,
        compiler: Option<&'a LocalCompiler>,
    },
    /// These cases are run, and each is then reported in this order.
    CasesStarted(&'a [Case]),
    CaseEnded(&'a Case, &'a CaseOutcome),
    /// The case that has just ended panicked elsewhere, in a call from this line of the user's code.
    OwnLineFound(&'a str),
    /// The case that has just ended goes wrong in this sub-case.
    SubCaseFound(&'a SubCase),
    CasesEnded(&'a Tally),
    /// Work on this problem has stopped, and the others go on.
    ProblemFailed {
        name: &'a str,
        error: &'a Error,
    },
    /// What `accept` did to a problem's snapshots.
    SnapshotsRecorded(&'a [SnapshotEdit]),

    /// The file has all of its code, since it had this `failure` with dead code removed.
    DeadCodeKept {
        problem: &'a Problem,
        failure: &'a Error,
    },
    /// `stress` runs Cargo's build, since the C++ file cannot be made for this reason.
    StressesCargosBuild(&'a Error),
    /// A generator or a reference ended well, but wrote to standard error.
    HelperComplained {
        role: Role,
        stderr: &'a [u8],
        given: &'a Given,
    },
    CounterexampleFound(&'a Counterexample),
}

/// Takes the engine's events.
#[derive(Clone, Copy)]
pub struct Reporter<'a>(pub &'a dyn Fn(Event));

impl<'a> Reporter<'a> {
    pub(crate) fn report(self, event: Event) {
        (self.0)(event);
    }

    pub(crate) fn note(self, text: impl Display) {
        self.report(Event::Note(text.to_string()));
    }

    pub(crate) fn warning(self, text: impl Display) {
        self.report(Event::Warning(text.to_string()));
    }

    /// Starts a step, which ends when the result is dropped.
    pub(crate) fn step(self, doing: impl Display) -> Step<'a> {
        self.report(Event::StepStarted(doing.to_string()));
        Step(self)
    }
}

#[must_use]
pub(crate) struct Step<'a>(Reporter<'a>);

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.0.report(Event::StepEnded);
    }
}
