//! Two things that later editions reject need types to rewrite: a trait object without `dyn`
//! (2021), and `&` or `ref` in a pattern that already matches through a reference (2024).
//! rustc knows the rewrite that means the same, so its suggestions for these are applied.

use std::collections::HashSet;

use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use itertools::Itertools;
use proc_macro2::TokenTree;
use syn::visit::{self, Visit};
use syn::{Pat, Type};

use super::rustc;
use super::step::Move;
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{Part, Result};
use crate::tokens::{Tokens, find, name, walk};

/// The standard traits that are often objects, and whose names few types have.
const OBJECT_TRAITS: [&str; 10] =
    ["Any", "BufRead", "Debug", "Display", "Fn", "FnMut", "FnOnce", "Iterator", "Read", "Write"];

/// One error can hide the next.
const MAX_ROUNDS: usize = 4;

pub(super) fn repair(mut source: String, parts: &[Part], to: Edition) -> Result<String> {
    if !could_need_repair(parts, to) {
        return Ok(source);
    }
    for _ in 0..MAX_ROUNDS {
        let diagnostics = rustc::diagnose(&source, to)?;
        let edits = diagnostics.iter().flat_map(suggestion);
        let edits = edits
            .sorted_by_key(|span| (span.byte_start, span.byte_end))
            .dedup_by(|a, b| (a.byte_start, a.byte_end) == (b.byte_start, b.byte_end));
        let edits = edits.collect_vec();
        if edits.is_empty() {
            break;
        }
        let mut untouched = source.len();
        for edit in edits.into_iter().rev() {
            let range = edit.byte_start as usize..edit.byte_end as usize;
            if let Some(replacement) =
                edit.suggested_replacement.as_ref().filter(|_| range.end <= untouched)
            {
                untouched = range.start;
                // In minified text, a word can come right before.
                let joins = source[..range.start].ends_with(char::is_alphanumeric)
                    && replacement.starts_with(char::is_alphabetic);
                source.replace_range(
                    range,
                    &format!("{}{replacement}", if joins { " " } else { "" }),
                );
            }
        }
    }
    Ok(source)
}

/// The edits that mend one of the two errors.
fn suggestion(error: &Diagnostic) -> &[DiagnosticSpan] {
    let is_bare_trait = error.code.as_ref().is_some_and(|code| code.code == "E0782");
    let is_pattern = error.children.iter().any(|note| {
        note.message.contains("match-ergonomics")
            || note.message.contains("patterns.html#binding-modes")
    });
    let mends = |edit: &DiagnosticSpan| match &edit.suggested_replacement {
        Some(replacement) if is_bare_trait => replacement.contains("dyn "),
        Some(_) => {
            is_pattern && edit.suggestion_applicability == Some(Applicability::MachineApplicable)
        }
        None => false,
    };
    let help = error.children.iter().find(|help| help.spans.iter().any(mends));
    help.map_or(&[], |help| &help.spans)
}

/// Saves running rustc for most programs.
fn could_need_repair(parts: &[Part], to: Edition) -> bool {
    let moved =
        |part: &&Part| [E2021, E2024].iter().any(|&it| Move { from: part.edition, to }.enters(it));
    let mut traits: HashSet<_> = OBJECT_TRAITS.map(String::from).into();
    let declared = |tokens: &[TokenTree], at| {
        tokens.ident(at + 1).filter(|_| tokens.is_word(at, "trait")).map(name)
    };
    for part in parts {
        walk(part.tokens.clone(), &mut |tokens, at| traits.extend(declared(tokens, at)));
    }
    parts.iter().filter(moved).any(|part| {
        let step = Move { from: part.edition, to };
        let mut suspects = Suspects {
            step,
            traits: &traits,
            pattern_depth: 0,
            found: step.from == Edition::E2015,
        };

        syn::parse2(part.tokens.clone()).map(|file| suspects.visit_file(&file)).is_err()
            || suspects.found
    })
}

struct Suspects<'a> {
    step: Move,
    traits: &'a HashSet<String>,
    pattern_depth: usize,
    found: bool,
}

impl Visit<'_> for Suspects<'_> {
    fn visit_type(&mut self, ty: &Type) {
        self.found |= self.step.enters(E2021)
            && match ty {
                Type::TraitObject(object) => object.dyn_token.is_none(),
                Type::Path(path) => {
                    path.qself.is_none()
                        && path.path.segments.last().is_some_and(|last| {
                            let is_error = path
                                .path
                                .segments
                                .iter()
                                .rev()
                                .nth(1)
                                .is_none_or(|it| it.ident == "error")
                                && last.ident == "Error";
                            is_error || self.traits.contains(&name(&last.ident))
                        })
                }
                _ => false,
            };
        visit::visit_type(self, ty);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        let is_explicit = match pattern {
            Pat::Ident(binding) => binding.by_ref.is_some() || binding.mutability.is_some(),
            other => matches!(other, Pat::Reference(_)),
        };
        self.found |= self.step.enters(E2024) && is_explicit && self.pattern_depth > 0;
        let destructures =
            matches!(pattern, Pat::Tuple(_) | Pat::TupleStruct(_) | Pat::Struct(_) | Pat::Slice(_));
        self.pattern_depth += usize::from(destructures);
        visit::visit_pat(self, pattern);
        self.pattern_depth -= usize::from(destructures);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        // Unparsed, `(&` and `, ref` are the best signs of such a pattern.
        walk(call.tokens.clone(), &mut |tokens, at| {
            let starts_pattern = ["|", ")"].iter().any(|it| tokens.is_op(at.wrapping_sub(1), it))
                || ["for", "let"].iter().any(|it| tokens.is_word(at.wrapping_sub(1), it))
                || tokens.is_op(at + 1, "=");
            let inner = tokens.group(at).filter(|_| starts_pattern).map(|it| it.stream());
            let is_explicit = |it: &[TokenTree], at| {
                it.is_op(at, "&") || it.is_word(at, "ref") || it.is_word(at, "mut")
            };
            self.found |=
                self.step.enters(E2024) && inner.is_some_and(|it| find(it, is_explicit).is_some());
        });
    }
}
