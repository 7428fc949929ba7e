//! Applies rustc's migration lints, and then has it check the result.

use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;
use itertools::Itertools;

use super::draft::Draft;
use super::step::Move;
use super::{closures, if_let, operands, rustc, tails};
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{Fault, Result};
use crate::print::Edit;

/// The lints that other modules of this stage do not answer already.
const LINTS: [(Edition, &[&str]); 2] = [
    (
        E2021,
        &[
            closures::LINT,
            "bare_trait_objects",
            "rust_2021_prefixes_incompatible_syntax",
            "rust_2021_prelude_collisions",
        ],
    ),
    (
        E2024,
        &[
            tails::LINT,
            "dependency_on_unit_never_type_fallback",
            "deprecated_safe_2024",
            "never_type_fallback_flowing_into_unsafe",
            "rust_2024_guarded_string_incompatible_syntax",
            "rust_2024_incompatible_pat",
            "rust_2024_prelude_collisions",
        ],
    ),
];

/// One finding can hide the next, and of two changes that overlap, one has to wait.
const MAX_ROUNDS: usize = 8;

/// The attribute that opens the solution's code.
const ALLOWED: &str = "#![allow(warnings";

impl Draft<'_> {
    pub(super) fn migrate(&mut self) -> Result<()> {
        let original = self.text.source.clone();
        let (parts, to) = (self.parts, self.to);
        for (boundary, lints) in LINTS {
            if parts.iter().any(|part| Move { from: part.edition, to }.crosses(boundary)) {
                if boundary == E2024 {
                    if_let::keep_scopes(self)?;
                    operands::keep_drops(self)?;
                }
                self.mend(boundary, lints)?;
            }
        }
        let crates = &self.rustc.program.crates;
        if parts.iter().any(|it| it.edition != to || crates[it.krate].unit.has_relaxed_lints) {
            self.check(&original)?;
        }
        Ok(())
    }

    fn mend(&mut self, boundary: Edition, lints: &[&str]) -> Result<()> {
        for round in 1.. {
            let mut changes = Vec::new();
            for finding in self.lint(&self.text.clone(), boundary, lints)? {
                let Some(place) = rustc::place(&finding) else { continue };
                let is_upgrade = self.step_at(place.start).enters(boundary);
                let change = match rustc::code(&finding) {
                    tails::LINT if is_upgrade => {
                        tails::raise(self, &finding, place.start).map(|()| Vec::new())?
                    }
                    tails::LINT => tails::lower(self, place.start)?,
                    closures::LINT if !is_upgrade => closures::lower(self, &finding, place.start)?,
                    _ if is_upgrade => {
                        suggestion(&finding).ok_or_else(|| self.unmended(&finding, place.start))?
                    }
                    _ => Vec::new(),
                };
                if !change.is_empty() && round == MAX_ROUNDS {
                    return Err(self.unmended(&finding, place.start));
                }
                changes.push(change);
            }
            if changes.iter().all(Vec::is_empty) {
                break;
            }
            self.text.apply(changes);
        }
        Ok(())
    }

    fn unmended(&self, finding: &Diagnostic, at: usize) -> Fault {
        let advice = format!("write it another way ({})", finding.message);
        self.refusal(at, "this means something else", &advice)
    }

    /// Allows the lints that would fail code which Cargo builds, and refuses code that compiles
    /// only in its own edition. Any other error is for the caller's check to report.
    fn check(&mut self, original: &str) -> Result<()> {
        for _ in 0..MAX_ROUNDS {
            let errors = self.rustc.errors(&self.text.source, self.to)?;
            let mut lints = BTreeSet::new();
            for error in &errors {
                let Some(at) = rustc::place(error).map(|place| place.start) else { continue };
                let Move { from, to } = self.step_at(at);
                if let Some(lint) = lint_name(error, &errors) {
                    let is_excused = from != to || self.unit_at(at).has_relaxed_lints;
                    lints.extend(is_excused.then_some(lint));
                } else if from != to
                    && !self
                        .rustc
                        .lint(original, from, &[])?
                        .iter()
                        .any(|it| it.message == error.message)
                {
                    let message = format!(
                        "this compiles in edition {from}, but not in {to} ({}); write it another way",
                        error.message
                    );
                    return Err(Fault::at(self.text.span_at(at), message));
                } else {
                    self.is_doubtful |= from != to;
                }
            }
            if let Some(span) = self.unchecked.filter(|_| errors.is_empty()) {
                let message = "this stops rustc from checking that values are dropped at the same \
                               time in the bundle's edition; give the solution and its libraries one edition";
                self.warnings.push((span, message.into()));
            }
            let code = self.text.range_of(0).start;
            match self.text.source[code..].find(ALLOWED) {
                Some(at) if !lints.is_empty() => {
                    let list = format!(", {}", lints.iter().format(", "));
                    self.text.apply(vec![vec![Edit::insert(code + at + ALLOWED.len(), list)]]);
                }
                _ => break,
            }
        }
        Ok(())
    }
}

/// The lint that `error` comes from. One that has an error number is named only in a note, and
/// only the first time.
fn lint_name<'a>(error: &'a Diagnostic, all: &'a [Diagnostic]) -> Option<&'a str> {
    let code = rustc::code(error);
    if code.starts_with(char::is_lowercase) {
        return Some(code);
    }
    let mut notes = all.iter().filter(|it| rustc::code(it) == code).flat_map(|it| &it.children);
    notes.find_map(|note| Some(note.message.strip_prefix("`#[deny(")?.split_once(')')?.0))
}

/// The first change that rustc offers, if all of it lies in the draft.
fn suggestion(finding: &Diagnostic) -> Option<Vec<Edit>> {
    finding.children.iter().filter(|help| !help.spans.is_empty()).find_map(|help| {
        let edits = help.spans.iter();
        edits
            .map(|it| Some(Edit::replace(rustc::range(it)?, it.suggested_replacement.as_ref()?)))
            .collect()
    })
}
