//! One test per case. The cases are listed when the test runs, so a new pair needs no rebuild.

use crate::solution::{Solution, plain};
use anyhow::{Result, bail, ensure};
use judge_workspace::snapshot::transcript;
use judge_workspace::{Case, Problem, Rules, Verdict, report};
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
        let judged = rules.judge(&self.program(), case)?;
        let details = || report::case(case, &judged, 0);
        // First, so that a wrong answer never becomes a snapshot to accept.
        match &judged.verdict {
            Verdict::Accepted => {}
            Verdict::WrongAnswer(mismatch) => {
                bail!("wrong answer on line {}\n{}", mismatch.line, details())
            }
            _ => bail!("the solution fails this case\n{}", details()),
        }
        ensure!(
            matches_snapshot(&problem.snapshots_dir, &case.name, &transcript(&judged.run)),
            "the answer is right, but its snapshot is new or differs; if it looks right, run\n  \
             judge accept {}",
            problem.name
        );
        Ok(())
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
