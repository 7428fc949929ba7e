//! The program that a command judges.

use crate::submission::{Compiled, Order};
use crate::terminal;
use anyhow::Result;
use judge_workspace::process::Program;
use judge_workspace::{Case, Judged, Problem, Rules, cargo};

pub(crate) enum Contestant<'a> {
    Program(Program),
    Submission(Box<Compiled<'a>>),
}

impl<'a> Contestant<'a> {
    /// Cargo's build, with overflow checks and debug assertions if it `has_checks`.
    pub(crate) fn native(problem: &Problem, has_checks: bool) -> Result<Self> {
        let _step = terminal::step(format_args!("building {}", problem.name));
        let build = if has_checks { cargo::solution_with_checks } else { cargo::solution };
        build(problem).map(Self::Program)
    }

    /// The file that would be submitted, compiled as its judge does.
    pub(crate) fn bundled(order: &'a Order) -> Result<Self> {
        let compiled = order.compiled()?;
        compiled.caveat().iter().for_each(terminal::note);
        Ok(Self::Submission(compiled.into()))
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
