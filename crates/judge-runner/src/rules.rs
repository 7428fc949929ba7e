//! Judges a program on a case: by its answer, its snapshot, a checker, or an interactor.

use crate::error::{NoVerdict, Result};
use crate::files::Files;
use crate::functions;
use crate::process::{Dialogue, Program, Speaker};
use crate::snapshot::Snapshot;
use crate::testlib::{self, Arguments};
use crate::verdict::{Judged, Verdict};
use anyhow::ensure;
use judge_problem::Limits;
use judge_problem::{
    BrokenCase, Case, Comparison, Judge, Problem, Role, Settings, SnapshotStreams, short_path,
};
use std::time::Duration;

/// A generator, reference or checker may be slow, but it too must end.
const LEAST_HELPER_TIME: Duration = Duration::from_secs(10);
const EMPTY_LAST_LINE: &str =
    "the output ends with an extra empty line, which this judge can take for a wrong answer";
const UNCHECKED_OUTPUT: &str = "the interactor wrote to OUTPUT, and nothing checks that; add an answer \
    or a checker, or set `compare = \"none\"` if the interactor alone decides";
const UNCHECKED_ANSWER: &str = "the interactor wrote nothing to OUTPUT, so nothing was compared with the \
    answer; see that the solution replies, or set `compare = \"none\"` if the interactor alone decides";

#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    pub comparison: Comparison,
    pub files: Files,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    /// Whether the time limit is also for all cases together.
    pub time_limit_is_total: bool,
    minds_empty_last_line: bool,
    has_json_answers: bool,
    is_marked: bool,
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
            minds_empty_last_line: judge.minds_empty_last_line,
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

    /// Runs `program` on `case`, and judges the run.
    pub fn judge(&self, program: &Program, case: &Case) -> Result<Judged> {
        let (program, input) = (&program.isolated()?, case.open_input()?);
        let limits = Limits { time: case.time_limit.unwrap_or(self.limits.time), ..self.limits };
        if let Some(interactor) = &self.interactor {
            return self.converse((program, limits), interactor, case);
        }
        let (run, is_file_missing) = self.files.capture(program, input, limits)?;
        let mut judged = Judged::by_ending(run, limits);
        judged.comparison = self.checker.is_none().then(|| self.comparison_for(case));
        if judged.verdict.is_accepted() {
            let is_compared = judged.comparison.is_some_and(|it| !matches!(it, Comparison::None));
            judged.verdict = match (&self.files.output, &case.snapshot) {
                (Some(name), _) if is_file_missing => Verdict::MissingOutputFile(name.clone()),
                (_, Some(_)) if is_compared && !case.has_answer() && !self.is_marked => {
                    self.by_snapshot(case, &judged)?
                }
                _ => self.judge_output(case, &judged.run.stdout)?,
            };
        }
        if self.minds_empty_last_line && judged.verdict.is_accepted() {
            let expected = || case.answer().map_or(0, |answer| empty_last_lines(&answer));
            let found = empty_last_lines(&judged.run.stdout);
            judged.warning = (found > 0 && found > expected()).then_some(EMPTY_LAST_LINE);
        }
        Ok(judged)
    }

    /// Judges an `output` that was made for `case`.
    pub fn judge_output(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        match (&self.checker, self.comparison_for(case)) {
            (Some(checker), _) => {
                let answer = if case.has_answer() { self.answer(case)? } else { Vec::new() };
                testlib::check((checker, self.helper_limits()), case, output, &answer)
            }
            // The marks are the grader's own verdict, which no way of comparing overrules.
            (None, _) if self.is_marked && !case.has_answer() => {
                let mismatch = functions::marks_mismatch(&case.input()?, output)?;
                Ok(mismatch.map_or(Verdict::Accepted, Verdict::WrongAnswer))
            }
            (None, Comparison::None) => Ok(Verdict::Accepted),
            (None, comparison)
                if self.has_json_answers && !matches!(comparison, Comparison::Exact) =>
            {
                let mismatch = functions::json_mismatch(comparison, &self.answer(case)?, output)?;
                Ok(mismatch.map_or(Verdict::Accepted, Verdict::WrongAnswer))
            }
            (None, comparison) => {
                let answer = case.answer()?;
                // Equal bytes are right in any encoding.
                let mismatch = (answer != output).then(|| self.clean(case, answer)).transpose()?;
                let mismatch = mismatch.and_then(|answer| comparison.mismatch(&answer, output));
                Ok(mismatch.map_or(Verdict::Accepted, Verdict::WrongAnswer))
            }
        }
    }

    fn by_snapshot(&self, case: &Case, judged: &Judged) -> Result<Verdict> {
        let path = case.snapshot.clone().unwrap_or_default();
        let stored = Snapshot::read(&path)
            .map_err(|error| BrokenCase(format!("cannot read {}: {error}", short_path(&path))))?;
        let Some(stored) = stored else {
            return Ok(Verdict::NoAnswer { argument: self.argument.clone() });
        };
        let change = stored.change(&judged.run, SnapshotStreams::Stdout, case);
        Ok(change.map_or(Verdict::Unchanged, Verdict::Changed))
    }

    fn converse(
        &self,
        solution: (&Program, Limits),
        interactor: &Program,
        case: &Case,
    ) -> Result<Judged> {
        // It must outlast a solution that uses all of its own time.
        let limits = Limits { time: solution.1.time + LEAST_HELPER_TIME, ..self.helper_limits() };
        let answer = if case.has_answer() { self.answer(case)? } else { Vec::new() };
        let arguments = Arguments::new(case, b"", &answer)?;
        let Dialogue { solution: run, interactor: interactors_run, first_to_fail, last_messages } =
            crate::process::converse(solution, (&arguments.given_to(interactor)?, limits))?;
        let mut judged = Judged::by_ending(run, solution.1);
        if first_to_fail == Some(Speaker::Interactor) {
            let verdict =
                testlib::verdict_of(Role::Interactor, interactor, interactors_run, limits);
            judged.verdict = verdict.map_err(|mut failure| {
                if let NoVerdict::Helper { judged, .. } = &mut failure {
                    judged.dialogue = Some(last_messages.clone());
                }
                failure
            })?;
        } else if judged.verdict.is_accepted() {
            // testlib's usual interactor only writes down the replies, and leaves the verdict open.
            let (output, is_blank) =
                (arguments.output()?, |text: &[u8]| text.trim_ascii().is_empty());
            if self.checker.is_some() || !is_blank(&output) && !is_blank(&answer) {
                judged.verdict = self.judge_output(case, &output)?;
            } else if !matches!(self.comparison_for(case), Comparison::None) {
                let unchecked = [(&output, UNCHECKED_OUTPUT), (&answer, UNCHECKED_ANSWER)];
                judged.warning = unchecked
                    .into_iter()
                    .find(|(text, _)| !is_blank(text))
                    .map(|(_, warning)| warning);
            }
        }
        Ok(Judged { dialogue: Some(last_messages), ..judged })
    }

    fn comparison_for(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(self.comparison)
    }

    fn answer(&self, case: &Case) -> Result<Vec<u8>, BrokenCase> {
        self.clean(case, case.answer()?)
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
