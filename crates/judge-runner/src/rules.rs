//! Judges a program on a case: by its answer, its snapshot, a checker, or an interactor.

use crate::error::{NoVerdict, Result};
use crate::files::Files;
use crate::functions;
use crate::process::{Dialogue, Program, Run, Speaker, converse};
use crate::snapshot::Snapshot;
use crate::testlib::{self, Arguments};
use crate::verdict::{Judged, Ruling, Verdict};
use anyhow::ensure;
use judge_problem::{
    BrokenCase, Case, Comparison, Judge, Limits, Problem, Role, Settings, SnapshotStreams,
    short_path,
};
use std::time::Duration;

/// A generator, reference or checker may be slow, but it too must end.
const LEAST_HELPER_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    pub comparison: Comparison,
    pub files: Files,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    /// Whether the time limit is also for all cases together.
    pub time_limit_is_total: bool,
    rejects_empty_last_line: bool,
    has_json_answers: bool,
    /// Whether a grader gives marks, by which a case with no answer is judged.
    pub is_marked: bool,
    /// The problem, as `judge accept` takes it.
    argument: String,
}

impl Rules {
    /// The problem's rules. `helper` gives its checker and its interactor, if it has them.
    pub fn of(
        problem: &Problem,
        helper: impl Fn(Role) -> anyhow::Result<Program>,
    ) -> anyhow::Result<Self> {
        let helper = |role| problem.has(role).then(|| helper(role)).transpose();
        let rules = Self {
            checker: helper(Role::Checker)?,
            interactor: helper(Role::Interactor)?,
            argument: problem.argument.clone(),
            has_json_answers: problem.has_json_cases(),
            is_marked: problem.is_marked(),
            limits: problem.limits(),
            comparison: problem.comparison(),
            ..Self::of_judge(&problem.judge, &problem.settings)
        };
        ensure!(
            !(rules.is_interactive() && rules.files.are_used()),
            "an interactor talks through the standard streams; remove `input-file` and `output-file`"
        );
        Ok(rules)
    }

    /// The rules for a program that belongs to no problem.
    pub fn of_judge(judge: &Judge, settings: &Settings) -> Self {
        Self {
            limits: judge.limits(settings),
            comparison: settings.compare.unwrap_or(judge.compare),
            files: Files::of(settings),
            checker: None,
            interactor: None,
            time_limit_is_total: judge.time_limit_is_total,
            // A problem's own `compare` says how its judge really compares.
            rejects_empty_last_line: judge.minds_empty_last_line && settings.compare.is_none(),
            has_json_answers: false,
            is_marked: false,
            argument: String::new(),
        }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// The limits of the programs that help to judge.
    pub fn helper_limits(&self) -> Limits {
        let limits = Limits::only_time(self.limits.time.max(LEAST_HELPER_TIME));
        Limits { output_mb: limits.output_mb.max(self.limits.output_mb), ..limits }
    }

    pub fn comparison_for(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(self.comparison)
    }

    /// Runs `program` on `case`, and judges the run.
    pub fn judge(&self, program: &Program, case: &Case) -> Result<Judged> {
        let limits = Limits { time: case.time_limit.unwrap_or(self.limits.time), ..self.limits };
        if let Some(interactor) = &self.interactor {
            return self.converse((program, limits), interactor, case);
        }
        let (run, is_file_missing) = self.files.capture(program, case.open_input()?, limits)?;
        let mut judged = Judged::by_ending(run, limits);
        judged.comparison = self.checker.is_none().then(|| self.comparison_for(case));
        if !judged.verdict.is_accepted() {
            return Ok(judged);
        }
        let is_compared = judged.comparison.is_some_and(|it| !matches!(it, Comparison::None));
        let ruling = match (&self.files.output, &case.snapshot) {
            (Some(name), _) if is_file_missing => Verdict::MissingOutputFile(name.clone()).into(),
            (_, Some(_)) if is_compared && !case.has_answer() && !self.is_marked => {
                self.by_snapshot(case, &judged.run)?.into()
            }
            _ => self.judge_output(case, &judged.run.stdout)?,
        };
        judged.take(ruling);
        if judged.verdict.is_accepted() && self.has_forbidden_empty_line(case, &judged.run.stdout) {
            judged.verdict = Verdict::EmptyLastLine;
        }
        Ok(judged)
    }

    /// Judges an `output` that was made for `case`.
    pub fn judge_output(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        let mismatch = match (&self.checker, self.comparison_for(case)) {
            (Some(checker), _) => {
                let answer = if case.has_answer() { self.answer(case)? } else { Vec::new() };
                return testlib::check((checker, self.helper_limits()), case, output, &answer);
            }
            // The marks are the grader's own verdict, which no way of comparing overrules.
            (None, _) if self.is_marked && !case.has_answer() => {
                functions::marks_mismatch(&case.input()?, output)?
            }
            (None, Comparison::None) => None,
            (None, comparison)
                if self.has_json_answers && !matches!(comparison, Comparison::Exact) =>
            {
                functions::json_mismatch(comparison, &self.answer(case)?, output)?
            }
            (None, comparison) => {
                let answer = self.stored_answer(case)?;
                // Equal bytes are right in any encoding.
                let other = (answer != output).then(|| self.clean(case, answer)).transpose()?;
                other.and_then(|answer| comparison.mismatch(&answer, output))
            }
        };
        Ok(mismatch.map_or(Verdict::Accepted, Verdict::WrongAnswer).into())
    }

    /// The case's answer, as outputs are compared with it.
    pub fn answer(&self, case: &Case) -> Result<Vec<u8>, BrokenCase> {
        self.clean(case, self.stored_answer(case)?)
    }

    /// The verdict on a case that has no answer.
    fn by_snapshot(&self, case: &Case, run: &Run) -> Result<Verdict> {
        let path = case.snapshot.clone().unwrap_or_default();
        let stored = Snapshot::read(&path)
            .map_err(|error| BrokenCase(format!("cannot read {}: {error}", short_path(&path))))?;
        Ok(match stored.map(|stored| stored.change(run, SnapshotStreams::Stdout, case)) {
            Some(change) => change.map_or(Verdict::Unchanged, Verdict::Changed),
            None if case.is_from_stress() => Verdict::EndedWell,
            None => Verdict::NoAnswer { argument: self.argument.clone() },
        })
    }

    fn converse(
        &self,
        (program, limits): (&Program, Limits),
        interactor: &Program,
        case: &Case,
    ) -> Result<Judged> {
        let answer = if case.has_answer() { self.answer(case)? } else { Vec::new() };
        let (arguments, folder) = (Arguments::new(case, b"", &answer)?, tempfile::tempdir()?);
        let Dialogue { solution: run, interactor: interactors_run, first_to_fail, last_messages } =
            converse(
                (&program.as_on_a_judge(folder.path())?, limits),
                (&arguments.given_to(interactor)?, self.helper_limits()),
            )?;
        let mut judged = Judged::by_ending(run, limits);
        // Once the solution has failed, the interactor was stopped or fails as a result.
        if first_to_fail == Some(Speaker::Interactor) || judged.verdict.is_accepted() {
            let ruling = testlib::ruling_of(
                Role::Interactor,
                interactor,
                interactors_run,
                self.helper_limits(),
            );
            judged.take(ruling.map_err(|mut failure| {
                if let NoVerdict::Helper { judged, .. } = &mut failure {
                    judged.dialogue = Some(last_messages.clone());
                }
                failure
            })?);
        }
        if judged.verdict.is_accepted() {
            // testlib's usual interactor only writes down the replies, and leaves the verdict open.
            let (output, is_blank) =
                (arguments.output()?, |text: &[u8]| text.trim_ascii().is_empty());
            let ruling = match (is_blank(&output), is_blank(&answer)) {
                _ if self.checker.is_some() => self.judge_output(case, &output)?,
                _ if matches!(self.comparison_for(case), Comparison::None) => {
                    Verdict::Accepted.into()
                }
                (true, true) => Verdict::Accepted.into(),
                (true, false) => Verdict::NoReply.into(),
                (false, true) => return Err(NoVerdict::UncheckedReply.into()),
                (false, false) => self.judge_output(case, &output)?,
            };
            judged.take(ruling);
        }
        Ok(Judged { dialogue: Some(last_messages), ..judged })
    }

    fn has_forbidden_empty_line(&self, case: &Case, output: &[u8]) -> bool {
        let found = empty_last_lines(output);
        let expected = || case.answer().map_or(0, |answer| empty_last_lines(&answer));
        self.rejects_empty_last_line && self.checker.is_none() && found > 0 && found > expected()
    }

    /// Where the input is raw and every byte counts, the answer's line endings count too.
    fn stored_answer(&self, case: &Case) -> Result<Vec<u8>, BrokenCase> {
        match self.comparison_for(case) {
            Comparison::Exact if case.is_raw => case.answer_as_saved(),
            _ => case.answer(),
        }
    }

    fn clean(&self, case: &Case, answer: Vec<u8>) -> Result<Vec<u8>, BrokenCase> {
        let cleaned = self.comparison_for(case).clean(answer);
        cleaned.map_err(|_| BrokenCase("the answer is not UTF-8; save it as UTF-8".into()))
    }
}

fn empty_last_lines(text: &[u8]) -> usize {
    let blanks = &text[text.trim_ascii_end().len()..];
    blanks.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1)
}
