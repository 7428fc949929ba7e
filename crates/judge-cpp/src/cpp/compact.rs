//! Shortens names, drops spaces and wraps lines.

use super::tokens::{tokens, would_merge};
use super::words::RefusedWords;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

pub(super) const LINE_WIDTH: usize = 120;

/// Gives the most frequent items the shortest names: a letter from `first` on, then a number.
/// No keyword or standard macro looks like that.
pub(super) fn short_names<T: Copy + Hash + Eq>(
    uses: impl Iterator<Item = T>,
    first: char,
    refused: &RefusedWords,
) -> HashMap<T, String> {
    let uses = uses.collect_vec();
    let counts = uses.iter().counts();
    let items = uses.iter().unique().sorted_by_key(|item| Reverse(counts[item]));
    let candidates = |numbers: std::ops::Range<usize>| {
        numbers.flat_map(move |number| {
            let suffix = number.checked_sub(1).map_or(String::new(), |number| number.to_string());
            (first..).take(26).map(move |letter| format!("{letter}{suffix}"))
        })
    };
    // If the words leave too few names, the final check says which word is in the way.
    let tried = counts.len() + 100;
    let allowed = candidates(0..tried).filter(|name| !refused.occur_in(name));
    items.copied().zip(allowed.chain(candidates(tried..usize::MAX))).collect()
}

pub(super) fn compact(code: &str, refused: &RefusedWords) -> String {
    let names = short_names(tokens(code).filter(|token| token.starts_with('$')), 'A', refused);
    let rename = |token| names.get(token).map_or(token, String::as_str);
    let mut page = Page { refused, text: String::new(), line_start: 0, last: "" };
    for line in code.lines() {
        let tokens = tokens(line).map(rename);
        if line.starts_with('#') {
            page.end_line();
            tokens.for_each(|token| page.append(token, false));
            page.end_line();
        } else {
            tokens.for_each(|token| page.flow(token));
        }
    }
    page.end_line();
    page.text
}

/// The output, filled token by token into lines of at most [`LINE_WIDTH`].
struct Page<'a> {
    refused: &'a RefusedWords<'a>,
    text: String,
    line_start: usize,
    /// The line's last token.
    last: &'a str,
}

impl<'a> Page<'a> {
    /// Wraps the line if need be, and adds a space if the joined tokens would spell a refused word.
    fn flow(&mut self, token: &'a str) {
        if self.text.len() - self.line_start + token.len() >= LINE_WIDTH {
            self.end_line();
        }
        let line = format!("{}{token}", &self.text[self.line_start..]);
        let mut ends = line.len() - token.len() + 1..=line.len();
        self.append(token, ends.any(|end| self.refused.occur_at_end_of(&line[..end])));
    }

    fn append(&mut self, token: &'a str, spells_a_word: bool) {
        if !self.last.is_empty() && (spells_a_word || would_merge(self.last, token)) {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.last = token;
    }

    fn end_line(&mut self) {
        if self.text.len() > self.line_start {
            self.text.push('\n');
            (self.line_start, self.last) = (self.text.len(), "");
        }
    }
}
