//! Before edition 2024, the last temporaries of a block that is an operand, as in `{ a() } + b()`,
//! live to the end of the statement.
//!
//! rustc's lint fires only if they outlive a variable with a destructor, so each block is given
//! one.

use std::mem;

use proc_macro2::{Delimiter, Group, TokenTree};

use super::draft::{Draft, bytes};
use super::tail_expressions;
use crate::macros::Definition;
use crate::model::Edition::E2024;
use crate::model::Result;
use crate::print::Edit;
use crate::tokens::{Tokens, is_any, is_keyword, trees};

const ITEM_KEYWORDS: [&str; 6] = ["fn", "impl", "trait", "struct", "enum", "union"];

/// Offsets in a block that ends in an expression.
struct Block {
    inside: usize,
    last_token: usize,
}

/// The kind of brackets around the current tokens.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Braces,
    /// Parentheses or square brackets.
    List,
    Rules,
    Template,
}

pub(super) fn keep_drops(draft: &mut Draft) -> Result<()> {
    let mut blocks = Vec::new();
    collect(&trees(draft.tokens()), Within::Braces, &mut blocks);
    blocks.retain(|it| draft.migration_at(it.inside).crosses(E2024));
    if blocks.is_empty() {
        return Ok(());
    }
    let mut probed = draft.text.clone();
    probed.apply(vec![
        blocks.iter().map(|it| Edit::insert(it.inside, tail_expressions::PROBE)).collect(),
    ]);
    let findings = draft.lint(&probed, E2024, &[tail_expressions::LINT])?;

    let mut changes = Vec::new();
    for (earlier, block) in blocks.iter().enumerate() {
        let start = block.inside + earlier * tail_expressions::PROBE.len();
        let probe = start..start + tail_expressions::PROBE.len();
        for finding in findings.iter().filter(|it| !it.is_error() && it.points_into(&probe)) {
            if draft.migration_at(block.inside).leaves(E2024) {
                changes.push(tail_expressions::downgrade(draft, block.last_token)?);
            } else if let Some(start) = finding.start() {
                // The finding's offsets are those of the probed text.
                mem::swap(&mut draft.text, &mut probed);
                let verdict = tail_expressions::upgrade(draft, finding, start);
                mem::swap(&mut draft.text, &mut probed);
                verdict?;
            }
        }
    }
    draft.text.apply(changes);
    Ok(())
}

/// Finds the blocks that are operands, in the order of the text.
fn collect(tokens: &[TokenTree], within: Within, blocks: &mut Vec<Block>) {
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let inner = match within {
            Within::Rules if tokens.is_op(at + 1, "=>") => continue,
            Within::Rules => Within::Template,
            _ if Definition::at(tokens, at.wrapping_sub(3)).is_some() => Within::Rules,
            _ if group.delimiter() == Delimiter::Brace => Within::Braces,
            _ => Within::List,
        };
        if inner == Within::Braces && is_operand(tokens, at, within) {
            blocks.extend(Block::of(group));
        }
        collect(&trees(group.stream()), inner, blocks);
    }
}

impl Block {
    fn of(group: &Group) -> Option<Self> {
        let tokens = trees(group.stream());
        let mut tail = (0..tokens.len()).rev().take_while(|&at| !tokens.is_op(at, ";"));
        // Without brackets there is no call, and so no temporary.
        let can_make_temporary = tail.any(|at| tokens.group(at).is_some() || tokens.is_op(at, "$"));
        (can_make_temporary && tail_expressions::is_block(&tokens)).then_some(Self {
            inside: group.span().byte_range().start + 1,
            last_token: bytes(tokens.last()?).start,
        })
    }
}

/// Whether more of a statement can run after the braces at `at`. The body of a function, closure,
/// branch, arm or loop ends its temporaries in every edition.
fn is_operand(tokens: &[TokenTree], at: usize, within: Within) -> bool {
    let is_labelled = tokens.is_op(at.wrapping_sub(3), "'") && tokens.is_op(at - 1, ":");
    let is_unsafe = tokens.is_word(at.wrapping_sub(1), "unsafe");
    let start = at - if is_labelled { 3 } else { usize::from(is_unsafe) };
    let follows = |operator: &str| tokens.is_op(start.wrapping_sub(operator.len()), operator);
    let is_edge = |at| tokens.is_op(at, ";") || tokens.delimited(at, Delimiter::Brace).is_some();
    let opens_item = |at| {
        tokens.is_op(at, "->") || tokens.ident(at).is_some_and(|it| is_any(it, &ITEM_KEYWORDS))
    };
    let is_item = || (0..start).rev().take_while(|&at| !is_edge(at)).any(opens_item);
    let is_continued = tokens.is_word(at + 1, "as")
        || matches!(tokens.get(at + 1), Some(TokenTree::Punct(it)) if !",;#$'".contains(it.as_char()));
    match tokens[..start].last() {
        None => within != Within::Braces || is_continued,
        Some(_) if is_edge(start - 1) => is_continued,
        Some(TokenTree::Ident(word)) if is_any(word, &["match", "in"]) => true,
        Some(TokenTree::Ident(word)) => {
            is_any(word, &["if", "while", "return", "break", "mut"]) && is_continued
        }
        Some(TokenTree::Punct(punct)) => match punct.as_char() {
            '=' => !tokens.is_op(at + 1, ";"),
            '>' if follows("=>") => is_continued,
            '|' if follows("||") || closes_parameters(tokens, start - 1) => is_continued,
            '!' if tokens.ident(start.wrapping_sub(2)).is_some_and(|it| !is_keyword(it)) => false,
            _ => !["::", "..", "?"].into_iter().any(follows) && !is_item(),
        },
        Some(_) => false,
    }
}

/// Whether the `|` at `at` ends a closure's parameters, which holds if the `|` before it follows no
/// operand.
fn closes_parameters(tokens: &[TokenTree], at: usize) -> bool {
    let mut statement = (0..at).rev().take_while(|&at| !tokens.is_op(at, ";"));
    statement.find(|&at| tokens.is_op(at, "|")).is_some_and(|first| match tokens[..first].last() {
        Some(TokenTree::Ident(word)) => is_keyword(word),
        None | Some(TokenTree::Punct(_)) => true,
        Some(_) => false,
    })
}
