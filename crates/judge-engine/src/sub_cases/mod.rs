//! Finds one sub-case among the many that an input may hold, with no knowledge of its format.
//!
//! The program is run again with a smaller count on the first line, and then on fewer lines. A
//! sub-case is claimed only if those runs confirm it: the output for the first K is the start of
//! the whole output, and the input can be cut after the K-th.

mod blame;
mod input;
mod output;
mod splitter;
#[cfg(all(test, unix))]
mod tests;

pub(crate) use splitter::{Splitter, first_that};

use self::blame::Expectation;
use self::input::CountedInput;
use self::output::Label;
use self::splitter::Part;
use crate::{Error, Result};
use judge_problem::{Case, Comparison, Limit, Limits};
use judge_runner::{Judged, Program, Rules, Run, Verdict};
use std::time::{Duration, Instant};

/// How long the search for a failing sub-case may take.
const SEARCH_TIME: Duration = Duration::from_secs(2);

/// How many runs even the shortest search takes.
const FEWEST_RUNS: u32 = 8;

#[derive(Debug)]
pub struct SubCase {
    /// Its place in the input, from 1.
    pub number: usize,
    /// How many the input has.
    pub count: usize,
    /// The sub-case as a case of its own, named `CASE#NUMBER`.
    pub alone: Case,
    /// Its own lines of the input.
    pub input: Vec<u8>,
    /// Whether `input` ends where the program crashes, which may be before the sub-case ends.
    pub ends_at_crash: bool,
    /// Its own lines of the answer, if they can be told from the others.
    pub expected: Option<Vec<u8>>,
    /// What the program prints for it after the earlier ones.
    pub output: Vec<u8>,
    /// How the two are compared, unless a checker decides.
    pub comparison: Option<Comparison>,
    /// Whether the program is right on it when it is run alone.
    pub passes_alone: bool,
}

impl SubCase {
    /// Whether its output is `text`, apart from the numbers after each `label`.
    fn prints(&self, text: &[u8], label: &Label) -> bool {
        label.renumbered(&self.output) == label.renumbered(text)
    }

    fn prints_its_answer(&self, label: &Label) -> bool {
        self.expected.as_ref().is_some_and(|expected| self.prints(expected, label))
    }
}

/// A program that is run on parts of a case.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub(crate) program: &'a Program,
    pub(crate) rules: &'a Rules,
    pub(crate) case: &'a Case,
}

impl Probe<'_> {
    /// The first sub-case on which the program goes wrong as it did when it was `judged`.
    pub(crate) fn failing_sub_case(self, judged: &Judged) -> Option<SubCase> {
        self.search(judged, SEARCH_TIME)
    }

    /// As [`Self::failing_sub_case`], within this `time`.
    pub(crate) fn search(self, judged: &Judged, time: Duration) -> Option<SubCase> {
        let is_traceable = matches!(
            judged.verdict,
            Verdict::WrongAnswer(_) | Verdict::Rejected(_) | Verdict::RuntimeError
        );
        if !is_traceable || judged.run.time * FEWEST_RUNS > time {
            return None;
        }
        let deadline = Instant::now() + time;
        self.split(&judged.run, deadline, |splitter| {
            let expectation = Expectation::new(self, splitter);
            let (number, part) = expectation.first_failure()?;
            let mut found =
                self.sub_case(splitter, expectation.of_part(number, &part), number, part);
            // A wrong label, or a blank line missing between two sub-cases, is no sign of state.
            let is_only_layout =
                judged.run.ended_well() && found.prints_its_answer(&splitter.label);
            let Judged { verdict, run, .. } = self.judge_alone(&found.alone, deadline)?;
            found.passes_alone = !is_only_layout && verdict.is_accepted();
            // A part that is wrong in another way when alone needs the earlier ones, as in prefix sums.
            let stands_alone = verdict.is_accepted()
                || !run.ended_well()
                || found.prints(&run.stdout, &splitter.label);
            stands_alone.then_some(found)
        })
    }

    /// The sub-case with this `number`, as a case of its own.
    pub(crate) fn numbered(self, number: usize) -> Result<Case> {
        let (name, limits) = (&self.case.name, self.rules.helper_limits());
        let (whole, _) = self.rules.files.capture(self.program, self.case.open_input()?, limits)?;
        let deadline = Instant::now() + limits.time * FEWEST_RUNS;
        let found = self.split(&whole, deadline, |splitter| {
            let count = splitter.input.count;
            if !(1..=count).contains(&number) {
                return Some(Err(Error::usage(format!(
                    "the sub-cases of {name} are numbered from 1 to {count}"
                ))));
            }
            let (expectation, part) = (Expectation::new(self, splitter), splitter.part(number)?);
            let found =
                self.sub_case(splitter, expectation.of_any_part(number, &part), number, part);
            // A part that is right only after the earlier ones is no sub-case.
            let stands_alone = !found.prints_its_answer(&splitter.label)
                || found
                    .prints(&self.judge_alone(&found.alone, deadline)?.run.stdout, &splitter.label);
            stands_alone.then_some(Ok(found.alone))
        });
        found.unwrap_or_else(|| {
            Err(Error::Other(anyhow::anyhow!(
                "cannot find sub-case {number} of {name}. The input's first line must count independent sub-cases, and \
                 the solution must get through those before this one; name the whole case to see why it does not"
            )))
        })
    }

    /// Calls `search` with a splitter for the case, on which the program's run was `whole`.
    pub(crate) fn split<T>(
        self,
        whole: &Run,
        deadline: Instant,
        search: impl FnOnce(&Splitter) -> Option<T>,
    ) -> Option<T> {
        if self.rules.is_interactive() {
            return None;
        }
        let input = CountedInput::parse(self.case.input().ok()?, self.rules.is_marked)?;
        let run = |input| {
            let limits = Limits {
                time: deadline.checked_duration_since(Instant::now())?,
                ..self.rules.limits
            };
            let file = self.case.with_data(String::new(), input, None).open_input().ok()?;
            let (run, _) = self.rules.files.capture(self.program, file, limits).ok()?;
            (run.exceeded != Some(Limit::Time)).then_some(run)
        };
        let answer = self.answer();
        search(&Splitter::new(input, whole, answer.as_ref().unwrap_or(&whole.stdout), &run)?)
    }

    fn answer(self) -> Option<Vec<u8>> {
        self.rules.answer(self.case).ok()
    }

    fn sub_case(
        self,
        splitter: &Splitter,
        expected: Option<&[u8]>,
        number: usize,
        part: Part,
    ) -> SubCase {
        let answer = expected.map(|lines| splitter.label.renumbered(lines));
        let name = format!("{}#{number}", self.case.name);
        SubCase {
            number,
            count: splitter.input.count,
            alone: self.case.with_data(name, splitter.input.with(1, [&part.lines]), answer),
            input: splitter.input.text(&part.lines).into(),
            ends_at_crash: part.ends_at_crash,
            expected: expected.map(Vec::from),
            output: part.output,
            comparison: self.rules.checker.is_none().then(|| self.rules.comparison_for(self.case)),
            passes_alone: false,
        }
    }

    /// Judges the program on `case`. With nothing to compare with, ending well is enough.
    fn judge_alone(self, case: &Case, deadline: Instant) -> Option<Judged> {
        let mut case = case.clone();
        case.time_limit = Some(deadline.checked_duration_since(Instant::now())?);
        if !case.has_answer() && self.rules.checker.is_none() && !self.rules.is_marked {
            case.comparison = Some(Comparison::None);
        }
        self.rules.judge(self.program, &case).ok()
    }
}

/// Splits `sample#37` into the case's name and the sub-case's number.
pub(crate) fn parse_name(name: &str) -> Option<(&str, usize)> {
    let (case, number) = name.rsplit_once('#')?;
    Some((case, number.parse().ok()?))
}
