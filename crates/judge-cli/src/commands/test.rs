use super::{carry_on, parse_program, usage};
use crate::process::{Limits, Program};
use crate::submission::{Choices, Features, Order};
use crate::terminal::{self, BAD, BOLD, GOOD, short_path};
use crate::{cargo, report, verdict::Rules};
use anstream::{print, println};
use anyhow::{Result, ensure};
use judge_workspace::{BrokenCase, Case, Judges, Workspace};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FOLDER_ADVICE: &str = "name the files NAME.in and NAME.out, or store them with `judge add`";

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Judge this program instead, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = parse_program, conflicts_with = "bundled")]
    command: Option<Program>,
    /// A folder of NAME.in, each with NAME.out or NAME.ans [default: judge-data/PROBLEM]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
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
        if !self.bundled && self.choices != Choices::default() {
            return Err(usage("--judge, --lang and --minify describe a submission; add --bundled"));
        }
        if let (Some(program), Some(folder), []) = (&self.command, &self.cases, &*self.problems) {
            // A program and its cases need no workspace, but a problem at hand lends its limits.
            let workspace = if is_workspace_named { Some(workspace?) } else { workspace.ok() };
            let at_hand = workspace.and_then(|workspace| match &workspace.select(&[]).ok()?[..] {
                [name] => Some(workspace.problem(name)),
                _ => None,
            });
            let rules = at_hand.map_or_else(default_rules, |problem| Ok(Rules::of(&problem?)))?;
            return self.judge(program, &cases_in(folder, FOLDER_ADVICE)?, rules);
        }
        let workspace = workspace?;
        let problems = workspace.select(&self.problems)?;
        if problems.len() > 1
            && self.problems.is_empty()
            && (self.command.is_some() || self.cases.is_some())
        {
            return Err(usage("--command and --cases are for one problem; name it"));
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
        let advice = format!("add one with `{} add {} sample`", terminal::judge(), problem.name);
        let cases = match &self.cases {
            Some(folder) => cases_in(folder, FOLDER_ADVICE)?,
            None => cases_in(&problem.cases_dir, &advice)?,
        };
        let compiled =
            self.bundled.then(|| order.verified(&[])).transpose()?.map(|(_, compiled)| compiled);
        let (program, detail) = match (&self.command, &compiled) {
            (Some(program), _) => (program.clone(), String::new()),
            (None, Some(compiled)) => {
                compiled.caveat.iter().for_each(terminal::note);
                (compiled.program.clone(), format!(" (bundled, {})", compiled.compiler))
            }
            (None, None) => (cargo::solution(problem)?, String::new()),
        };
        println!("{BOLD}{}{BOLD:#}{detail}", problem.name);
        self.judge(&program, &cases, Rules::of(problem))
    }

    fn judge(&self, program: &Program, cases: &[Case], mut rules: Rules) -> Result<bool> {
        let limits = &mut rules.limits;
        limits.time = self.time_limit.map_or(limits.time, |ms| Duration::from_millis(ms.get()));
        limits.memory_mb = self.memory_limit.map(u64::from).or(limits.memory_mb);
        let name_width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        let mut passed = 0;
        for case in cases {
            match rules.judge_case(program, case) {
                Ok(judged) => {
                    print!("{}", report::case(case, &judged, name_width));
                    passed += usize::from(judged.verdict.is_accepted());
                }
                Err(error) if error.is::<BrokenCase>() => {
                    println!("  {BAD}--{BAD:#}  {:name_width$} {error}", case.name);
                }
                Err(error) => return Err(error),
            }
        }
        let style = if passed == cases.len() { GOOD } else { BAD };
        println!("{style}{passed} passed, {} failed{style:#}", cases.len() - passed);
        Ok(passed == cases.len())
    }
}

fn cases_in(folder: &Path, advice: &str) -> Result<Vec<Case>> {
    let cases = Case::all_in(folder)?;
    let state = if folder.is_dir() { "" } else { ", which does not exist" };
    ensure!(!cases.is_empty(), "there are no cases in {}{state}; {advice}", short_path(folder));
    Ok(cases)
}

fn default_rules() -> Result<Rules> {
    let judges = Judges::built_in()?;
    let judge = judges.get(None)?;
    Ok(Rules {
        limits: Limits::only_time(Duration::from_millis(judge.time_limit_ms)),
        comparison: judge.compare,
    })
}
