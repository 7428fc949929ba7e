//! What a judge would say of a run.

use crate::process::{Message, Run};
use crate::snapshot::Change;
use judge_problem::{Comparison, FileName, Limit, Limits, Mismatch, Role};

#[derive(Debug)]
pub enum Verdict {
    Accepted,
    /// The checker gives at least as many points as it gives the case's answer.
    Scored {
        points: f64,
        of_answer: f64,
    },
    /// The case has no answer, and the output is the one in its snapshot.
    Unchanged,
    /// The case is a crash or a time-out that `stress` saved with no answer, and now ends well.
    EndedWell,

    WrongAnswer(Mismatch),
    /// The checker or the interactor calls the answer wrong.
    Rejected(Role),
    /// The checker or the interactor gives points, which are not known to be the full score.
    Points {
        role: Role,
        points: Option<f64>,
        of_answer: Option<f64>,
    },
    /// The output is right but for an extra empty line, which its judge can reject.
    EmptyLastLine,
    /// The case has an answer, and the interactor wrote down no reply to compare with it.
    NoReply,
    MissingOutputFile(FileName),
    RuntimeError,
    Exceeded(Limit),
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
        self.is_vouched_for() || matches!(self, Self::Unchanged | Self::EndedWell)
    }

    /// Whether an answer, a checker or a grader says that the output is right.
    pub fn is_vouched_for(&self) -> bool {
        matches!(self, Self::Accepted | Self::Scored { .. })
    }

    /// Whether the run ended well, and no answer speaks against it.
    pub fn may_be_recorded(&self) -> bool {
        self.is_accepted() || matches!(self, Self::Changed(_) | Self::NoAnswer { .. })
    }

    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted | Self::Scored { .. } => "AC",
            Self::Unchanged | Self::EndedWell => "OK",
            Self::WrongAnswer(_)
            | Self::Rejected(_)
            | Self::EmptyLastLine
            | Self::NoReply
            | Self::MissingOutputFile(_)
            | Self::Changed(_) => "WA",
            Self::Points { .. } => "PTS",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
            Self::NoAnswer { .. } => "--",
        }
    }
}

/// A verdict on an output, with what a checker or an interactor said of it.
#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub comment: Vec<u8>,
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, comment: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Judged {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
    /// What the interactor and the checker said.
    pub comment: Vec<u8>,
    /// How the output is compared with the answer, if it is.
    pub comparison: Option<Comparison>,
    /// For an interactive problem, the last things said.
    pub dialogue: Option<Vec<Message>>,
}

impl Judged {
    /// Judges a run by how it ended, whatever it printed.
    pub fn by_ending(run: Run, limits: Limits) -> Self {
        let verdict = match run.exceeded {
            Some(limit) => Verdict::Exceeded(limit),
            None if run.status.success() => Verdict::Accepted,
            None => Verdict::RuntimeError,
        };
        Self { verdict, run, limits, comment: Vec::new(), comparison: None, dialogue: None }
    }

    /// Takes the ruling's verdict, and adds its comment.
    pub fn take(&mut self, Ruling { verdict, comment }: Ruling) {
        self.verdict = verdict;
        self.comment.extend(comment);
    }
}
