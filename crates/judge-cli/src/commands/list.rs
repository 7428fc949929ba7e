//! `judge list`.

use crate::render;
use crate::terminal::{self, say};
use judge_engine::Result;
use judge_problem::find::{Finder, Found, Overrides};
use judge_problem::{Problem, judge_command};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, a .rs file or a folder [default: those below where you stand]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        let overrides = Overrides::default();
        let found = finder.select(&self.problems, &overrides);
        let is_new_workspace =
            || finder.workspace().is_ok() && finder.all(&overrides).is_ok_and(|it| it.is_empty());
        if found.is_err() && self.problems.is_empty() && is_new_workspace() {
            say(format_args!(
                "No problems yet; create one with `{} new boj-1000`.",
                judge_command()
            ));
            return Ok(true);
        }
        let (mut rows, mut is_whole) = (Vec::new(), true);
        for Found { name, problem, .. } in found? {
            match problem.and_then(row) {
                Ok(row) => rows.push(row),
                Err(error) => {
                    terminal::error(format_args!("{name}: {}", render::error(&error.into())));
                    is_whole = false;
                }
            }
        }
        if !rows.is_empty() {
            say(terminal::table(["problem", "judge", "from", "cases", "link"], &rows));
        }
        Ok(is_whole)
    }
}

fn row(problem: Problem) -> anyhow::Result<[String; 5]> {
    let cases = problem.cases()?.cases.len().to_string();
    let (source, link) = (problem.judge_source.unwrap_or("-"), problem.settings.url);
    Ok([problem.name, problem.judge.name, source.into(), cases, link.unwrap_or("-".into())])
}
