//! One test per case. The cases are listed when the test runs, so a new pair needs no rebuild.

use crate::{Solution, transcript::transcript};
use anyhow::{Result, bail, ensure};
use judge_workspace::{Case, Problem};
use libtest_mimic::{Arguments, Trial};
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Solution {
    /// The `main` of a test with `harness = false`. Each case in `judge-data` becomes a test that
    /// checks the binary's output against the answer, and then its exact bytes against
    /// `tests/snapshots/NAME.snap`. Having no cases is a failure.
    pub fn test_cases(self) -> ! {
        let trials = self.trials().unwrap_or_else(|error| {
            vec![Trial::test("cases_exist", move || Err(format!("{error:#}").into()))]
        });
        libtest_mimic::run(&Arguments::from_args(), trials).exit()
    }

    fn trials(self) -> Result<Vec<Trial>> {
        let (problem, cases) = self.cases()?;
        let trial = |case: Case| {
            let problem = problem.clone();
            Trial::test(case.name.clone(), move || {
                self.check(&problem, &case).map_err(|error| format!("{error:#}").into())
            })
        };
        Ok(cases.into_iter().map(trial).collect())
    }

    fn check(self, problem: &Problem, case: &Case) -> Result<()> {
        let answer = case.answer()?;
        let run = self.run_file(std::fs::File::open(case.input_path()?)?)?;
        let stderr = String::from_utf8_lossy(&run.stderr);
        ensure!(run.status.success(), "the solution failed with {}\n{stderr}", run.status);
        // First, so that a wrong answer never becomes a snapshot to accept.
        if let Some(mismatch) = problem.comparison().mismatch(&answer, &run.stdout)? {
            bail!(
                "wrong answer on line {}; `cargo judge test {}` shows it",
                mismatch.line,
                self.name
            );
        }
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(self.crate_dir().join("tests/snapshots"));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let compare = || settings.bind(|| insta::assert_snapshot!(&*case.name, transcript(&run)));
        ensure!(
            catch_unwind(AssertUnwindSafe(compare)).is_ok(),
            "the answer is right, but its snapshot is new or differs; if it looks right, run\n  \
             INSTA_UPDATE=always cargo test -p {} --test cases",
            self.name
        );
        Ok(())
    }
}
