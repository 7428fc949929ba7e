use super::common::{case_named, usage};
use crate::terminal::{self, short_path};
use anyhow::{Context, Result};
use judge_workspace::{CaseFolder, Problem, Workspace, cargo};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in]
    problem: Option<String>,
    /// A case's name, the path of an input file, or - for standard input [default: the newest case]
    case: Option<String>,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        // A lone argument that names no problem is a case of the one at hand.
        let is_case =
            |word: &str| !workspace.has_problem(word) && workspace.select_one(None).is_ok();
        let (problem, case) = match (self.problem.as_deref(), self.case.as_deref()) {
            (Some(word), None) if is_case(word) => (None, Some(word)),
            both => both,
        };
        let problem = workspace.problem(&workspace.select_one(problem)?)?;
        let step = terminal::step(format_args!("building the drawing of {}", problem.name));
        let explain = cargo::example(&problem, "explain")?;
        drop(step);
        let input = match case {
            Some("-") => Stdio::inherit(),
            name => {
                let path = input_path(&problem, name)?;
                File::open(&path)
                    .with_context(|| format!("cannot read {}", short_path(&path)))?
                    .into()
            }
        };
        Ok(explain.command().stdin(input).status()?.success())
    }
}

fn input_path(problem: &Problem, name: Option<&str>) -> Result<PathBuf> {
    let cases = CaseFolder::read(&problem.cases_dir, false)?.cases;
    let Some(name) = name else {
        let inputs = cases.iter().filter_map(|case| case.input_path().ok());
        let newest =
            inputs.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let newest = newest
            .ok_or_else(|| usage(format!("{} has no cases; name an input file", problem.name)))?;
        terminal::note(format_args!("drawing the newest case, {}", short_path(newest)));
        return Ok(newest.into());
    };
    if Path::new(name).is_file() {
        return Ok(name.into());
    }
    Ok(case_named(&cases, "case or file", name)?.input_path()?.into())
}
