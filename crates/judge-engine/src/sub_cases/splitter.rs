//! Finds where an input's sub-cases end, by running a program on parts of it.
//!
//! Nothing is known of the input's format. Every function gives `None` unless the runs confirm
//! what it says, and also once the program can no longer be run, as when time is up.

use super::input::CountedInput;
use super::output::{self, Label, after, are_same_crash, between};
use judge_runner::Run;
use std::ops::Range;

/// How many lines at the end of a sub-case may have no effect on its output, and still be found.
const IDLE_LINES: usize = 8;

pub(crate) struct Splitter<'a> {
    pub(crate) input: CountedInput,
    pub(crate) label: Label,
    /// The run on the whole input.
    pub(super) whole: &'a Run,
    /// A complete output, such as the answer.
    example: &'a [u8],
    run: &'a dyn Fn(Vec<u8>) -> Option<Run>,
    reading: Reading,
}

/// How the program knows that its input is over.
enum Reading {
    /// It reads as many sub-cases as the first line says.
    ByCount,
    /// It reads to the end, and each sub-case has this many lines.
    EqualParts(usize),
    /// It reads to the end. Its output for each sub-case ends at these lines.
    UnequalParts(Vec<usize>),
}

/// One sub-case of the input.
pub(crate) struct Part {
    pub(crate) lines: Range<usize>,
    /// What the program prints for the sub-cases before it.
    pub(crate) before: Vec<u8>,
    /// What it prints for this one. After a crash that may be lost.
    pub(crate) output: Vec<u8>,
    /// Whether `lines` end where the program crashes, which may be before the sub-case ends.
    pub(crate) ends_at_crash: bool,
}

impl<'a> Splitter<'a> {
    /// Finds out how the program reads the `input`.
    pub(super) fn new(
        input: CountedInput,
        whole: &'a Run,
        example: &'a [u8],
        run: &'a dyn Fn(Vec<u8>) -> Option<Run>,
    ) -> Option<Self> {
        let (count, lines) = (input.count, input.lines());
        let mut splitter = Self {
            input,
            label: Label::of(example),
            whole,
            example,
            run,
            reading: Reading::ByCount,
        };
        let stops_early = |count| {
            let run = splitter.run(count, 0..lines)?;
            Some(run.ended_well() && (!whole.ended_well() || run.stdout != whole.stdout))
        };
        if stops_early(1)? || !whole.ended_well() && stops_early(0)? {
            return Some(splitter);
        }
        // Then only the output tells how many sub-cases the program has seen.
        let printed = output::lines(example).count();
        let ends = splitter
            .label
            .ends(example, count)
            .or((printed == count).then(|| (1..=count).collect()))?;
        let first = splitter.run(1, 0..lines / count)?;
        let is_even = lines % count == 0
            && (first.ended_well() && output::lines(&first.stdout).count() == ends[0]
                || are_same_crash(&first, whole));
        // A line too few or too many would move every later end.
        if !is_even && whole.ended_well() && output::lines(&whole.stdout).count() != printed {
            return None;
        }
        splitter.reading =
            if is_even { Reading::EqualParts(lines / count) } else { Reading::UnequalParts(ends) };
        Some(splitter)
    }

    /// Runs the program on the first `count` sub-cases.
    pub(super) fn first(&self, count: usize) -> Option<Run> {
        self.run(count, 0..self.lines_to_give(count)?)
    }

    /// The sub-case with this `number`, from 1.
    pub(crate) fn part(&self, number: usize) -> Option<Part> {
        let (is_last, lines) = (number == self.input.count, self.input.lines());
        let own = self.first(number)?;
        let (before, start) = match number {
            1 => (Vec::new(), 0),
            _ => {
                let before = self.first(number - 1).filter(Run::ended_well)?;
                let start = self.end_of(number - 1, &before, 0)?;
                (before.stdout, start)
            }
        };
        let output = after(&before, &own.stdout);
        let is_confirmed = if own.ended_well() {
            // It prints the start of the whole output, and another sub-case prints something too.
            let rest = after(&own.stdout, &self.whole.stdout);
            let is_start = rest.is_some_and(|rest| rest.is_empty() == is_last)
                || !self.whole.ended_well() && !is_last;
            output.is_some()
                && is_start
                && !(if is_last { &before } else { &own.stdout }).trim_ascii().is_empty()
        } else {
            are_same_crash(&own, self.whole)
        };
        if !is_confirmed {
            return None;
        }
        let end = if is_last {
            lines
        } else {
            self.end_of(number, &own, start).filter(|&end| end < lines)?
        };
        let output = output.unwrap_or_default().to_vec();
        let ends_at_crash = !own.ended_well() && !is_last;
        (start < end).then_some(Part { lines: start..end, before, output, ends_at_crash })
    }

    /// The lines that the program prints from the `first` part to the `last`.
    pub(crate) fn output_from(&self, first: &Part, last: &Part) -> Vec<u8> {
        let between = after(&first.before, &last.before).filter(|it| !it.is_empty());
        between
            .into_iter()
            .chain([&last.output[..]])
            .flat_map(|text| [text, b"\n"])
            .flatten()
            .copied()
            .collect()
    }

    pub(super) fn run(&self, count: usize, lines: Range<usize>) -> Option<Run> {
        (self.run)(self.input.with(count, [&lines]))
    }

    /// The line at which the first `count` sub-cases end, on which the program does as in `run`.
    /// That is at `least` this line.
    fn end_of(&self, count: usize, run: &Run, least: usize) -> Option<usize> {
        let most = self.lines_to_give(count)?;
        if !matches!(self.reading, Reading::ByCount)
            && run.ended_well()
            && most < self.input.lines()
        {
            return self.confirmed_end(count, run, most..most + 1);
        }
        let does_the_same = |lines| {
            let cut = self.run(count, 0..lines)?;
            Some(
                are_same_crash(&cut, run)
                    || run.ended_well() && cut.ended_well() && cut.stdout == run.stdout,
            )
        };
        // Sub-cases often have equal lengths, and then two runs find the end.
        let even = (count * self.input.lines() / self.input.count).max(least + 1).min(most);
        let range = match does_the_same(even)? {
            true if !does_the_same(even - 1)? => even..even,
            true => least..even - 1,
            false => most.min(even + 1)..most,
        };
        let needed = first_that(range, does_the_same)?;
        // A program that forgives a short input may print the same without a sub-case's last lines.
        self.confirmed_end(count, run, needed..most.min(needed + IDLE_LINES))
    }

    /// The first of the `candidates` at which another sub-case can start. The program does as in
    /// `run` on the `count` sub-cases before it.
    fn confirmed_end(&self, count: usize, run: &Run, candidates: Range<usize>) -> Option<usize> {
        let (first, lines) = (candidates.start, self.input.lines());
        if !run.ended_well() {
            return Some(first);
        }
        let prints = |run: &Run, text: &[u8]| {
            run.ended_well() && self.label.renumbered(&run.stdout) == self.label.renumbered(text)
        };
        let rest = after(&run.stdout, &self.whole.stdout).unwrap_or_default();
        let tail = |end| self.run(self.input.count - count, end..lines);
        // Independent sub-cases give the same output when they are repeated, or when they come first.
        for end in candidates.clone() {
            let again = if matches!(self.reading, Reading::ByCount) { lines } else { end };
            let twice = (self.run)(self.input.with(2 * count, [&(0..end), &(0..again)]))?;
            if prints(&twice, &run.stdout.repeat(2))
                && tail(end).map(|it| are_same_crash(&it, self.whole) || prints(&it, rest))?
            {
                return Some(end);
            }
        }
        // Otherwise state is carried over. It is enough if the program needs exactly these lines.
        let is_strict = !self.run(count, 0..first.checked_sub(1)?)?.ended_well();
        if is_strict && tail(first).map(|it| it.ended_well() || are_same_crash(&it, self.whole))? {
            return Some(first);
        }
        // Or else the next sub-case must be right when it comes first, and from no other line.
        let (start, mut ends) = (output::lines(&run.stdout).count(), Vec::new());
        for end in candidates {
            let next = self.run(1, end..lines)?;
            let len = output::lines(&next.stdout).count();
            let is_right = len > 0 && prints(&next, between(self.example, start, start + len));
            ends.extend(is_right.then_some(end));
        }
        (ends == [first]).then_some(first)
    }

    /// How many lines to give the program, so that it sees `count` sub-cases.
    fn lines_to_give(&self, count: usize) -> Option<usize> {
        let lines = self.input.lines();
        let wanted = match &self.reading {
            Reading::ByCount => return Some(lines),
            Reading::EqualParts(len) => return Some(count * len),
            Reading::UnequalParts(ends) => ends[count - 1],
        };
        // A cut inside a sub-case usually makes the program crash, so the next few are tried too.
        let printed_from = |start: usize| {
            for cut in (start..=lines).take(2 * lines.div_ceil(self.input.count)) {
                let run = self.run(count, 0..cut)?;
                if run.ended_well() {
                    return Some(output::lines(&run.stdout).count());
                }
            }
            Some(usize::MAX)
        };
        let end = first_that(1..lines + 1, |start| Some(printed_from(start)? > wanted))? - 1;
        // If the program never gets that far, all lines show why.
        Some(if printed_from(end)? == wanted { end } else { lines })
    }
}

/// The first number in `range` that passes the `test`, or the range's end if none does. All later
/// numbers must pass too.
pub(crate) fn first_that(
    mut range: Range<usize>,
    mut test: impl FnMut(usize) -> Option<bool>,
) -> Option<usize> {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end - 1);
        range = if test(middle)? { range.start..middle } else { middle + 1..range.end };
    }
    Some(range.start)
}
