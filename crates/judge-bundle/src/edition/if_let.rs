//! From edition 2024 on, the temporaries of an `if let` are dropped before its `else`.
//!
//! rustc's lint for this misses a temporary that a method call dereferences, such as a lock's
//! guard. The lint for a block's last expression finds it, so each `if let` is wrapped in a block
//! for that.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenTree};

use super::draft::{Draft, bytes};
use super::tail_expressions;
use crate::model::Edition::E2024;
use crate::model::Result;
use crate::print::Edit;
use crate::tokens::{Tokens, walk};

/// An `if let` with an `else`, as byte ranges.
struct IfLet {
    whole: Range<usize>,
    pattern: Range<usize>,
    value: Range<usize>,
    body: Range<usize>,
    else_keyword: Range<usize>,
    follows_else: bool,
}

/// Rewrites each `if let` whose temporaries have a destructor, so that no edition moves the drop.
pub(super) fn keep_scopes(draft: &mut Draft) -> Result<()> {
    let mut found = Vec::new();
    walk(draft.tokens(), &mut |tokens, at| found.extend(IfLet::at(tokens, at)));
    found.retain(|it| draft.migration_at(it.whole.start).crosses(E2024));
    if found.is_empty() {
        return Ok(());
    }
    let opening = format!("{{{}", tail_expressions::PROBE);
    let wrap =
        |it: &IfLet| vec![Edit::insert(it.whole.start, &opening), Edit::insert(it.whole.end, "}")];
    let probes: Vec<_> = found.iter().map(wrap).collect();
    let in_probed = |offset| {
        let before = probes.iter().flatten().filter(|edit| edit.range.start <= offset);
        offset + before.map(|edit| edit.text.len()).sum::<usize>()
    };
    let mut probed = draft.text.clone();
    probed.apply(probes.clone());
    let findings = draft.lint(&probed, E2024, &[tail_expressions::LINT])?;
    let temporaries: Vec<_> =
        findings.iter().filter(|it| !it.is_error()).filter_map(|it| it.place()).collect();
    found.retain(|it| {
        let value = in_probed(it.value.start)..in_probed(it.value.end);
        temporaries.iter().any(|temporary| value.contains(&temporary.start))
    });
    // Where two end together, the inner one closes first.
    let changes =
        found.iter().rev().map(|it| match draft.migration_at(it.whole.start).enters(E2024) {
            true => it.as_match(&draft.text.source),
            false => it.as_statement(),
        });
    draft.text.apply(changes.collect());
    Ok(())
}

impl IfLet {
    fn at(tokens: &[TokenTree], at: usize) -> Option<Self> {
        (tokens.is_word(at, "if") && tokens.is_word(at + 1, "let")).then_some(())?;
        let (equals, body) = (equals_after(tokens, at)?, body_of(tokens, at)?);
        // Without brackets there is no call, and so no temporary.
        let can_make_temporary =
            (equals..body).any(|at| tokens.group(at).is_some() || tokens.is_op(at, "$"));
        (can_make_temporary && tokens.is_word(body + 1, "else")).then_some(())?;
        let between =
            |first: usize, last: usize| bytes(&tokens[first]).start..bytes(&tokens[last]).end;
        Some(Self {
            whole: between(at, end_of(tokens, at)?),
            pattern: between(at + 2, equals - 1),
            value: between(equals + 1, body - 1),
            body: between(body, body),
            else_keyword: between(body + 1, body + 1),
            follows_else: tokens.is_word(at.wrapping_sub(1), "else"),
        })
    }

    /// A `match` holds its temporaries to the end.
    fn as_match(&self, source: &str) -> Vec<Edit> {
        let (open, close) = if self.follows_else { ("{ match ", " } }") } else { ("match ", " }") };
        vec![
            Edit::replace(self.whole.start..self.value.start, open),
            Edit::insert(self.body.start, format!("{{ {} => ", &source[self.pattern.clone()])),
            Edit::replace(self.else_keyword.clone(), "_ =>"),
            Edit::insert(self.whole.end, close),
        ]
    }

    /// A statement drops its temporaries, and then the `else` runs.
    fn as_statement(&self) -> Vec<Edit> {
        vec![
            Edit::insert(self.whole.start, "if let Some(__then) = { let __then = "),
            Edit::insert(self.body.start, "{ Some("),
            Edit::insert(self.body.end, ") } else { None }; __then } { __then }"),
        ]
    }
}

/// The `=` of the `if let` at `at`.
fn equals_after(tokens: &[TokenTree], at: usize) -> Option<usize> {
    (at + 3..tokens.len()).find(|&at| tokens.is_op(at, "=") && !tokens.is_op(at - 2, "..="))
}

/// The first block of the `if` at `at`.
fn body_of(tokens: &[TokenTree], at: usize) -> Option<usize> {
    let start = if tokens.is_word(at + 1, "let") { equals_after(tokens, at)? } else { at };
    // How many of the following blocks belong to the condition itself, as in `match x {..}`.
    let mut open = 0;
    for at in (start + 1..tokens.len()).take_while(|&at| !tokens.is_op(at, ";")) {
        if ["match", "unsafe", "if", "else", "loop"].iter().any(|it| tokens.is_word(at, it)) {
            open += usize::from(!(tokens.is_word(at, "else") && tokens.is_word(at + 1, "if")));
        } else if tokens.delimited(at, Delimiter::Brace).is_some()
            && at > start + 1
            && !tokens.is_op(at - 1, "!")
        {
            if open == 0 {
                return Some(at);
            }
            open -= 1;
        }
    }
    None
}

/// The last block of the `if` at `at`.
fn end_of(tokens: &[TokenTree], at: usize) -> Option<usize> {
    let body = body_of(tokens, at)?;
    match tokens.is_word(body + 1, "else") {
        true if tokens.is_word(body + 2, "if") => end_of(tokens, body + 2),
        true => tokens.delimited(body + 2, Delimiter::Brace).map(|_| body + 2),
        false => Some(body),
    }
}
