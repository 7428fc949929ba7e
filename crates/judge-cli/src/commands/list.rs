//! `judge list`.

use crate::render;
use crate::terminal::{self, say};
use judge_engine::Result;
use judge_problem::find::{Finder, Found, Overrides};
use judge_problem::{Problem, judge_command};

pub(super) fn run(finder: &Finder) -> Result<bool> {
    let found = finder.all(&Overrides::default())?;
    let (count, mut rows) = (found.len(), Vec::new());
    for Found { name, problem } in found {
        match problem.and_then(row) {
            Ok(row) => rows.push(row),
            Err(error) => terminal::error(format_args!("{name}: {}", render::error(&error.into()))),
        }
    }
    if count == 0 {
        say(format_args!("No problems yet; create one with `{} new boj-1000`.", judge_command()));
    } else {
        say(terminal::table(["problem", "judge", "cases", "link"], &rows));
    }
    Ok(rows.len() == count)
}

fn row(problem: Problem) -> anyhow::Result<[String; 4]> {
    let cases = problem.cases()?.cases.len().to_string();
    Ok([problem.name, problem.judge.name, cases, problem.settings.url.unwrap_or("-".into())])
}
