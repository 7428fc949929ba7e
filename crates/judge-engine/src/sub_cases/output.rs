//! Outputs and answers as runs of lines, and the labels that number their sub-cases.

use crate::panics;
use judge_problem::Comparison;
use judge_runner::Run;

/// The lines of `text`, without the blank ones at its end.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n')
}

/// The lines of `text` from the one with the index `start` to the one before `end`.
pub(super) fn between(text: &[u8], start: usize, end: usize) -> &[u8] {
    let offset = |line| lines(text).take(line).map(<[u8]>::len).sum::<usize>();
    &text[offset(start)..offset(end.max(start))]
}

/// What `whole` has after `start`, if it begins with exactly those lines.
pub(super) fn after<'a>(start: &[u8], whole: &'a [u8]) -> Option<&'a [u8]> {
    let (start, whole) = (start.trim_ascii_end(), whole.trim_ascii_end());
    let rest = whole.strip_prefix(start)?;
    let line_end = rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |at| at + 1);
    match rest.split_at(line_end) {
        _ if start.is_empty() => Some(rest),
        (blanks, rest) => blanks.trim_ascii().is_empty().then_some(rest),
    }
}

pub(super) fn goes_by_tokens(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Tokens | Comparison::Tolerance(_) | Comparison::Within { .. })
}

/// How many lines of `answer` stand for `output`, which may break its lines elsewhere if the
/// `comparison` goes by tokens.
pub(super) fn lines_for(output: &[u8], answer: &[u8], comparison: Comparison) -> usize {
    let tokens =
        |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).count();
    if !goes_by_tokens(comparison) {
        return lines(output).count();
    }
    let wanted = tokens(output);
    let tokens_before =
        lines(answer).scan(0, |sum, line| Some(std::mem::replace(sum, *sum + tokens(line))));
    tokens_before.take_while(|&before| before < wanted).count()
}

/// What stands before each sub-case's number, such as `#` or `Case #`. It is empty if nothing does.
#[derive(Default)]
pub(crate) struct Label(Vec<u8>);

impl Label {
    /// The label of an output whose first line holds the number 1 after some text.
    pub(super) fn of(output: &[u8]) -> Self {
        let first = lines(output).next().unwrap_or_default();
        let label = Self(first.iter().copied().take_while(|byte| !byte.is_ascii_digit()).collect());
        if label.split(first).is_some_and(|(number, _)| number == 1) {
            label
        } else {
            Self::default()
        }
    }

    /// The line at which each of `count` sub-cases ends, if all of them have this label.
    pub(super) fn ends(&self, output: &[u8], count: usize) -> Option<Vec<usize>> {
        let mut starts = Vec::new();
        for (index, line) in lines(output).enumerate() {
            if self.split(line).is_some_and(|(number, _)| number == starts.len() + 1) {
                starts.push(index);
            }
        }
        (starts.len() == count)
            .then(|| starts.into_iter().skip(1).chain([lines(output).count()]).collect())
    }

    /// `output` with its labels counting from 1 again.
    pub(crate) fn renumbered(&self, output: &[u8]) -> Vec<u8> {
        let (mut text, mut number) = (Vec::new(), 0);
        for line in lines(output).skip_while(|line| line.trim_ascii().is_empty()) {
            match self.split(line) {
                Some((_, rest)) => {
                    number += 1;
                    text.extend([&self.0, number.to_string().as_bytes(), rest].concat());
                }
                None => text.extend(line),
            }
        }
        text.extend((!text.is_empty()).then_some(b'\n'));
        text
    }

    /// The number and the rest of a `line` that starts with this label.
    fn split<'a>(&self, line: &'a [u8]) -> Option<(usize, &'a [u8])> {
        let rest = line.strip_prefix(&self.0[..]).filter(|_| !self.0.trim_ascii().is_empty())?;
        let (digits, rest) =
            rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
    }
}

/// Whether both runs crashed, and for the same reason.
pub(super) fn are_same_crash(first: &Run, second: &Run) -> bool {
    let last_words = |run: &Run| {
        let stderr = String::from_utf8_lossy(&run.stderr);
        match panics::signature(&stderr) {
            Some(panic) => panic,
            // Such lines can hold the thread's number, which differs from run to run.
            None => stderr
                .lines()
                .rev()
                .take(2)
                .flat_map(str::chars)
                .filter(|it| !it.is_ascii_digit())
                .collect(),
        }
    };
    !first.status.success()
        && first.status == second.status
        && last_words(first) == last_words(second)
}
