//! Removes from a macro the rules and items that none of its calls needs.
//!
//! Expanded tokens keep the spans of the template's, so a span tells which item of the template an
//! expanded item comes from.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::{Delimiter, LineColumn, TokenStream, TokenTree};
use quote::quote;

use super::matcher::Repetition;
use crate::tokens::{Tokens, is_any, regroup, trees};

/// The file and position of an item's first token after its attributes and visibility.
pub(crate) type Start = (String, LineColumn);

/// Where an item is written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SourceRange {
    pub(crate) start: Start,
    /// The end of its last token.
    end: LineColumn,
}

impl SourceRange {
    pub(crate) fn of(item: &[TokenTree]) -> Option<Self> {
        let first = item.get(keyword_at(item, 0))?.span();
        Some(Self { start: (first.file(), first.start()), end: item.last()?.span().end() })
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.start.0 == other.start.0 && (self.start.1..self.end).contains(&other.start.1)
    }
}

/// Which rules of one macro to keep, and which items to remove from them.
#[derive(Default)]
pub(crate) struct Trim {
    pub(crate) used_rules: BTreeSet<usize>,
    pub(crate) dead_items: HashSet<SourceRange>,
}

impl Trim {
    pub(crate) fn apply(&self, rules: TokenStream) -> TokenStream {
        let tokens = trees(rules);
        let starts = (0..tokens.len()).filter(|at| tokens.is_op(at + 1, "=>")).enumerate();
        let mut kept = TokenStream::new();
        for (_, at) in starts.filter(|(rule, _)| self.used_rules.contains(rule)) {
            let Some(template) = tokens.group(at + 3) else { continue };
            kept.extend(tokens[at..at + 3].iter().cloned());
            kept.extend([regroup(template, self.items(template.stream()))]);
            kept.extend(tokens.get(at + 4).cloned());
        }
        // A macro that is only imported still needs a rule.
        if kept.is_empty() { quote!(() => {}) } else { kept }
    }

    fn items(&self, template: TokenStream) -> TokenStream {
        let tokens = trees(template);
        let mut kept = TokenStream::new();
        for Piece { range, is_item, inner } in pieces(&tokens) {
            let source_range = SourceRange::of(&tokens[range.clone()]).filter(|_| is_item);
            if source_range.is_some_and(|source_range| self.dead_items.contains(&source_range)) {
                continue;
            }
            let mut piece = tokens[range.clone()].to_vec();
            if let Some((at, group)) = inner.and_then(|at| Some((at, tokens.group(at)?))) {
                let contents = self.items(group.stream());
                if contents.is_empty() && !is_item {
                    continue;
                }
                piece[at - range.start] = regroup(group, contents);
            }
            kept.extend(piece);
        }
        kept
    }
}

/// The items, at any depth, that can be taken out of `template`.
pub(crate) fn template_items(template: TokenStream) -> Vec<SourceRange> {
    let tokens = trees(template);
    let mut found = Vec::new();
    for Piece { range, is_item, inner } in pieces(&tokens) {
        found.extend(SourceRange::of(&tokens[range]).filter(|_| is_item));
        let inner = inner.and_then(|at| tokens.group(at));
        found.extend(inner.into_iter().flat_map(|group| template_items(group.stream())));
    }
    found
}

/// An item, a repetition of items, or tokens that could be anything.
struct Piece {
    range: Range<usize>,
    is_item: bool,
    /// The index of the brackets that hold further items.
    inner: Option<usize>,
}

fn pieces(tokens: &[TokenTree]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    loop {
        let start = pieces.last().map_or(0, |piece| piece.range.end);
        if start >= tokens.len() {
            return pieces;
        }
        if let Some(repetition) = Repetition::at(tokens, start)
            && ends_item(&trees(repetition.body.stream()))
        {
            pieces.push(Piece {
                range: start..repetition.end,
                is_item: false,
                inner: Some(start + 1),
            });
            continue;
        }
        let keyword = keyword_at(tokens, start);
        let ends_at_braces = !tokens.is_word(keyword, "use");
        let is_end = |&at: &usize| {
            let is_operand = [";", ",", ">", "."].iter().any(|next| tokens.is_op(at + 1, next));
            tokens.is_op(at, ";")
                || ends_at_braces && tokens.delimited(at, Delimiter::Brace).is_some() && !is_operand
        };
        let last = (keyword..tokens.len()).find(is_end).unwrap_or(tokens.len() - 1);
        let is_item = tokens.ident(keyword).is_some();
        let kind = tokens.ident(keyword + usize::from(tokens.is_word(keyword, "unsafe")));
        let has_items = kind.is_some_and(|kind| is_any(kind, &["impl", "trait", "mod"]));
        pieces.push(Piece { range: start..last + 1, is_item, inner: has_items.then_some(last) });
    }
}

/// Whether the last of the tokens can end an item, or a repetition of items.
fn ends_item(tokens: &[TokenTree]) -> bool {
    let last = tokens.len().wrapping_sub(1);
    let repetition = last.checked_sub(2).and_then(|at| Repetition::at(tokens, at));
    tokens.is_op(last, ";")
        || tokens.delimited(last, Delimiter::Brace).is_some()
        || repetition.is_some_and(|it| ends_item(&trees(it.body.stream())))
}

/// Skips attributes, a visibility, and the `$` of `$crate`.
fn keyword_at(tokens: &[TokenTree], mut at: usize) -> usize {
    loop {
        at = match Repetition::at(tokens, at) {
            Some(repetition) if trees(repetition.body.stream()).is_op(0, "#") => repetition.end,
            _ if tokens.is_op(at, "#") && tokens.group(at + 1).is_some() => at + 2,
            _ if tokens.is_op(at, "$") && tokens.is_word(at + 1, "crate") => at + 1,
            _ if tokens.is_word(at, "pub") => {
                at + 1 + usize::from(tokens.delimited(at + 1, Delimiter::Parenthesis).is_some())
            }
            _ => return at,
        };
    }
}
