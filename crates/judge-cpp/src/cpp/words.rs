//! Keeps refused words out of the parts of the file that can be spelled another way.

use crate::error::{Reason, Result};

/// Words are avoided in any case, since a judge's filter may ignore it.
pub(super) struct RefusedWords<'a>(Vec<&'a str>);

impl<'a> RefusedWords<'a> {
    pub(super) fn new(words: &'a [String]) -> Self {
        Self(words.iter().map(String::as_str).filter(|word| !word.is_empty()).collect())
    }

    /// Whether `text`, which must be ASCII, ends with one of the words.
    pub(super) fn occur_at_end_of(&self, text: &str) -> bool {
        self.0.iter().any(|word| {
            let start = text.len().checked_sub(word.len());
            start.is_some_and(|start| text[start..].eq_ignore_ascii_case(word))
        })
    }

    /// Whether `text`, which must be ASCII, holds one of the words.
    pub(super) fn occur_in(&self, text: &str) -> bool {
        (1..=text.len()).any(|end| self.occur_at_end_of(&text[..end]))
    }

    /// Fails if the finished file still holds a refused word, which is then part of C++ or of the
    /// runtime.
    pub(super) fn check(&self, file: &str) -> Result<()> {
        match self.0.iter().find(|word| file.contains(*word)) {
            Some(&word) => Err(Reason::NeededWord(word.into())),
            None => Ok(()),
        }
    }
}
