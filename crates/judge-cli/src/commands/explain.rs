//! `judge explain`.

use crate::flags::JudgeFlag;
use judge_engine::{Engine, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// A case's name, NAME#K for its sub-case K, the path of an input file, or - for standard input [default: the newest case]
    case: Option<String>,
    #[command(flatten)]
    judge: JudgeFlag,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let words = [self.problem.as_deref(), self.case.as_deref()];
        let (found, input) = engine.problem_and_input(words, &self.judge.overrides())?;
        engine.explain(&found.problem?, input)
    }
}
