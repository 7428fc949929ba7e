//! A printed bundle that can be edited, and still be traced to its sources.

use std::ops::Range;

use itertools::Itertools;
use proc_macro2::Span;

#[derive(Clone, Default)]
pub(crate) struct Text {
    pub(crate) source: String,
    /// Where each token that was read from a file starts, in ascending order.
    pub(super) tokens: Vec<(usize, Span)>,
    /// Where each part starts.
    pub(super) parts: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

impl Text {
    /// The offset and the span of each token that was read from a file, in ascending order.
    pub(crate) fn tokens(&self) -> &[(usize, Span)] {
        &self.tokens
    }

    /// The index of the part that holds `offset`.
    pub(crate) fn part_at(&self, offset: usize) -> usize {
        self.parts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    pub(crate) fn range_of(&self, part: usize) -> Range<usize> {
        self.parts[part]..self.parts.get(part + 1).copied().unwrap_or(self.source.len())
    }

    /// The source of the token at `offset`, or of the last one before it that has any.
    pub(crate) fn span_at(&self, offset: usize) -> Span {
        let before = &self.tokens[..self.tokens.partition_point(|token| token.0 <= offset)];
        before.last().map_or_else(Span::call_site, |token| token.1)
    }

    /// Applies each change, which is a list of edits, unless it overlaps an earlier change.
    pub(crate) fn apply(&mut self, changes: Vec<Vec<Edit>>) {
        let mut edits: Vec<Edit> = Vec::new();
        for change in changes.into_iter().unique() {
            let overlaps = |new: &Edit| {
                edits
                    .iter()
                    .any(|old| old.range.start < new.range.end && new.range.start < old.range.end)
            };
            if !change.iter().any(overlaps) {
                edits.extend(change);
            }
        }
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        for Edit { range, text } in edits.into_iter().rev() {
            // In minified text, a word can come right before.
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let joins = self.source[..range.start].ends_with(is_word) && text.starts_with(is_word);
            let text = if joins { format!(" {text}") } else { text };
            let offsets = self.tokens.iter_mut().map(|token| &mut token.0).chain(&mut self.parts);
            for offset in offsets.filter(|offset| **offset > range.start) {
                *offset = if *offset < range.end {
                    range.start
                } else {
                    *offset - range.len() + text.len()
                };
            }
            self.source.replace_range(range, &text);
        }
    }
}
