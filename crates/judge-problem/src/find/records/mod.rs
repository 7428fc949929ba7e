//! Reads what other tools have recorded of a solution. Their files are never written to.

mod atcoder_cli;
mod compete;
mod cph;
pub(super) mod library_checker;
mod readme;
mod suite;

pub(super) use compete::Binary as CompeteBinary;

use super::files::Files;
use super::solution::Solution;
use crate::{Cases, Comparison, Judges};
use anyhow::Result;
use std::num::NonZeroU64;
use std::path::PathBuf;

/// What one tool knows of a problem.
#[derive(Default)]
pub(super) struct Record {
    /// The tool's name, for the user.
    pub(super) tool: &'static str,
    /// The problem's link.
    pub(super) link: Option<String>,
    /// A link that tells only the judge, such as that of the contest.
    pub(super) site: Option<String>,
    pub(super) time_limit_ms: Option<NonZeroU64>,
    pub(super) memory_limit_mb: Option<NonZeroU64>,
    pub(super) compare: Option<Comparison>,
    /// The command line of a checker that decides every verdict, and reads only its arguments.
    pub(super) checker: Option<String>,
    /// Why the cases cannot be judged unless the user supplies a checker or a comparison.
    pub(super) lacks_checker: Option<String>,
    /// Why the cases cannot be read.
    pub(super) fault: Option<String>,
    pub(super) is_interactive: bool,
    pub(super) cases: Cases,
    /// The files and folders that the record was read from, or would be.
    pub(super) paths: Vec<PathBuf>,
    pub(super) notes: Vec<String>,
}

/// The records of `solution`, the most trusted first.
pub(super) fn of(solution: &Solution, files: &Files, judges: &Judges) -> Result<Vec<Record>> {
    let records = [
        compete::record(solution, files)?,
        atcoder_cli::record(solution, files)?,
        cph::record(solution, files)?,
        readme::record(solution, files, judges)?,
    ];
    Ok(records.into_iter().flatten().collect())
}
