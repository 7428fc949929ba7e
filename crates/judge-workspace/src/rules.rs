//! Judges a program on a case: by its answer, by a checker, or in a dialogue with an interactor.

use crate::case::{BrokenCase, Case};
use crate::compare::Comparison;
use crate::judges::Judge;
use crate::problem::Problem;
use crate::process::{self, Dialogue, Limits, Program, Run, Speaker};
use crate::verdict::{Judged, Verdict};
use crate::{cargo, report};
use anyhow::{Context, Result, anyhow};
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

/// A generator, reference or checker may be slow, but it too must end.
const LEAST_TOOL_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    comparison: Comparison,
    checker: Option<Program>,
    interactor: Option<Program>,
}

impl Rules {
    /// Builds the problem's checker and interactor, if they are examples.
    pub fn of(problem: &Problem) -> Result<Self> {
        let tool = |role, setting: Option<&str>| {
            let program = match setting {
                Some(line) => Program::parse(line).map_err(|reason| {
                    anyhow!(
                        "fix `{role}` in {}: {reason}",
                        report::short_path(&problem.manifest_path)
                    )
                })?,
                None if problem.example(role).is_some() => cargo::example(problem, role)?,
                None => return Ok(None),
            };
            anyhow::Ok(Some(program.in_folder(problem.folder())))
        };
        Ok(Self {
            limits: problem.limits(),
            comparison: problem.comparison(),
            checker: tool("checker", problem.checker())?,
            interactor: tool("interactor", problem.interactor())?,
        })
    }

    /// For a program that belongs to no problem.
    pub fn of_judge(judge: &Judge) -> Self {
        let limits = Limits::only_time(Duration::from_millis(judge.time_limit_ms));
        let limits = Limits { output_mb: judge.output_limit_mb.get(), ..limits };
        Self { limits, comparison: judge.compare, checker: None, interactor: None }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// For the programs that help to judge.
    pub fn tool_limits(&self) -> Limits {
        let limits = Limits::only_time(self.limits.time.max(LEAST_TOOL_TIME));
        Limits { output_mb: limits.output_mb.max(self.limits.output_mb), ..limits }
    }

    /// Fails with [`BrokenCase`] if no verdict can be given on this case, and otherwise only if a
    /// program cannot be started.
    pub fn judge(&self, program: &Program, case: &Case) -> Result<Judged> {
        let input = case.open_input()?;
        if let Some(interactor) = &self.interactor {
            return self.converse(program, interactor, case);
        }
        let mut judged = Judged::by_ending(program.run_with(input, self.limits)?, self.limits);
        if judged.verdict.is_accepted() {
            judged.verdict = self.judge_output(case, &judged.run.stdout)?;
        }
        Ok(judged)
    }

    pub fn judge_output(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        match (&self.checker, self.comparison) {
            (Some(checker), _) => {
                self.with_testlib_files(case, output, |files| self.check(checker, files))
            }
            (None, Comparison::None) => Ok(Verdict::Accepted),
            (None, comparison) => {
                let mismatch = comparison.mismatch(&case.answer()?, output)?;
                Ok(mismatch.map_or(Verdict::Accepted, Verdict::WrongAnswer))
            }
        }
    }

    fn check(&self, checker: &Program, files: [&Path; 3]) -> Result<Verdict> {
        let limits = self.tool_limits();
        let run =
            checker.with_files(files)?.run_with(Stdio::null(), limits).context("the checker")?;
        Ok(ruling("checker", run, limits)?)
    }

    fn converse(&self, program: &Program, interactor: &Program, case: &Case) -> Result<Judged> {
        // It must outlast a solution that uses all of its own time.
        let limits = Limits { time: self.limits.time + LEAST_TOOL_TIME, ..self.tool_limits() };
        self.with_testlib_files(case, b"", |files| {
            let Dialogue { solution, interactor, first_to_fail, last_turns } = process::converse(
                (program, self.limits),
                (&interactor.with_files(files)?, limits),
            )?;
            let mut judged = Judged::by_ending(solution, self.limits);
            let turns = judged.dialogue.insert(last_turns.into());
            if first_to_fail == Some(Speaker::Interactor) {
                judged.verdict = ruling("interactor", interactor, limits).map_err(|failure| {
                    BrokenCase(format!("{failure}\n{}", report::dialogue(turns).trim_end()))
                })?;
            } else if let (Verdict::Accepted, Some(checker)) = (&judged.verdict, &self.checker) {
                judged.verdict = self.check(checker, files)?;
            }
            Ok(judged)
        })
    }

    /// Provides `INPUT OUTPUT ANSWER`. A case without an answer gets an empty one.
    fn with_testlib_files<T>(
        &self,
        case: &Case,
        output: &[u8],
        work: impl FnOnce([&Path; 3]) -> Result<T>,
    ) -> Result<T> {
        let answer = if case.has_answer() { case.answer()? } else { Vec::new() };
        let folder = tempfile::tempdir()?;
        let [output_path, answer_path] = ["output", "answer"].map(|name| folder.path().join(name));
        fs::write(&output_path, output)?;
        fs::write(&answer_path, self.comparison.clean(&answer)?)?;
        work([case.input_path()?, &output_path, &answer_path])
    }
}

/// What the exit status of a checker or interactor means, as in testlib.
fn ruling(role: &'static str, run: Run, limits: Limits) -> Result<Verdict, BrokenCase> {
    match (run.exceeded, run.status.code()) {
        (None, Some(0)) => Ok(Verdict::Accepted),
        (None, Some(1 | 2)) => {
            Ok(Verdict::Rejected { role, message: [run.stderr, run.stdout].concat() })
        }
        _ => {
            let said = if run.stdout.is_empty() {
                String::new()
            } else {
                report::block("output", &run.stdout)
            };
            let details = report::reason(&Judged::by_ending(run, limits)) + &said;
            Err(BrokenCase(format!(
                "the {role} failed, not the solution; it must end with status 0 for a right answer, \
                 and 1 or 2 for a wrong one\n{}",
                details.trim_end()
            )))
        }
    }
}
