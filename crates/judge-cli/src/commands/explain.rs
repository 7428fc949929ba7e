//! `judge explain`.

use super::common::{input_named, problem_and_input, usage};
use crate::flags::JudgeFlag;
use crate::{store, terminal};
use anyhow::Result;
use judge_problem::find::Finder;
use judge_problem::{Case, Problem, Role};
use std::fs::File;
use std::process::Stdio;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// A case's name, the path of an input file, or - for standard input [default: the newest case]
    case: Option<String>,
    #[command(flatten)]
    judge: JudgeFlag,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        let words = [self.problem.as_deref(), self.case.as_deref()];
        let (found, case) = problem_and_input(finder, &self.judge.overrides(), words)?;
        let problem = found.problem?;
        store::prepare_build(&problem)?;
        let step = terminal::step(format_args!("building the drawing of {}", problem.name));
        let explain = judge_build::helper(&problem, Role::Explain)?;
        drop(step);
        let input = match case {
            Some("-") => Stdio::inherit(),
            Some(name) => input_named(&problem, name)?.into(),
            None => newest_input(&problem)?.into(),
        };
        Ok(explain.command().stdin(input).status()?.success())
    }
}

fn newest_input(problem: &Problem) -> Result<File> {
    let modified = |case: &Case| case.input_path()?.metadata().ok()?.modified().ok();
    let newest = problem.cases()?.into_all().into_iter().max_by_key(modified);
    let newest = newest
        .ok_or_else(|| usage(format!("{} has no cases; name an input file", problem.name)))?;
    let shown = newest.input_path().map_or(newest.name.clone(), terminal::short_path);
    terminal::note(format_args!("drawing the newest case, {shown}"));
    Ok(newest.open_input()?)
}
