//! The program that a command judges.

use crate::submission::{Compiled, Request};
use crate::terminal;
use anyhow::Result;
use judge_build::Profile;
use judge_problem::{Case, Problem};
use judge_runner::Program;
use judge_runner::{Judged, Rules};

pub(crate) enum Contestant<'a> {
    Program(Program),
    Submission(Box<Compiled<'a>>),
}

impl<'a> Contestant<'a> {
    /// Cargo's build.
    pub(crate) fn native(problem: &Problem, profile: Profile) -> Result<Self> {
        crate::native::build(&[problem], profile).remove(0).map(Self::Program)
    }

    /// The file that would be submitted, compiled as its judge does.
    pub(crate) fn bundled(request: &'a Request) -> Result<Self> {
        let compiled = request.compiled()?;
        compiled.new_caveat().iter().for_each(terminal::note);
        Ok(Self::Submission(compiled.into()))
    }

    pub(crate) fn program(&self) -> &Program {
        match self {
            Self::Program(program) => program,
            Self::Submission(compiled) => &compiled.program,
        }
    }

    pub(crate) fn judge(&self, rules: &Rules, case: &Case) -> Result<Judged> {
        match self {
            Self::Program(program) => rules.judge(program, case),
            Self::Submission(compiled) => compiled.judge(rules, case),
        }
    }

    /// To follow the problem's name.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Program(_) => String::new(),
            Self::Submission(compiled) => format!(" (bundled, {})", compiled.compiler),
        }
    }
}
