//! `judge accept`.

use super::common::{Totals, case_named, require_own_cases, rules_of, usage, with_notes};
use super::outdated;
use super::scoreboard::Scoreboard;
use crate::contestant::Contestant;
use crate::native;
use crate::store::snapshots::{self, Written};
use crate::terminal::{self, BOLD, say, short_path};
use anyhow::Result;
use itertools::Itertools;
use judge_build::Profile;
use judge_problem::find::Finder;
use judge_problem::{Case, Problem};
use judge_runner::Program;
use judge_runner::{Judged, Verdict, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Record only the case of this name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    overrides: crate::flags::SettingFlags,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        outdated::after_sweep(
            finder,
            finder.select(&self.problems, &self.overrides.overrides()),
            |found| {
                if found.len() > 1 && self.problems.is_empty() && self.case.is_some() {
                    return Err(usage("--case is for one problem; name it"));
                }
                let problems =
                    found.iter().filter_map(|found| found.problem.as_ref().ok()).collect_vec();
                let mut programs = native::build(&problems, Profile::Release).into_iter();
                let mut totals = Totals::default();
                for found in found {
                    let passed = found.problem.and_then(|problem| {
                        self.accept(&problem, programs.next().expect("each problem was built")?)
                    });
                    totals.add(&found.name, passed)?;
                }
                totals.print();
                Ok(totals.all_passed())
            },
        )
    }

    fn accept(&self, problem: &Problem, program: Program) -> Result<bool> {
        let mut found = problem.cases()?;
        found.adopt_lone_inputs(|_| true);
        let all_cases = with_notes(problem, found);
        require_own_cases(&all_cases, problem)?;
        let cases = match &self.case {
            Some(name) => std::slice::from_ref(case_named(&all_cases, "case", name)?),
            None => &all_cases,
        };
        let rules = rules_of(problem)?;
        say(format_args!("{BOLD}{}{BOLD:#}", problem.name));
        let (mut scoreboard, mut changes) = (Scoreboard::new(&rules), Vec::new());
        let ran = scoreboard.run(&Contestant::Program(program), cases, |case, judged| {
            changes.extend(record(problem, case, judged)?);
            Ok(())
        });
        let passed = ran.map(|()| scoreboard.finish(None).is_some());
        if self.case.is_none() && passed.is_ok() {
            changes.extend(remove_orphans(problem, &all_cases)?);
        }
        changes.iter().for_each(|change| say(change.trim_end()));
        if changes.is_empty() && passed.is_ok() {
            say("No snapshot has changed.");
        }
        passed
    }
}

/// Says what was written, if anything.
fn record(problem: &Problem, case: &Case, judged: &mut Judged) -> Result<Option<String>> {
    let Some(path) = case.snapshot.as_deref().filter(|_| judged.verdict.may_be_recorded()) else {
        return Ok(None);
    };
    let is_vouched_for = matches!(judged.verdict, Verdict::Accepted);
    if !is_vouched_for {
        judged.verdict = Verdict::Unchanged;
    }
    let Some(written) = snapshots::write(problem, case, path, &judged.run)? else {
        return Ok(None);
    };
    let details = match written {
        Written::New if is_vouched_for => String::new(),
        Written::New => report::block("output", &judged.run.stdout),
        Written::Changed(change) => report::change(&change),
        Written::Shortened => report::indented("the run is the same, and the snapshot shorter"),
    };
    let caveat = if is_vouched_for { "" } else { "; no answer vouched for it" };
    Ok(Some(format!("Wrote {}{caveat}\n{details}", short_path(path))))
}

fn remove_orphans(problem: &Problem, cases: &[Case]) -> Result<Vec<String>> {
    // It may be a whole folder of cases.
    if let Some(case) = cases.iter().find(|case| case.open_input().is_err()) {
        terminal::note(format_args!("no snapshot is removed while {} cannot be read", case.name));
        return Ok(Vec::new());
    }
    let removed = snapshots::remove_orphans(problem, cases)?;
    Ok(removed
        .iter()
        .map(|path| format!("Removed {}, whose case is gone", short_path(path)))
        .collect())
}
