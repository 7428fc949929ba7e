//! A printed bundle on its way to its edition.

use std::collections::BTreeMap;
use std::ops::Range;

use cargo_metadata::diagnostic::Diagnostic;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::rustc::{self, Rustc};
use super::step::Move;
use crate::model::{Edition, Fault, Part, Result, Unit};
use crate::print::Text;
use crate::tokens::{Tokens, trees};

/// Code that each lint on drops is sure to flag, which shows that rustc got as far as those.
const CANARY: &str = "fn __canary<T>(pair: (T, T), local: T, make: fn() -> Option<T>) -> bool {
    let _local = local; let _closure = move || drop(pair.0); make().is_some()
}";

pub(super) struct Draft<'a> {
    pub(super) text: Text,
    pub(super) parts: &'a [Part],
    pub(super) to: Edition,
    pub(super) rustc: &'a Rustc<'a>,
    pub(super) warnings: Vec<(Span, String)>,
    /// A place past which rustc could not read the draft as an older edition.
    pub(super) unchecked: Option<Span>,
    /// Whether rustc rejects moved code, and does so in its own edition too.
    pub(super) is_doubtful: bool,
}

impl Draft<'_> {
    pub(super) fn step_at(&self, offset: usize) -> Move {
        Move { from: self.parts[self.text.part_at(offset)].edition, to: self.to }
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

    pub(super) fn refusal(&self, offset: usize, what: &str, advice: &str) -> Fault {
        let Move { from, to } = self.step_at(offset);
        Fault::at(
            self.text.span_at(offset),
            format!("{what} in edition {to} than in {from}; {advice}"),
        )
    }

    /// Where `lints` apply in the parts of `text` that cross into or out of `boundary`.
    ///
    /// Migration lints speak only under the older rules. Parts that never lived under those may
    /// not compile there, and are then left out, or given what the older prelude lacks.
    pub(super) fn lint(
        &mut self,
        text: &Text,
        boundary: Edition,
        lints: &[&str],
    ) -> Result<Vec<Diagnostic>> {
        let older =
            self.to.min(if boundary == Edition::E2024 { Edition::E2021 } else { Edition::E2018 });
        let crosses = |part: &Part| Move { from: part.edition, to: self.to }.crosses(boundary);
        let start = |diagnostic: &Diagnostic| rustc::place(diagnostic).map(|place| place.start);
        let canary = text.source.len()..text.source.len() + CANARY.len();
        let is_in_canary = |it: &Diagnostic| start(it).is_some_and(|at| canary.contains(&at));
        let is_subject = |it: &Diagnostic| {
            start(it).is_some_and(|at| at < canary.start && crosses(&self.parts[text.part_at(at)]))
        };
        let mut source = format!("{}{CANARY}", text.source);
        let mut found = self.rustc.lint(&source, older, lints)?;
        if !found.iter().any(is_in_canary) {
            let subjects = self.parts.iter().filter(|part| crosses(part));
            let needed: Vec<_> =
                subjects.flat_map(|it| self.rustc.program.below(it.krate)).collect();
            for (at, part) in self.parts.iter().enumerate() {
                if crosses(part) || part.is_shim() {
                    continue;
                }
                // Blanks keep the offsets of the other parts.
                let range = text.range_of(at);
                source.replace_range(range.clone(), &" ".repeat(range.len()));
                if needed.contains(&part.krate) {
                    source += &with_full_paths(&text.source, range, &found);
                }
            }
            found = self.rustc.lint(&source, older, lints)?;
        }
        if !found.iter().any(is_in_canary) {
            let error = found.iter().filter(|it| rustc::is_error(it)).find_map(start);
            self.unchecked = error.map(|at| text.span_at(at));
        }
        found.retain(|it| is_subject(it) && lints.contains(&rustc::code(it)));
        Ok(found)
    }
}

/// A part's text, with paths for the traits that `errors` miss from the prelude.
fn with_full_paths(source: &str, part: Range<usize>, errors: &[Diagnostic]) -> String {
    let missed = errors.iter().filter(|it| rustc::is_error(it)).filter_map(rustc::place);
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
