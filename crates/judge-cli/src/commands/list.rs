use super::common::carry_on;
use crate::terminal::{self, say};
use anyhow::Result;
use judge_workspace::Workspace;

pub(super) fn run(workspace: &Workspace) -> Result<bool> {
    let names = workspace.names();
    let mut rows = Vec::new();
    for name in &names {
        rows.extend(carry_on(name, row(workspace, name))?);
    }
    if names.is_empty() {
        say(format_args!("No problems yet; create one with `{} new boj-1000`.", terminal::judge()));
    } else {
        say(terminal::table(["problem", "judge", "cases", "link"], &rows));
    }
    Ok(rows.len() == names.len())
}

fn row(workspace: &Workspace, name: &str) -> Result<[String; 4]> {
    let problem = workspace.problem(name)?;
    let cases = problem.cases()?.cases.len().to_string();
    let link = problem.url().unwrap_or("-").to_owned();
    Ok([problem.name, problem.judge.name, cases, link])
}
