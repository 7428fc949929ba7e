use super::common::{carry_on, case_named, rules_of, some_cases_in, some_cases_of, usage};
use super::scoreboard;
use crate::contestant::Contestant;
use crate::snapshots::SnapshotCheck;
use crate::submission::{Choices, Features, Order};
use crate::terminal::{BOLD, say};
use anyhow::Result;
use judge_workspace::process::Program;
use judge_workspace::{Case, Judges, Problem, Rules, Workspace};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

const FOLDER_ADVICE: &str = "name the files NAME.in and NAME.out, or store them with `judge add`";

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Judge this program instead, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// A folder of NAME.in, each with NAME.out or NAME.ans [default: judge-data/PROBLEM]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Run only the case of this name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long, conflicts_with_all = ["command", "bundled"])]
    debug: bool,
    /// Fail if a case's snapshot is missing or has changed
    #[arg(long, conflicts_with = "cases")]
    snapshots: bool,
    /// Wall-clock time for each case [default: the problem's]
    #[arg(long, value_name = "MS")]
    time_limit: Option<NonZeroU64>,
    /// Peak resident memory [default: the problem's]
    #[arg(long, value_name = "MB")]
    memory_limit: Option<NonZeroU64>,
    #[command(flatten)]
    features: Features,
    /// Judge the file that would be submitted
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    choices: Choices,
}

impl Args {
    pub(super) fn run(
        self,
        workspace: Result<Workspace>,
        is_workspace_named: bool,
    ) -> Result<bool> {
        self.choices.require_bundled(self.bundled)?;
        if let (Some(program), Some(_), []) = (&self.command, &self.cases, &*self.problems) {
            // A program and its cases need no workspace, but a problem at hand lends its rules.
            let workspace = if is_workspace_named { Some(workspace?) } else { workspace.ok() };
            let at_hand = workspace
                .and_then(|workspace| Some(workspace.problem(&workspace.select_one(None).ok()?)));
            let problem = at_hand.transpose()?;
            let (cases, rules) = (self.cases(problem.as_ref())?, self.rules(problem.as_ref())?);
            return scoreboard::run(
                &Contestant::Program(program.clone()),
                &rules,
                &cases,
                |_, _| Ok(()),
            );
        }
        let workspace = workspace?;
        let problems = workspace.select(&self.problems)?;
        let is_for_one = self.command.is_some() || self.cases.is_some() || self.case.is_some();
        if problems.len() > 1 && self.problems.is_empty() && is_for_one {
            return Err(usage("--command, --cases and --case are for one problem; name it"));
        }
        let mut all_passed = true;
        for problem in problems {
            let order = Order::new(&workspace, &problem, &self.choices, &self.features);
            all_passed &=
                carry_on(&problem, order.and_then(|order| self.test(&order)))? == Some(true);
        }
        Ok(all_passed)
    }

    fn test(&self, order: &Order) -> Result<bool> {
        let problem = &order.problem;
        let cases = self.cases(Some(problem))?;
        let contestant = match &self.command {
            Some(program) => Contestant::Program(program.clone()),
            None if self.bundled => Contestant::bundled(order)?,
            None => Contestant::native(problem, self.debug)?,
        };
        let rules = self.rules(Some(problem))?;
        say(format_args!("{BOLD}{}{BOLD:#}{}", problem.name, contestant.label()));
        // The snapshots are of the problem's own solution on its own cases, without debug prints.
        let has_snapshots =
            self.snapshots || self.command.is_none() && self.cases.is_none() && !self.debug;
        let mut snapshots = SnapshotCheck::new(problem, self.snapshots);
        let all_passed = scoreboard::run(&contestant, &rules, &cases, |case, judged| {
            if has_snapshots {
                snapshots.compare(case, judged);
            }
            Ok(())
        })?;
        snapshots.finish().map(|()| all_passed)
    }

    fn cases(&self, problem: Option<&Problem>) -> Result<Vec<Case>> {
        let cases = match (&self.cases, problem) {
            (Some(folder), _) => {
                some_cases_in(folder, problem.is_none_or(Problem::needs_answers), FOLDER_ADVICE)?
            }
            (None, Some(problem)) => some_cases_of(problem)?,
            (None, None) => Vec::new(),
        };
        match &self.case {
            Some(name) => Ok(vec![case_named(&cases, "case", name)?.clone()]),
            None => Ok(cases),
        }
    }

    fn rules(&self, problem: Option<&Problem>) -> Result<Rules> {
        let mut rules = match problem {
            Some(problem) => rules_of(problem)?,
            None => Rules::of_judge(Judges::built_in()?.get(None)?),
        };
        let limits = &mut rules.limits;
        limits.time = self.time_limit.map_or(limits.time, |ms| Duration::from_millis(ms.get()));
        limits.memory_mb = self.memory_limit.map(u64::from).or(limits.memory_mb);
        Ok(rules)
    }
}
