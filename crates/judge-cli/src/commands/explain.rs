use super::usage;
use crate::cargo;
use crate::terminal::{self, short_path};
use anyhow::{Context, Result};
use judge_workspace::{Case, Problem, Workspace, unknown};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

#[derive(clap::Args)]
pub(super) struct Args {
    problem: String,
    /// A case's name, the path of an input file, or - for standard input [default: the newest case]
    case: Option<String>,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        let problem = workspace.problem(&self.problem)?;
        let explain = cargo::example(&problem, "explain")?;
        let input = match self.case.as_deref() {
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
    let cases = Case::all_in(&problem.cases_dir)?;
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
    let case = cases.iter().find(|case| case.name == name.strip_suffix(".in").unwrap_or(name));
    let case =
        case.ok_or_else(|| unknown("case or file", name, cases.iter().map(|case| &*case.name)))?;
    Ok(case.input_path()?.into())
}
