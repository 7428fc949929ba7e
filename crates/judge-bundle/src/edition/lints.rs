//! Applies rustc's migration lints, and then has rustc check the result.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::diagnostics::Finding;
use super::draft::Draft;
use super::migration::Migration;
use super::{closures, if_let, operands, tail_expressions};
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{Result, SpannedError};
use crate::print::Edit;

/// The lints for the differences that other modules of this stage do not handle already. The one on
/// drops comes first.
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
            tail_expressions::LINT,
            "dependency_on_unit_never_type_fallback",
            "deprecated_safe_2024",
            "never_type_fallback_flowing_into_unsafe",
            "rust_2024_guarded_string_incompatible_syntax",
            "rust_2024_incompatible_pat",
            "rust_2024_prelude_collisions",
        ],
    ),
];

/// Fixing one finding can reveal another, and overlapping changes take a round each.
const MAX_ROUNDS: usize = 8;

/// The attribute that opens the solution's code.
const ALLOWED: &str = "#![allow(warnings";

impl Draft<'_> {
    pub(super) fn migrate(&mut self) -> Result<()> {
        let original = self.text.source.clone();
        let (parts, to) = (self.parts, self.to);
        for (boundary, lints) in LINTS {
            if parts.iter().any(|part| Migration { from: part.edition, to }.crosses(boundary)) {
                if boundary == E2024 {
                    if_let::keep_scopes(self)?;
                    operands::keep_drops(self)?;
                }
                self.apply_lints(boundary, lints)?;
            }
        }
        let crates = &self.rustc.program.crates;
        if parts.iter().any(|it| it.edition != to || crates[it.krate].unit.has_relaxed_lints) {
            self.check(&original)?;
        }
        Ok(())
    }

    fn apply_lints(&mut self, boundary: Edition, lints: &[&str]) -> Result<()> {
        for round in 1.. {
            let findings = self.lint(&self.text.clone(), boundary, lints)?;
            let findings = findings.iter().filter_map(|it| Some((it, it.start()?)));
            let (errors, flagged): (Vec<_>, Vec<_>) = findings.partition(|(it, _)| it.is_error());
            let mut changes = Vec::new();
            for (finding, at) in flagged {
                let change = self.change_for(finding, at, boundary)?;
                if !change.is_empty() && round == MAX_ROUNDS {
                    return Err(self.cannot_rewrite(finding, at));
                }
                changes.push(change);
            }
            if changes.iter().all(Vec::is_empty) {
                // The lints skip a function that has an error.
                if let Some(&(error, at)) = errors.first() {
                    self.note_unchecked(self.text.span_at(at), error.message());
                }
                break;
            }
            self.text.apply(changes);
        }
        Ok(())
    }

    /// The edits that keep the meaning of the code at `at`, which a lint has flagged.
    fn change_for(&mut self, finding: &Finding, at: usize, boundary: Edition) -> Result<Vec<Edit>> {
        match (finding.code(), self.migration_at(at).enters(boundary)) {
            (tail_expressions::LINT, true) => {
                tail_expressions::upgrade(self, finding, at).map(|()| Vec::new())
            }
            (_, true) => finding.suggestion().ok_or_else(|| self.cannot_rewrite(finding, at)),
            (tail_expressions::LINT, false) => tail_expressions::downgrade(self, at),
            (closures::LINT, false) => closures::downgrade(self, finding, at),
            // The others flag what the newer edition rejects or reads differently. Code that was
            // written for that edition gets its prelude from a shim, and is checked afterwards.
            (_, false) => Ok(Vec::new()),
        }
    }

    fn cannot_rewrite(&self, finding: &Finding, at: usize) -> SpannedError {
        let advice = format!("write it another way ({})", finding.message());
        self.refusal(at, "this means something else", &advice)
    }

    /// Allows the lints that would fail code which Cargo builds, and refuses code that compiles
    /// only in its own edition. Any other error is for the caller's check to report.
    fn check(&mut self, original: &str) -> Result<()> {
        for _ in 0..MAX_ROUNDS {
            let errors = self.rustc.errors(&self.text.source, self.to)?;
            let mut lints = BTreeSet::new();
            for error in &errors {
                let Some(at) = error.start() else { continue };
                let Migration { from, to } = self.migration_at(at);
                if let Some(lint) = error.lint(&errors) {
                    let is_excused = from != to || self.unit_at(at).has_relaxed_lints;
                    lints.extend(is_excused.then_some(lint));
                } else if from != to
                    && !self
                        .rustc
                        .lint(original, from, &[])?
                        .iter()
                        .any(|it| it.message() == error.message())
                {
                    let message = format!(
                        "this compiles in edition {from}, but not in {to} ({}); write it another way",
                        error.message()
                    );
                    return Err(SpannedError::at(self.text.span_at(at), message));
                } else {
                    self.fails_to_compile |= from != to;
                }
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
