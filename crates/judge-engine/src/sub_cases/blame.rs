//! Lines up a case's answer with its sub-cases, and finds the first one that the program fails.

use super::Probe;
use super::output::{after, between, lines, lines_for};
use super::splitter::{Part, Splitter, first_that};
use judge_problem::Comparison;
use judge_runner::Run;

pub(super) struct Expectation<'a> {
    probe: Probe<'a>,
    splitter: &'a Splitter<'a>,
    answer: Option<Vec<u8>>,
    /// The line of the answer at which each sub-case ends, if the answer alone tells.
    ends: Option<Vec<usize>>,
    /// How many lines fewer than the answer the whole output has.
    missing_lines: usize,
}

impl<'a> Expectation<'a> {
    pub(super) fn new(probe: Probe<'a>, splitter: &'a Splitter<'a>) -> Self {
        let mut expectation =
            Self { probe, splitter, answer: probe.answer(), ends: None, missing_lines: 0 };
        if let Some(answer) = &expectation.answer {
            let (count, len) = (splitter.input.count, lines(answer).count());
            let missing_lines = len.saturating_sub(expectation.lines_for(&splitter.whole.stdout));
            // While no line is missing, the program's own output is the better guide.
            let one_each = (len == count && missing_lines > 0).then(|| (1..=count).collect());
            (expectation.ends, expectation.missing_lines) =
                (splitter.label.ends(answer, count).or(one_each), missing_lines);
        }
        expectation
    }

    /// The number and the part of the first sub-case on which the program fails as on the whole.
    pub(super) fn first_failure(&self) -> Option<(usize, Part)> {
        let (splitter, has_crashed) = (self.splitter, !self.splitter.whole.ended_well());
        let number = first_that(1..splitter.input.count, |count| match splitter.first(count)? {
            run if has_crashed => Some(!run.ended_well()),
            run if run.ended_well() => Some(!self.accepts(count, &run)?),
            _ => None,
        })?;
        let part = splitter.part(number)?;
        let is_sure = if has_crashed {
            self.has_sub_cases(number, &part)?
        } else {
            !self.may_be_displaced(&part)
        };
        is_sure.then_some((number, part))
    }

    /// The lines of the answer that belong to the sub-case with this `number`.
    pub(super) fn of_part(&self, number: usize, part: &Part) -> Option<&[u8]> {
        let (answer, whole) = (self.answer.as_deref()?, self.splitter.whole);
        let (count, len) = (self.splitter.input.count, lines(answer).count());
        if let Some(ends) = &self.ends {
            return Some(between(
                answer,
                number.checked_sub(2).map_or(0, |at| ends[at]),
                ends[number - 1],
            ));
        }
        let start = self.lines_for(&part.before);
        let later = after(&part.before, &whole.stdout).and_then(|rest| after(&part.output, rest));
        let later = later
            .filter(|it| whole.ended_well() && !it.is_empty())
            .map(|it| (it, lines(it).count()));
        let as_printed =
            start + lines_for(&part.output, between(answer, start, len), self.comparison());
        let end = match later {
            _ if number == count => len,
            _ if whole.ended_well() && self.lines_for(&whole.stdout) == len => as_printed,
            Some((later, its_lines))
                if between(answer, len.saturating_sub(its_lines), len) == later =>
            {
                len - its_lines
            }
            _ if len % count == 0 && start == len / count * (number - 1) => start + len / count,
            _ if whole.ended_well() => as_printed.max(start + 1),
            _ => return None,
        };
        Some(between(answer, start, end))
    }

    /// Whether `run` is right for the first `count` sub-cases.
    fn accepts(&self, count: usize, run: &Run) -> Option<bool> {
        let (Probe { rules, case, .. }, input) = (self.probe, &self.splitter.input);
        let end =
            self.ends.as_ref().map_or_else(|| self.lines_for(&run.stdout), |ends| ends[count - 1]);
        let answer = self.answer.as_ref().map(|answer| between(answer, 0, end).to_vec());
        // Only a checker and a grader's marks look at the input.
        let is_read = rules.checker.is_some() || answer.is_none();
        let input = if is_read { input.with(count, [&(0..input.lines())]) } else { Vec::new() };
        let ruling = rules.judge_output(&case.with_data(String::new(), input, answer), &run.stdout);
        Some(ruling.ok()?.verdict.is_accepted())
    }

    /// Whether the part's output may be right, and only early, since lines are missing before it.
    fn may_be_displaced(&self, part: &Part) -> bool {
        let (Some(answer), None) = (&self.answer, &self.ends) else { return false };
        let (start, output) = (self.lines_for(&part.before), part.output.trim_ascii());
        let mut shifts = (1..=self.missing_lines).zip(lines(answer).skip(start + 1));
        let first_line = lines(output).next().unwrap_or_default().trim_ascii();
        let is_in_place =
            lines(answer).nth(start).is_some_and(|line| line.trim_ascii() == first_line);
        start > 0 && !is_in_place && shifts.any(|(_, line)| line.trim_ascii() == first_line)
    }

    /// Whether the input is made of sub-cases at all. A crash has no output that would show it.
    fn has_sub_cases(&self, number: usize, part: &Part) -> Option<bool> {
        let splitter = self.splitter;
        match (number, &self.answer) {
            // What follows the first must then be the second, and get its answer.
            (1, Some(answer)) => {
                let ends = self.ends.as_ref()?;
                let second = splitter.run(1, part.lines.end..splitter.input.lines())?;
                let renumbered = |text| splitter.label.renumbered(text);
                Some(
                    second.ended_well()
                        && renumbered(&second.stdout)
                            == renumbered(between(answer, ends[0], ends[1])),
                )
            }
            (2, Some(answer)) => Some(
                after(&part.before, answer).is_some_and(|rest| !rest.is_empty())
                    && lines(&part.before).count() > 0,
            ),
            (1 | 2, None) => Some(false),
            _ => {
                let earlier = splitter.first(1).filter(Run::ended_well)?.stdout;
                Some(
                    lines(&earlier).count() > 0
                        && after(&earlier, &part.before).is_some_and(|rest| !rest.is_empty()),
                )
            }
        }
    }

    fn lines_for(&self, output: &[u8]) -> usize {
        lines_for(output, self.answer.as_deref().unwrap_or_default(), self.comparison())
    }

    fn comparison(&self) -> Comparison {
        self.probe.rules.comparison_for(self.probe.case)
    }
}
