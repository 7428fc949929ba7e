//! Lines up a case's answer with its sub-cases, and finds the first one that the program fails.

use super::Probe;
use super::output::{after, between, goes_by_tokens, lines, lines_for};
use super::splitter::{Part, Splitter, first_that};
use judge_problem::Comparison;
use judge_runner::Run;

pub(super) struct Expectation<'a> {
    probe: Probe<'a>,
    splitter: &'a Splitter<'a>,
    answer: Option<Vec<u8>>,
    /// The line of the answer at which each sub-case ends, if the answer alone tells.
    ends: Option<Vec<usize>>,
}

impl<'a> Expectation<'a> {
    pub(super) fn new(probe: Probe<'a>, splitter: &'a Splitter<'a>) -> Self {
        let mut expectation = Self { probe, splitter, answer: probe.answer(), ends: None };
        if let Some(answer) = &expectation.answer {
            let (count, len) = (splitter.input.count, lines(answer).count());
            // While no line is missing, the program's own output is the better guide.
            let is_short = expectation.lines_for(&splitter.whole.stdout) < len;
            let one_each = (len == count && is_short).then(|| (1..=count).collect());
            expectation.ends = splitter.label.ends(answer, count).or(one_each);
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
            !self.may_be_displaced(number, &part)
        };
        is_sure.then_some((number, part))
    }

    /// The lines of the answer that belong to the sub-case with this `number`, if the earlier ones are right.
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

    /// As [`Self::of_part`], for a sub-case that may come after one which prints too few lines or too many.
    pub(super) fn of_any_part(&self, number: usize, part: &Part) -> Option<&[u8]> {
        let (answer, whole) = (self.answer.as_deref()?, self.splitter.whole);
        let len = lines(answer).count();
        let is_in_place = number == 1
            || self.ends.is_some()
            || self.lines_for(&whole.stdout) == len
            || self.accepts(number - 1, &self.splitter.first(number - 1)?)?
                && !self.may_be_displaced(number, part);
        if is_in_place {
            return self.of_part(number, part);
        }
        // Its place is then known only if the output is right from there to the end.
        let rest = after(&part.before, &whole.stdout).filter(|it| !it.is_empty())?;
        let start = len.checked_sub(lines(rest).count())?;
        (whole.ended_well() && between(answer, start, len) == rest)
            .then(|| between(answer, start, start + lines(&part.output).count()))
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

    /// Whether the part's output may be right, and only out of place, since an earlier sub-case has
    /// printed too few lines or too many.
    fn may_be_displaced(&self, number: usize, part: &Part) -> bool {
        let (Some(answer), None) = (&self.answer, &self.ends) else { return false };
        let answer = self.pieces(answer);
        let (start, printed) =
            (self.pieces(&part.before).len(), self.pieces(&self.splitter.whole.stdout).len());
        let output = self.pieces(&part.output);
        let first = output.first().copied();
        let is_at = |place: usize| answer.get(place).copied() == first;
        let has_one_each = answer.len() == self.splitter.input.count && start + 1 == number;
        let missing = answer.len().saturating_sub(printed);
        let surplus = printed.saturating_sub(answer.len());
        // What is missing just before its output may be the end of the sub-case before.
        let expected = self.pieces(self.of_part(number, part).unwrap_or_default());
        let follows_a_gap = number > 1
            && first.is_some()
            && expected.len() > output.len()
            && expected.ends_with(&output);
        let is_early = !is_at(start) && (start + 1..=start + missing).any(is_at);
        let is_late = (start.saturating_sub(surplus)..start).any(is_at);
        follows_a_gap || start > 0 && !has_one_each && (is_early || is_late)
    }

    /// The tokens of `text` if the comparison goes by them, and otherwise its lines that are not blank.
    fn pieces<'t>(&self, text: &'t [u8]) -> Vec<&'t [u8]> {
        let by_tokens = goes_by_tokens(self.comparison());
        let pieces = text.split(|&byte| byte == b'\n' || by_tokens && byte.is_ascii_whitespace());
        pieces.map(<[u8]>::trim_ascii).filter(|piece| !piece.is_empty()).collect()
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
