//! What a judge would say of a run.

use crate::process::{Message, Run};
use crate::snapshot::Change;
use judge_problem::{Comparison, FileName, Mismatch, Role};
use judge_problem::{Limit, Limits};

#[derive(Debug)]
pub enum Verdict {
    Accepted,
    WrongAnswer(Mismatch),
    /// A wrong answer, in the words of the checker or the interactor.
    Rejected {
        role: Role,
        message: Vec<u8>,
    },
    /// Points from the checker or the interactor, which are not known to be the full score.
    Points {
        role: Role,
        message: Vec<u8>,
    },
    MissingOutputFile(FileName),
    RuntimeError,
    Exceeded(Limit),
    /// The case has no answer, and the output is the one in its snapshot.
    Unchanged,
    /// The case has no answer, and the output is not the one in its snapshot.
    Changed(Change),
    /// The case has neither an answer nor a snapshot.
    NoAnswer {
        /// The problem, as the user would name it to record a snapshot.
        argument: String,
    },
}

impl Verdict {
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted | Self::Unchanged)
    }

    /// Whether an answer, a checker or a grader says that the output is right.
    pub fn is_vouched_for(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    /// Whether the run ended well, and no answer speaks against it.
    pub fn may_be_recorded(&self) -> bool {
        self.is_accepted() || matches!(self, Self::Changed(_) | Self::NoAnswer { .. })
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_)
            | Self::Rejected { .. }
            | Self::MissingOutputFile(_)
            | Self::Changed(_) => "WA",
            Self::Points { .. } => "PTS",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
            Self::Unchanged => "OK",
            Self::NoAnswer { .. } => "--",
        }
    }
}

#[derive(Debug)]
pub struct Judged {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
    /// Why the judge may not accept the run, though it is accepted here.
    pub warning: Option<&'static str>,
    /// How the output is compared with the answer, if it is.
    pub comparison: Option<Comparison>,
    /// For an interactive problem, the last things said.
    pub dialogue: Option<Vec<Message>>,
}

impl Judged {
    /// By how the run ended, whatever it printed.
    pub fn by_ending(run: Run, limits: Limits) -> Self {
        let verdict = match run.exceeded {
            Some(limit) => Verdict::Exceeded(limit),
            None if run.status.success() => Verdict::Accepted,
            None => Verdict::RuntimeError,
        };
        Self { verdict, run, limits, warning: None, comparison: None, dialogue: None }
    }
}
