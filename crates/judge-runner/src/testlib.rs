//! Checkers and interactors, which take testlib's arguments and end with its statuses.

use crate::error::{NoVerdict, Result};
use crate::process::{Program, Run};
use crate::verdict::{Judged, Verdict};
use anyhow::Context;
use judge_problem::Limits;
use judge_problem::{Case, Role};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use tempfile::TempDir;

/// The files `INPUT OUTPUT ANSWER`. All are copies, so that a faulty helper cannot damage a case.
pub(crate) struct Arguments(TempDir);

impl Arguments {
    pub(crate) fn new(case: &Case, output: &[u8], answer: &[u8]) -> Result<Self> {
        let arguments = Self(tempfile::tempdir()?);
        let [input_path, output_path, answer_path] = arguments.paths();
        io::copy(&mut case.open_input()?, &mut File::create(input_path)?)?;
        fs::write(output_path, output)?;
        fs::write(answer_path, answer)?;
        Ok(arguments)
    }

    pub(crate) fn given_to(&self, program: &Program) -> Result<Program> {
        Ok(program.with_files(self.paths().each_ref().map(PathBuf::as_path))?)
    }

    /// What an interactor wrote.
    pub(crate) fn output(&self) -> io::Result<Vec<u8>> {
        let [_, output, _] = self.paths();
        fs::read(output)
    }

    fn paths(&self) -> [PathBuf; 3] {
        ["input", "output", "answer"].map(|name| self.0.path().join(name))
    }
}

/// The checker's verdict on `output`. One that does not accept it is also tried on the `answer`,
/// if there is one, to tell its own fault from the solution's.
pub(crate) fn check(
    (checker, limits): (&Program, Limits),
    case: &Case,
    output: &[u8],
    answer: &[u8],
) -> Result<Verdict> {
    let judge = |output| {
        let arguments = Arguments::new(case, output, answer)?;
        let run = arguments.given_to(checker)?.run_with(Stdio::null(), limits);
        Result::<_>::Ok(verdict_of(Role::Checker, checker, run.context("the checker")?, limits)?)
    };
    let verdict = judge(output)?;
    if verdict.is_accepted() || answer.trim_ascii().is_empty() {
        return Ok(verdict);
    }
    match (verdict, judge(answer)?) {
        (_, Verdict::Rejected { message, .. }) => Err(NoVerdict::AnswerRejected(message).into()),
        (Verdict::Points { .. }, Verdict::Points { .. }) if output == answer => {
            Ok(Verdict::Accepted)
        }
        (_, Verdict::Points { message, .. }) if points(&message).is_none_or(|full| full == 0.0) => {
            Err(NoVerdict::AnswerUnscored(message).into())
        }
        (Verdict::Points { message: own, .. }, Verdict::Points { message: full, .. })
            if points(&own) == points(&full) =>
        {
            Ok(Verdict::Accepted)
        }
        (verdict, _) => Ok(verdict),
    }
}

/// What the exit status of a checker or interactor means.
pub(crate) fn verdict_of(
    role: Role,
    program: &Program,
    run: Run,
    limits: Limits,
) -> Result<Verdict, NoVerdict> {
    // Python ends with the statuses of a wrong answer when its script is missing or crashes.
    let has_crashed = String::from_utf8_lossy(&run.stderr).lines().any(is_python_frame);
    let missing_script = program.missing_script();
    let message = || [&run.stderr[..], &run.stdout].concat();
    match (run.exceeded, run.status.code()) {
        (None, Some(0)) => Ok(Verdict::Accepted),
        (None, Some(1 | 2)) if !has_crashed && missing_script.is_none() => {
            Ok(Verdict::Rejected { role, message: message() })
        }
        (None, Some(7)) => Ok(Verdict::Points { role, message: message() }),
        _ => Err(NoVerdict::Helper {
            role,
            missing_script: missing_script.map(Into::into),
            judged: Judged::by_ending(run, limits).into(),
        }),
    }
}

/// Whether this is a line of Python's traceback, or of its syntax error.
fn is_python_frame(line: &str) -> bool {
    line.starts_with("  File \"") && line.contains("\", line ")
}

/// The score in testlib's `points 2.5 fine`, or a bare number. A number in any other text may be no score.
fn points(message: &[u8]) -> Option<f64> {
    let message = String::from_utf8_lossy(message);
    match message.split_whitespace().collect::<Vec<_>>()[..] {
        ["points", number, ..] | [number] => number.parse().ok(),
        _ => None,
    }
}
