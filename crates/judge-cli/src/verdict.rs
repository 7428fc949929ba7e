//! What a judge would say of a run.

use crate::process::{Limit, Limits, Program, Run};
use anyhow::Result;
use judge_workspace::{Case, Comparison, Mismatch, Problem};

#[derive(Debug)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer(Mismatch),
    RuntimeError,
    Exceeded(Limit),
}

impl Verdict {
    /// The verdict on a run that did not end well, whatever it printed.
    pub(crate) fn of_ending(run: &Run) -> Option<Self> {
        run.exceeded.map(Self::Exceeded).or((!run.status.success()).then_some(Self::RuntimeError))
    }

    pub(crate) fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    pub(crate) fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_) => "WA",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) limits: Limits,
    pub(crate) comparison: Comparison,
}

#[derive(Debug)]
pub(crate) struct Judged {
    pub(crate) verdict: Verdict,
    pub(crate) run: Run,
    pub(crate) limits: Limits,
}

impl Rules {
    pub(crate) fn of(problem: &Problem) -> Self {
        Self { limits: Limits::of(problem), comparison: problem.comparison() }
    }

    /// Fails if the case itself is broken, or the program cannot be started.
    pub(crate) fn judge_case(self, program: &Program, case: &Case) -> Result<Judged> {
        let run = program.run(case.input_path()?, self.limits)?;
        // Read after the run, or a large answer would count as the program's memory.
        self.judge_run(run, &case.answer()?)
    }

    pub(crate) fn judge_run(self, run: Run, answer: &[u8]) -> Result<Judged> {
        let verdict = match Verdict::of_ending(&run) {
            Some(verdict) => verdict,
            None => self
                .comparison
                .mismatch(answer, &run.stdout)?
                .map_or(Verdict::Accepted, Verdict::WrongAnswer),
        };
        Ok(Judged { verdict, run, limits: self.limits })
    }
}
