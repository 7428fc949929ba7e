//! Why the engine could not do what it was asked.

use crate::{FailedCase, Findings, Refusal, StressFailure, SubCase, TooLarge};
use judge_problem::{BrokenCase, BuildFailed, Role, UsageError};
use judge_runner::NoVerdict;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// The user asked for something that cannot be meant.
    Usage(UsageError),
    /// Cargo cannot build the solution or a helper.
    Build(BuildFailed),
    /// No program could get a verdict on this case.
    NoVerdict {
        case: String,
        cause: NoVerdict,
    },
    /// The case has nothing to judge the output by.
    NoAnswer(Box<FailedCase>),
    /// Cargo's build fails the case, and so would a file in any language.
    SolutionFails {
        failed: Box<FailedCase>,
        sub_case: Option<Box<SubCase>>,
    },
    /// The file fails a case that Cargo's build passes. `suspect` is the likely reason.
    FileFails {
        suspect: String,
        failed: Box<FailedCase>,
    },
    /// The judge's compiler refuses the file, though Cargo builds the solution.
    Refused(Box<Refusal>),
    TooLarge(Box<TooLarge>),
    /// Each case is accepted, but its snapshot or their total time fails the file.
    Findings(Box<Findings>),
    Stress(Box<StressFailure>),
    /// The name is taken. `replaceable_as` is the name under which that case can be replaced.
    CaseExists {
        problem: String,
        case: String,
        replaceable_as: Option<String>,
    },
    /// A failure that another choice of the user's would avoid.
    Avoidable {
        cause: anyhow::Error,
        advice: Advice,
    },
    Other(anyhow::Error),
}

/// The choice that would avoid a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    UseCpp,
    UseRust,
    LeaveOutRust,
    SkipTheCheck,
    ChooseAnotherFolder,
    /// Name a command that plays this role.
    NameHelper(Role),
}

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(UsageError(message.into()))
    }

    pub(crate) fn avoidable(cause: impl Into<anyhow::Error>, advice: Advice) -> Self {
        Self::Avoidable { cause: cause.into(), advice }
    }

    /// The error for the case of this name, which the runner could not judge.
    pub(crate) fn in_case(case: &str, error: judge_runner::Error) -> Self {
        match error {
            judge_runner::Error::NoVerdict(cause) => Self::NoVerdict { case: case.into(), cause },
            judge_runner::Error::Other(error) => Self::Other(error),
        }
    }
}

/// Sorts an error of the layers below. This is the one place that looks inside such an error.
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        let usage = error.downcast().map(Self::Usage);
        usage.or_else(|error| error.downcast().map(Self::Build)).unwrap_or_else(Self::Other)
    }
}

impl From<UsageError> for Error {
    fn from(error: UsageError) -> Self {
        Self::Usage(error)
    }
}

impl From<BrokenCase> for Error {
    fn from(error: BrokenCase) -> Self {
        Self::Other(error.into())
    }
}

impl From<judge_cargo::Error> for Error {
    fn from(error: judge_cargo::Error) -> Self {
        Self::Other(error.into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}

/// Returns an [`Error::Other`] with this message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::Other(anyhow::anyhow!($($message)*)))
    };
}
pub(crate) use fail;
