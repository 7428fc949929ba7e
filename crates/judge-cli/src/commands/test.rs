//! `judge test`.

use crate::flags::{FileFlags, SettingFlags, is_one_place, positive};
use crate::render::{Printer, summary};
use judge_engine::{Engine, Error, Result, TestOptions};
use judge_problem::find::Overrides;
use judge_runner::Program;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, a .rs file or a folder [default: those below where you stand]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Run only the case of this name, or its sub-case NAME#K
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Show the input, output and standard error of passing cases too
    #[arg(long, short)]
    verbose: bool,
    /// Build with overflow checks and debug assertions
    #[arg(long, conflicts_with_all = ["command", "bundled"])]
    debug: bool,
    /// Also fail if a snapshot is missing, has lost its case, or differs on standard error
    #[arg(long, conflicts_with = "cases")]
    snapshots: bool,
    /// Skip a problem that passed last time with the same program, cases and settings
    #[arg(long, conflicts_with_all = ["command", "case"])]
    changed: bool,
    /// How many cases may run at once [default: 1 for one problem, and otherwise one a core]
    #[arg(long, short, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
    /// Judge this program instead, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// Run these cases instead: a folder, whose path may hold {id} and *
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Judge the file that would be submitted
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    file: FileFlags,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Args {
    pub(super) fn run(
        self,
        engine: Engine,
        printer: &Printer,
        is_workspace_named: bool,
    ) -> Result<bool> {
        let subject = self.file.subject(self.bundled, self.debug, self.command.as_ref())?;
        let overrides = Overrides { cases: self.cases.clone(), ..self.settings.overrides() };
        printer.is_verbose.set(self.verbose);
        let options = TestOptions {
            subject: subject.unwrap_or_default(),
            case: self.case.clone(),
            requires_snapshots: self.snapshots,
            skips_unchanged: self.changed,
            jobs: self.jobs,
        };
        if let (Some(program), Some(folder), []) = (&self.command, &self.cases, &*self.problems) {
            if is_workspace_named {
                engine.finder.workspace()?;
            }
            // A program and its cases need no workspace, but a problem at hand lends its rules.
            if engine.finder.select_one(None, &overrides).is_err() {
                let tally = engine.test_program(program, folder, &options, &overrides)?;
                return Ok(tally.failed() == 0);
            }
        }
        let found = engine.select(&self.problems, &overrides)?;
        let is_for_one = self.command.is_some() || is_one_place(&self.cases) || self.case.is_some();
        if found.len() > 1 && self.problems.is_empty() && is_for_one {
            return Err(Error::usage("--command, --cases and --case are for one problem; name it"));
        }
        let totals = engine.test(found, &options)?;
        summary::print_totals(&totals);
        Ok(totals.all_passed())
    }
}
