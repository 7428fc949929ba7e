//! An input whose first line counts its sub-cases, if it has any.

use std::ops::Range;

pub(crate) struct CountedInput {
    bytes: Vec<u8>,
    pub(crate) count: usize,
    /// Where the count's digits are.
    digits: Range<usize>,
    /// Where each line after the first starts, and then where the last one that is not blank ends.
    starts: Vec<usize>,
}

impl CountedInput {
    /// Reads an input that starts with a line of one number, and has at least that many lines. With
    /// `may_have_mark`, a grader's mark may follow the number.
    pub(super) fn parse(bytes: Vec<u8>, may_have_mark: bool) -> Option<Self> {
        let blanks = bytes.len() - bytes.trim_ascii_start().len();
        let mut lines = bytes[blanks..].split_inclusive(|&byte| byte == b'\n');
        let first = lines.next()?;
        let mut words = str::from_utf8(first).ok()?.split_ascii_whitespace();
        let number = words.next().filter(|_| words.count() <= usize::from(may_have_mark))?;
        let (count, digits) = (number.parse().ok()?, blanks..blanks + number.len());
        let (mut starts, end) = (vec![blanks + first.len()], bytes.trim_ascii_end().len());
        for line in lines {
            starts.extend(
                starts.last().filter(|&&start| start < end).map(|start| start + line.len()),
            );
        }
        (2..starts.len()).contains(&count).then_some(Self { bytes, count, digits, starts })
    }

    /// How many lines follow the first.
    pub(crate) fn lines(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn text(&self, lines: &Range<usize>) -> &[u8] {
        &self.bytes[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// The input with this `count` on its first line, and only these `lines` after it.
    pub(crate) fn with<'r>(
        &self,
        count: usize,
        lines: impl IntoIterator<Item = &'r Range<usize>>,
    ) -> Vec<u8> {
        let mut input = count.to_string().into_bytes();
        input.extend(&self.bytes[self.digits.end..self.starts[0]]);
        lines.into_iter().for_each(|lines| input.extend(self.text(lines)));
        input
    }
}
