//! Why a run has no verdict.

use crate::verdict::Judged;
use judge_problem::{BrokenCase, Role};
use std::path::PathBuf;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This case cannot be judged, but others may.
    #[error(transparent)]
    NoVerdict(#[from] NoVerdict),
    /// A program cannot be started, or the system has failed.
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

/// A fault of the case or of a helper, and not of the solution.
#[derive(Debug, thiserror::Error)]
pub enum NoVerdict {
    #[error(transparent)]
    Case(BrokenCase),
    /// The checker or the interactor crashed, or ended with a status that is no verdict.
    #[error("the {role} failed, not the solution")]
    Helper { role: Role, missing_script: Option<PathBuf>, judged: Box<Judged> },
    /// The checker said this of the case's own answer.
    #[error("the checker failed, not the solution: it rejects the case's own answer")]
    AnswerRejected(Vec<u8>),
    /// The checker said this of the case's own answer.
    #[error(
        "the checker failed, not the solution: it gives the case's own answer zero points, or none \
         that can be read"
    )]
    AnswerUnscored(Vec<u8>),
    #[error("the interactor wrote to OUTPUT, and nothing checks that")]
    UncheckedReply,
}

impl From<BrokenCase> for Error {
    fn from(error: BrokenCase) -> Self {
        NoVerdict::Case(error).into()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.into())
    }
}
