use super::common::{carry_on, rules_of, some_cases_of};
use super::scoreboard;
use crate::contestant::Contestant;
use crate::store::snapshots;
use crate::submission::{Choices, Features, Order};
use crate::terminal::{BOLD, say, short_path};
use anyhow::Result;
use judge_workspace::{Problem, Workspace};

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in, or else all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    #[command(flatten)]
    features: Features,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        let mut all_passed = true;
        for name in workspace.select(&self.problems)? {
            let order = Order::new(workspace, &name, &Choices::default(), &self.features);
            all_passed &=
                carry_on(&name, order.and_then(|order| accept(&order.problem)))? == Some(true);
        }
        Ok(all_passed)
    }
}

fn accept(problem: &Problem) -> Result<bool> {
    let cases = some_cases_of(problem)?;
    let (solution, rules) = (Contestant::native(problem, false)?, rules_of(problem)?);
    say(format_args!("{BOLD}{}{BOLD:#}", problem.name));
    let mut written = Vec::new();
    let all_passed = scoreboard::run(&solution, &rules, &cases, |case, judged| {
        if judged.verdict.is_accepted() {
            written.extend(snapshots::write(problem, case, &judged.run)?);
        }
        Ok(())
    })?;
    let removed = snapshots::remove_orphans(problem, &cases)?;
    written.iter().for_each(|path| say(format_args!("Wrote {}", short_path(path))));
    removed
        .iter()
        .for_each(|path| say(format_args!("Removed {}, whose case is gone", short_path(path))));
    if written.is_empty() && removed.is_empty() {
        say("No snapshot has changed.");
    }
    Ok(all_passed)
}
