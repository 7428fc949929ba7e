//! Checkers and interactors, which take testlib's arguments and end with its statuses.

use crate::error::{NoVerdict, Result};
use crate::process::{Program, Run};
use crate::verdict::{Judged, Ruling, Verdict};
use anyhow::Context;
use judge_problem::{Case, Limits, Role};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use tempfile::TempDir;

/// How testlib starts its message for `_pc(N)`. Its exit status is then N, and so may be 0.
const PARTIAL: &str = "partially correct";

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

/// The checker's ruling on `output`. One that does not accept it is also tried on the `answer`, if
/// there is one, to tell its own fault from the solution's, and to learn the full score.
pub(crate) fn check(
    (checker, limits): (&Program, Limits),
    case: &Case,
    output: &[u8],
    answer: &[u8],
) -> Result<Ruling> {
    let judge = |output| {
        let arguments = Arguments::new(case, output, answer)?;
        let run = arguments.given_to(checker)?.run_with(Stdio::null(), limits);
        Result::<_>::Ok(ruling_of(Role::Checker, checker, run.context("the checker")?, limits)?)
    };
    let own = judge(output)?;
    if own.verdict.is_accepted() || answer.trim_ascii().is_empty() {
        return Ok(own);
    }
    let full = judge(answer)?;
    let verdict = match (own.verdict, full.verdict) {
        (_, Verdict::Rejected(_)) => return Err(NoVerdict::AnswerRejected(full.comment).into()),
        (Verdict::Points { .. }, Verdict::Points { .. }) if output == answer => Verdict::Accepted,
        (_, Verdict::Points { points: None | Some(0.0), .. }) => {
            return Err(NoVerdict::AnswerUnscored(full.comment).into());
        }
        (Verdict::Points { role, points, .. }, Verdict::Points { points: Some(of_answer), .. }) => {
            match points {
                Some(points) if points >= of_answer => Verdict::Scored { points, of_answer },
                _ => Verdict::Points { role, points, of_answer: Some(of_answer) },
            }
        }
        (verdict, _) => verdict,
    };
    Ok(Ruling { verdict, ..own })
}

/// What the exit status and the words of a checker or interactor mean.
pub(crate) fn ruling_of(
    role: Role,
    program: &Program,
    run: Run,
    limits: Limits,
) -> Result<Ruling, NoVerdict> {
    let comment = [&run.stderr[..], &run.stdout].concat();
    let words = String::from_utf8_lossy(&comment);
    // Python ends with the statuses of a wrong answer when its script is missing or crashes.
    let (has_crashed, missing_script) =
        (words.lines().any(is_python_frame), program.missing_script());
    let partial = words.lines().find_map(|line| line.strip_prefix(PARTIAL));
    let verdict = match (run.exceeded, run.status.code(), partial) {
        (None, Some(_), Some(score)) => {
            Verdict::Points { role, points: partial_points(score), of_answer: None }
        }
        (None, Some(0), _) => Verdict::Accepted,
        (None, Some(1 | 2), _) if !has_crashed && missing_script.is_none() => {
            Verdict::Rejected(role)
        }
        (None, Some(7), _) => Verdict::Points { role, points: points(&words), of_answer: None },
        _ => {
            let (missing_script, judged) =
                (missing_script.map(Into::into), Judged::by_ending(run, limits).into());
            return Err(NoVerdict::Helper { role, missing_script, judged });
        }
    };
    Ok(Ruling { verdict, comment })
}

/// Whether this is a line of Python's traceback, or of its syntax error.
fn is_python_frame(line: &str) -> bool {
    line.starts_with("  File \"") && line.contains("\", line ")
}

/// The score in testlib's `points 2.5 fine`, or a bare number. A number in any other text may be no
/// score.
fn points(comment: &str) -> Option<f64> {
    match comment.split_whitespace().collect::<Vec<_>>()[..] {
        ["points", number, ..] | [number] => number.parse().ok().filter(|it: &f64| it.is_finite()),
        _ => None,
    }
}

/// The score in the ` (40) too long` that follows [`PARTIAL`].
fn partial_points(rest: &str) -> Option<f64> {
    points(rest.trim_start().strip_prefix('(')?.split_once(')')?.0)
}
