//! One test per case. The cases are listed when the test runs, so a new pair needs no rebuild.

use crate::failure;
use crate::solution::Solution;
use anyhow::{Result, ensure};
use judge_problem::{Case, Problem, Profile, SnapshotStreams};
use judge_runner::Rules;
use judge_runner::snapshot::{self, Snapshot};
use judge_runner::{Program, Run};
use libtest_mimic::{Arguments, Trial};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

impl Solution {
    /// The `main` of a test with `harness = false`. Each case in `judge-data` becomes a test that
    /// judges the binary as `judge test` does, and then checks its exact bytes against
    /// `tests/snapshots/NAME.snap`. Having no cases is a failure, and so is a snapshot whose case is gone.
    pub fn test_cases(self) -> ! {
        let trials = self.trials().unwrap_or_else(|error| {
            vec![Trial::test("cases_exist", move || Err(format!("{error:#}").into()))]
        });
        libtest_mimic::run(&Arguments::from_args(), trials).exit()
    }

    fn trials(self) -> Result<Vec<Trial>> {
        let (problem, found) = self.cases()?;
        found.notes(&problem.argument).iter().for_each(|note| eprintln!("note: {note}"));
        let rules = Self::rules(&problem)?;
        let orphans = snapshot::orphans(&problem.snapshots_dir, &found.cases);
        let failure_for = |path: PathBuf| {
            let advice = format!(
                "its case is gone; bring it back or, if that is meant, run\n  judge accept {}",
                problem.name
            );
            Trial::test(path.file_name().unwrap_or_default().display().to_string(), || {
                Err(advice.into())
            })
        };
        let trial = |case: Case| {
            let (problem, rules) = (problem.clone(), rules.clone());
            Trial::test(case.name.clone(), move || {
                self.check(&problem, &rules, &case).map_err(|error| format!("{error:#}").into())
            })
        };
        Ok(found.cases.into_iter().map(trial).chain(orphans.into_iter().map(failure_for)).collect())
    }

    fn check(self, problem: &Problem, rules: &Rules, case: &Case) -> Result<()> {
        // First, so that a wrong answer never becomes a snapshot to accept.
        let mut run = accepted_run(&self.program(), rules, case)?;
        let (path, streams) =
            (case.snapshot.clone().unwrap_or_default(), problem.settings.snapshot);
        let rerun = || {
            let program = problem.build_solution(Profile::Release).map(Program::from);
            Some(program.and_then(|program| accepted_run(&program, rules, case)))
        };
        if let Some(other) =
            Snapshot::read(&path)?.and_then(|it| it.deciding_run(&run, streams, case, rerun))
        {
            run = other?;
        }
        let state =
            if case.has_answer() { "the answer is right, but" } else { "there is no answer, and" };
        ensure!(
            matches_snapshot(&path, &text_for_insta(&run, streams, case)?),
            "{state} its snapshot is new or differs; if it looks right, run\n  judge accept {}",
            problem.name
        );
        Ok(())
    }
}

/// The text of the run for insta to compare. A stored snapshot that matches keeps its text, even if a new one would be written differently.
fn text_for_insta(run: &Run, streams: SnapshotStreams, case: &Case) -> Result<String> {
    let path = case.snapshot.clone().unwrap_or_default();
    if Snapshot::read(&path)?.is_none_or(|stored| stored.change(run, streams, case).is_some()) {
        return Ok(snapshot::text(run, streams));
    }
    let stored = fs::read_to_string(path)?;
    Ok(stored.find("\nexit ").map_or(&*stored, |header_end| &stored[header_end + 1..]).into())
}

fn accepted_run(program: &Program, rules: &Rules, case: &Case) -> Result<Run> {
    let judged = rules.judge(program, case)?;
    ensure!(judged.verdict.may_be_recorded(), failure::reason(&judged));
    Ok(judged.run)
}

/// Has insta compare `text` with the snapshot. It records this file as the snapshot's source, which is how `judge accept` knows a case's.
fn matches_snapshot(path: &Path, text: &str) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap_or(path));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let compare = || settings.bind(|| insta::assert_snapshot!(name, text));
    catch_unwind(AssertUnwindSafe(compare)).is_ok()
}

#[cfg(all(test, unix))]
mod tests;
