//! `judge test`.

mod digest;

use super::common::{
    Totals, case_named, require_cases, require_own_cases, rules_of, usage, with_notes,
};
use super::outdated::{self, LANGUAGES};
use super::scoreboard::Scoreboard;
use crate::audit::{Audit, Snapshots};
use crate::contestant::Contestant;
use crate::native;
use crate::store::Pass;
use crate::submission::Choices;
use crate::terminal::{self, BOLD, say};
use anyhow::Result;
use itertools::Itertools;
use judge_build::Profile;
use judge_problem::find::{Finder, Found};
use judge_problem::{Case, Cases, Comparison, Judges, Problem, Settings};
use judge_runner::Program;
use judge_runner::Rules;
use std::path::{Path, PathBuf};

const FOLDER_ADVICE: &str = "name the files NAME.in and NAME.out, or store them with `judge add`";

#[derive(clap::Args, Default)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Run only the case of this name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Show the input, output and standard error of passing cases too
    #[arg(long, short)]
    pub(super) verbose: bool,
    /// Build with overflow checks and debug assertions
    #[arg(long, conflicts_with_all = ["command", "bundled"])]
    debug: bool,
    /// Fail if a snapshot is missing, has changed, or has lost its case
    #[arg(long, conflicts_with = "cases")]
    snapshots: bool,
    /// Skip a problem that passed last time with the same program, cases and settings
    #[arg(long, conflicts_with_all = ["command", "case"])]
    changed: bool,
    /// Judge this program instead, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// A folder of NAME.in, each with NAME.out or NAME.ans [default: judge-data/PROBLEM]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Judge the file that would be submitted
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    choices: Choices,
    #[command(flatten)]
    pub(super) overrides: crate::flags::SettingFlags,
}

impl Args {
    pub(super) fn run(self, finder: &Finder, is_workspace_named: bool) -> Result<bool> {
        self.choices.require_bundled(self.bundled)?;
        if let (Some(program), Some(folder), []) = (&self.command, &self.cases, &*self.problems) {
            if is_workspace_named {
                finder.workspace()?;
            }
            // A program and its cases need no workspace, but a problem at hand lends its rules.
            if finder.select_one(None, &self.overrides.overrides()).is_err() {
                return self.test_without_problem(finder, program, folder);
            }
        }
        outdated::after_sweep(
            finder,
            finder.select(&self.problems, &self.overrides.overrides()),
            |found| {
                let is_for_one =
                    self.command.is_some() || self.cases.is_some() || self.case.is_some();
                if found.len() > 1 && self.problems.is_empty() && is_for_one {
                    return Err(usage(
                        "--command, --cases and --case are for one problem; name it",
                    ));
                }
                self.test_all(found)
            },
        )
    }

    /// Builds everything first, so that no timed run competes with a compiler.
    pub(super) fn test_all(&self, found: Vec<Found>) -> Result<bool> {
        let with_cases = |problem: Problem| Ok((self.cases_of(&problem)?, problem));
        let found =
            found.into_iter().map(|it| (it.name, it.problem.and_then(with_cases))).collect_vec();
        let is_built =
            |cases: &Cases| self.command.is_none() && !self.bundled && !cases.cases.is_empty();
        let loaded = found.iter().filter_map(|(_, loaded)| loaded.as_ref().ok());
        let wanted =
            loaded.filter(|(cases, _)| is_built(cases)).map(|(_, problem)| problem).collect_vec();
        let profile = if self.debug { Profile::Checked } else { Profile::Release };
        let mut programs = native::build(&wanted, profile).into_iter();

        let mut totals = Totals::default();
        for (name, loaded) in found {
            let outcome = loaded.and_then(|(cases, problem)| {
                let program =
                    if is_built(&cases) { programs.next() } else { self.command.clone().map(Ok) };
                let outcome = self.test(&problem, cases, program);
                if !matches!(outcome, Ok(None | Some(true))) {
                    Pass::forget(&problem);
                }
                outcome
            });
            match outcome.transpose() {
                Some(passed) => totals.add(&name, passed)?,
                None => totals.skipped += 1,
            }
        }
        totals.print();
        Ok(totals.all_passed())
    }

    /// Whether it passed, or `None` if it was skipped. Without a `program`, the bundled one runs.
    fn test(
        &self,
        problem: &Problem,
        found: Cases,
        program: Option<Result<Program>>,
    ) -> Result<Option<bool>> {
        let all_cases = match &self.cases {
            Some(folder) => cases_from_folder(found, folder)?,
            None => with_notes(problem, found),
        };
        require_own_cases(&all_cases, problem)?;
        let cases = self.chosen(&all_cases)?;
        let request = self.choices.request(problem);
        let contestant = match program {
            Some(program) => Contestant::Program(program?),
            None => Contestant::bundled(&request)?,
        };
        let rules = rules_of(problem)?;

        let is_whole = self.command.is_none() && self.case.is_none();
        let digest = is_whole
            .then(|| digest::of_run(problem, contestant.program(), &rules, cases))
            .flatten();
        let is_same =
            |last: Pass| Some(last.digest) == digest && (last.had_all_snapshots || !self.snapshots);
        if self.changed && Pass::last(problem).is_some_and(is_same) {
            return Ok(None);
        }
        // An interrupted run is no pass.
        if is_whole {
            Pass::forget(problem);
        }

        say(format_args!("{BOLD}{}{BOLD:#}{}", problem.name, contestant.label()));
        // The snapshots are of the problem's own solution on its own cases, without debug prints.
        let is_as_submitted = self.command.is_none() && self.cases.is_none() && !self.debug;
        let snapshots = match is_as_submitted || self.snapshots {
            true => Snapshots::required_if(self.snapshots),
            false => Snapshots::Ignored,
        };
        let mut scoreboard = Scoreboard::new(&rules);
        (scoreboard.audit, scoreboard.is_verbose) =
            (Some(Audit::new(problem, &rules, snapshots).bundled(self.bundled)), self.verbose);
        scoreboard.run(&contestant, cases, |_, _| Ok(()))?;
        if scoreboard.has_wrong_run && is_as_submitted {
            let languages = if self.bundled { &[request.language][..] } else { &LANGUAGES };
            outdated::withdraw_failing(problem, languages, None)?;
        }
        let findings = scoreboard.finish(self.case.is_none().then_some(cases));
        if let Some((findings, digest)) = findings.as_ref().filter(|it| !it.has_warned).zip(digest)
        {
            Pass { digest, had_all_snapshots: findings.has_all_snapshots }.remember(problem);
        }
        Ok(Some(findings.is_some()))
    }

    fn test_without_problem(
        &self,
        finder: &Finder,
        program: &Program,
        folder: &Path,
    ) -> Result<bool> {
        let judges =
            finder.workspace().map_or_else(|_| Judges::built_in(), |it| Ok(it.judges.clone()))?;
        let mut settings = Settings::default();
        self.overrides.overrides().apply_to_settings(&mut settings);
        let rules =
            Rules::of_judge(judges.get(self.overrides.overrides().judge.as_deref())?, &settings);
        let mut found = Cases::in_folder(folder)?;
        found.adopt_lone_inputs(|_| matches!(rules.comparison, Comparison::None));
        let cases = cases_from_folder(found, folder)?;
        let mut scoreboard = Scoreboard::new(&rules);
        scoreboard.is_verbose = self.verbose;
        scoreboard
            .run(&Contestant::Program(program.clone()), self.chosen(&cases)?, |_, _| Ok(()))?;
        Ok(scoreboard.finish(None).is_some())
    }

    fn cases_of(&self, problem: &Problem) -> Result<Cases> {
        let Some(folder) = &self.cases else { return problem.cases() };
        let mut found = Cases::in_folder(folder)?;
        found.adopt_lone_inputs(|_| !problem.needs_answers());
        Ok(found)
    }

    fn chosen<'a>(&self, cases: &'a [Case]) -> Result<&'a [Case]> {
        let Some(name) = &self.case else { return Ok(cases) };
        case_named(cases, "case", name).map(std::slice::from_ref)
    }
}

fn cases_from_folder(found: Cases, folder: &Path) -> Result<Vec<Case>> {
    found.notes("").iter().for_each(terminal::note);
    require_cases(&found.cases, folder, FOLDER_ADVICE).map(|()| found.cases)
}
