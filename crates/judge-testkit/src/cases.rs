//! One test per case. The cases are listed when the test runs, so a new pair needs no rebuild.

use crate::solution::{Solution, plain};
use anyhow::{Result, bail, ensure};
use judge_workspace::process::{Program, Run};
use judge_workspace::snapshot::{self, Part, Snapshot, transcript};
use judge_workspace::{Case, Problem, Rules, Verdict, cargo, report};
use libtest_mimic::{Arguments, Trial};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

impl Solution {
    /// The `main` of a test with `harness = false`. Each case in `judge-data` becomes a test that
    /// judges the binary as `judge test` does, and then checks its exact bytes against
    /// `tests/snapshots/NAME.snap`. Having no cases is a failure.
    pub fn test_cases(self) -> ! {
        let trials = self.trials().unwrap_or_else(|error| {
            vec![Trial::test("cases_exist", move || Err(format!("{error:#}").into()))]
        });
        libtest_mimic::run(&Arguments::from_args(), trials).exit()
    }

    fn trials(self) -> Result<Vec<Trial>> {
        let (problem, found) = self.cases()?;
        if let Some(doubt) = problem.doubt() {
            eprintln!("warning: {doubt}");
        }
        for stray in &found.strays {
            eprintln!("note: {} has no other half, and is not run", stray.display());
        }
        let rules = Self::rules(&problem)?;
        let trial = |case: Case| {
            let (problem, rules) = (problem.clone(), rules.clone());
            Trial::test(case.name.clone(), move || {
                self.check(&problem, &rules, &case)
                    .map_err(|error| plain(&format!("{error:#}")).into())
            })
        };
        Ok(found.cases.into_iter().map(trial).collect())
    }

    fn check(self, problem: &Problem, rules: &Rules, case: &Case) -> Result<()> {
        // First, so that a wrong answer never becomes a snapshot to accept.
        let mut run = accepted_run(&self.program(), rules, case)?;
        let stored = Snapshot::read(&snapshot::path(&problem.snapshots_dir, &case.name))?;
        // A test build may have debug prints that the one which `judge accept` records has not.
        if let Some((Part::Stderr, _)) = stored.and_then(|stored| stored.difference(&run)) {
            run = accepted_run(&cargo::solution(problem)?, rules, case)?;
        }
        ensure!(
            matches_snapshot(&problem.snapshots_dir, &case.name, &transcript(&run)),
            "the answer is right, but its snapshot is new or differs; if it looks right, run\n  \
             judge accept {}",
            problem.name
        );
        Ok(())
    }
}

fn accepted_run(program: &Program, rules: &Rules, case: &Case) -> Result<Run> {
    let judged = rules.judge(program, case)?;
    let details = || report::case(case, &judged, 0);
    match &judged.verdict {
        Verdict::Accepted => Ok(judged.run),
        Verdict::WrongAnswer(mismatch) => {
            bail!("wrong answer on line {}\n{}", mismatch.line, details())
        }
        _ => bail!("the solution fails this case\n{}", details()),
    }
}

/// insta records this file as the snapshot's source, which is how `judge accept` knows a case's.
fn matches_snapshot(folder: &Path, name: &str, transcript: &str) -> bool {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let compare = || settings.bind(|| insta::assert_snapshot!(name, transcript));
    catch_unwind(AssertUnwindSafe(compare)).is_ok()
}

#[cfg(all(test, unix))]
mod tests;
