//! The printed text of a bundle, while it is being checked and edited for its edition.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::diagnostics::Finding;
use super::migration::Migration;
use super::rustc::Rustc;
use crate::model::{Edition, Part, Result, SpannedError, Unit};
use crate::print::Text;
use crate::tokens::{Tokens, trees};

/// Code that both lints on drop order must flag. If one does not, it did not run or no longer
/// exists.
const CANARY: &str = "
fn __canary<T>(pair: (T, T), local: T, make: fn() -> ::std::option::Option<T>) -> bool {
    let _local = local; let _closure = move || ::std::mem::drop(pair.0); make().is_some()
}";

pub(super) struct Draft<'a> {
    pub(super) text: Text,
    pub(super) parts: &'a [Part],
    pub(super) to: Edition,
    pub(super) rustc: &'a Rustc<'a>,
    /// The refusal for the first place where it is unknown whether the meaning is kept.
    pub(super) doubt: Option<SpannedError>,
    /// Whether rustc rejects moved code, and does so in its own edition too.
    pub(super) fails_to_compile: bool,
}

impl Draft<'_> {
    pub(super) fn migration_at(&self, offset: usize) -> Migration {
        Migration { from: self.parts[self.text.part_at(offset)].edition, to: self.to }
    }

    pub(super) fn unit_at(&self, offset: usize) -> &Unit {
        &self.rustc.program.crates[self.parts[self.text.part_at(offset)].krate].unit
    }

    pub(super) fn tokens(&self) -> TokenStream {
        self.text.source.parse().unwrap_or_default()
    }

    /// The tokens of each pair of brackets around `offset`, innermost first.
    pub(super) fn around(&self, offset: usize) -> Vec<(Delimiter, Range<usize>, Vec<TokenTree>)> {
        let mut levels = vec![(Delimiter::None, 0..self.text.source.len(), trees(self.tokens()))];
        while let Some(group) = levels.last().and_then(|(.., tokens)| {
            let holds =
                |token: &TokenTree| bytes(token).start < offset && offset < bytes(token).end;
            tokens.group(tokens.iter().position(holds)?).cloned()
        }) {
            levels.push((group.delimiter(), group.span().byte_range(), trees(group.stream())));
        }
        levels.reverse();
        levels
    }

    pub(super) fn refusal(&self, offset: usize, what: &str, advice: &str) -> SpannedError {
        let Migration { from, to } = self.migration_at(offset);
        SpannedError::at(
            self.text.span_at(offset),
            format!("{what} in edition {to} than in {from}; {advice}"),
        )
    }

    /// Notes that a check of the code at `span` gave no answer.
    pub(super) fn note_unchecked(&mut self, span: Span, cause: &str) {
        self.doubt.get_or_insert_with(|| unchecked(span, self.to, cause));
    }

    /// The errors, and where `lints` apply, in the parts of `text` that cross into or out of
    /// `boundary`. `lints` must start with one of the two that flag [`CANARY`].
    pub(super) fn lint(
        &mut self,
        text: &Text,
        boundary: Edition,
        lints: &[&str],
    ) -> Result<Vec<Finding>> {
        // Migration lints report only under the older rules.
        let older =
            self.to.min(if boundary == Edition::E2024 { Edition::E2021 } else { Edition::E2018 });
        let canary = text.source.len()..text.source.len() + CANARY.len();
        let flags_canary = |it: &Finding| it.code() == lints[0] && it.points_into(&canary);
        let mut found = self.rustc.lint(&format!("{}{CANARY}", text.source), older, lints)?;
        if !found.iter().any(flags_canary) {
            found = self.rustc.lint(&self.reduced(text, boundary, &found), older, lints)?;
        }
        if !found.iter().any(flags_canary) {
            match found.iter().filter(|it| it.is_error()).find_map(|it| Some((it.start()?, it))) {
                Some((at, error)) => self.note_unchecked(text.span_at(at), error.message()),
                None => self.note_unchecked(Span::call_site(), &format!("no `{}` lint", lints[0])),
            }
        }
        let has_no_place = |it: &Finding| lints.contains(&it.code()) && it.place().is_none();
        for finding in found.iter().filter(|it| it.is_about_a_flag() || has_no_place(it)) {
            self.note_unchecked(Span::call_site(), finding.message());
        }
        let is_moved =
            |at| at < canary.start && self.crosses(&self.parts[text.part_at(at)], boundary);
        found.retain(|it| {
            it.start().is_some_and(is_moved) && (it.is_error() || lints.contains(&it.code()))
        });
        Ok(found)
    }

    fn crosses(&self, part: &Part, boundary: Edition) -> bool {
        Migration { from: part.edition, to: self.to }.crosses(boundary)
    }

    /// The source to lint if the whole draft had `errors` under the older rules. A part that does
    /// not cross `boundary` is left out or, if one that does needs it, given what the older prelude
    /// lacks.
    fn reduced(&self, text: &Text, boundary: Edition, errors: &[Finding]) -> String {
        let moved = self.parts.iter().filter(|part| self.crosses(part, boundary));
        let needed: Vec<_> =
            moved.flat_map(|it| self.rustc.program.with_dependencies(it.krate)).collect();
        let mut source = format!("{}{CANARY}", text.source);
        for (at, part) in self.parts.iter().enumerate() {
            if self.crosses(part, boundary) || part.is_shim() {
                continue;
            }
            // Blanks keep the offsets of the other parts.
            let range = text.range_of(at);
            source.replace_range(range.clone(), &" ".repeat(range.len()));
            if needed.contains(&part.krate) {
                source += &with_full_paths(&text.source, range, errors);
            }
        }
        source
    }
}

/// The refusal for a check that gave no answer.
pub(super) fn unchecked(span: Span, to: Edition, cause: &str) -> SpannedError {
    let message = format!(
        "rustc could not confirm that edition {to} keeps the code's meaning ({cause}); \
         use edition {to} in the solution and its libraries"
    );
    SpannedError::at(span, message)
}

/// A part's text, with paths for the traits that `errors` miss from the prelude.
fn with_full_paths(source: &str, part: Range<usize>, errors: &[Finding]) -> String {
    let missed = errors.iter().filter(|it| it.is_error()).filter_map(Finding::place);
    let missed: BTreeMap<_, _> =
        missed.filter(|it| part.contains(&it.start)).map(|it| (it.start, &source[it])).collect();
    let mut text = source[part.clone()].to_owned();
    for (at, name) in missed.into_iter().rev() {
        match name {
            "TryFrom" | "TryInto" => text.insert_str(at - part.start, "std::convert::"),
            "FromIterator" => text.insert_str(at - part.start, "std::iter::"),
            _ => {}
        }
    }
    text
}

/// The bytes that a token of [`Draft::tokens`] covers.
pub(super) fn bytes(token: &TokenTree) -> Range<usize> {
    token.span().byte_range()
}
