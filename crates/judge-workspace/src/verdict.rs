//! What a judge would say of a run.

use crate::compare::Mismatch;
use crate::process::{Limit, Limits, Run, Speaker};

#[derive(Debug)]
pub enum Verdict {
    Accepted,
    WrongAnswer(Mismatch),
    /// A wrong answer, in the words of the `checker` or the `interactor`.
    Rejected {
        role: &'static str,
        message: Vec<u8>,
    },
    RuntimeError,
    Exceeded(Limit),
}

impl Verdict {
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_) | Self::Rejected { .. } => "WA",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
        }
    }
}

#[derive(Debug)]
pub struct Judged {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
    /// For an interactive problem, the last things said.
    pub(crate) dialogue: Option<Vec<(Speaker, Vec<u8>)>>,
}

impl Judged {
    /// By how the run ended, whatever it printed.
    pub fn by_ending(run: Run, limits: Limits) -> Self {
        let verdict = match run.exceeded {
            Some(limit) => Verdict::Exceeded(limit),
            None if run.status.success() => Verdict::Accepted,
            None => Verdict::RuntimeError,
        };
        Self { verdict, run, limits, dialogue: None }
    }
}
