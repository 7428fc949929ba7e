//! `judge init`, `judge new` and `judge import`.

use crate::render::advice::tolerance_advice;
use crate::terminal::{self, say};
use anyhow::{Context, anyhow};
use judge_engine::{
    Document, Engine, Error, Imported, Initialized, NewProblem, Result, Starter, one_line,
};
use judge_problem::{judge_command, short_path};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io};

#[derive(Clone, Copy, clap::Args)]
pub(super) struct StarterFlag {
    /// Write the solution on std alone, even where a template, judge-core or the judge's crates are at hand
    #[arg(long)]
    plain: bool,
}

impl StarterFlag {
    fn starter(self) -> Starter {
        if self.plain { Starter::Plain } else { Starter::Usual }
    }
}

#[derive(clap::Args)]
pub(super) struct InitArgs {
    /// Where to make it. No file that is already there changes
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Write new problems on judge-core and the test kit, from this checkout or repository
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    core: Option<String>,
}

impl InitArgs {
    pub(super) fn run(self) -> Result<bool> {
        for file in judge_engine::init(&self.folder, self.core.as_deref())? {
            match file {
                Initialized::Created(path) => say(format_args!("Created {}", short_path(&path))),
                Initialized::Kept { path, lacks } => {
                    let advice =
                        if lacks.is_empty() { "" } else { "; add what it lacks of these lines:" };
                    say(format_args!("Kept {} as it is{advice}", short_path(&path)));
                    lacks.iter().for_each(|line| say(format_args!("  {line}")));
                }
            }
        }
        let is_here = self.folder.canonicalize()? == env::current_dir()?;
        say(format_args!("Next{}:", if is_here { "" } else { ", in that folder" }));
        say(format_args!("  {} new boj-1000", judge_command()));
        Ok(true)
    }
}

#[derive(clap::Args)]
pub(super) struct NewArgs {
    /// JUDGE-ID in lower case, such as boj-1000, atcoder-abc300-a or cses-1068, or a problem's link
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// The judge's C++ file that calls your functions, to copy in and write Rust stubs for
    #[arg(long, value_name = "FILE")]
    grader: Option<PathBuf>,
    #[command(flatten)]
    starter: StarterFlag,
}

impl NewArgs {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        require_workspace(engine)?;
        if self.grader.is_some() && self.problems.len() > 1 {
            return Err(Error::usage("--grader is for one problem"));
        }
        let created =
            engine.create(&self.problems, self.grader.as_deref(), self.starter.starter())?;
        for NewProblem { main_file, has_default_judge } in &created {
            let remark = if *has_default_judge { ", for the default judge" } else { "" };
            say(format_args!("Created {}{remark}", short_path(main_file)));
        }
        Ok(created.len() == self.problems.len())
    }
}

#[derive(clap::Args)]
pub(super) struct ImportArgs {
    /// One problem's JSON, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    starter: StarterFlag,
}

impl ImportArgs {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        require_workspace(engine)?;
        let read = || match self.file == Path::new("-") {
            true => Document::read(io::stdin()),
            false => Document::read(File::open(&self.file)?),
        };
        let document = read().with_context(|| format!("cannot read {}", self.file.display()))?;
        import(engine, &document, self.starter).map(|()| true)
    }
}

/// Imports the `document`, and says what came of it.
pub(super) fn import(engine: Engine, document: &Document, flag: StarterFlag) -> Result<()> {
    let Imported { problem, created, may_need_tolerance, samples } =
        engine.import(document, flag.starter())?;
    if let Some(main_file) = created {
        let title = document.title().map(|title| format!(" for {}", one_line(title)));
        say(format_args!("Created {}{}", short_path(&main_file), title.unwrap_or_default()));
    }
    let (name, folder) = (&problem.name, short_path(&problem.cases_dir));
    if may_need_tolerance {
        terminal::note(format_args!("{name} has decimals in its answers; {}", tolerance_advice(6)));
    }
    if let Some((added, total)) = samples {
        say(format_args!("{name}: {added} of {total} samples added to {folder}"));
    }
    Ok(())
}

pub(super) fn require_workspace(engine: Engine) -> Result<()> {
    if !engine.finder.has_workspace() {
        return Err(anyhow!(
            "there is no workspace here; make one with `{} init`",
            judge_command()
        )
        .into());
    }
    Ok(())
}
