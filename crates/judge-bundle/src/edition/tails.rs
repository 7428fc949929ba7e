//! From edition 2024 on, the temporaries of a block's last expression are dropped before the
//! block's variables. Before, they outlived them.

use cargo_metadata::diagnostic::Diagnostic;
use proc_macro2::{Delimiter, TokenTree};

use super::draft::{Draft, bytes};
use super::rustc;
use crate::model::{Fault, Result};
use crate::print::Edit;
use crate::tokens::{Tokens, find};

pub(super) const LINT: &str = "tail_expr_drop_order";

/// A variable with a destructor, for a block in which the lint would otherwise be silent.
pub(super) const PROBE: &str = " let __probe = ::std::io::stdin().lock(); ";

const BINDING: &str = "let __tail = { ";

/// Makes a statement of the last expression that holds the temporary at `offset`.
pub(super) fn lower(draft: &Draft, offset: usize) -> Result<Vec<Edit>> {
    let levels = draft.around(offset).into_iter();
    let mut blocks =
        levels.filter(|(delimiter, _, tokens)| *delimiter == Delimiter::Brace && is_block(tokens));
    let Some((_, braces, tokens)) = blocks.next().filter(|_| !is_loop_condition(draft, offset))
    else {
        return Ok(Vec::new());
    };
    let start = (0..tokens.len()).rfind(|&at| tokens.is_op(at, ";")).map_or(0, |at| at + 1);
    let is_done = draft.text.source[..=braces.start].ends_with(BINDING.trim_end());
    match (tokens.get(start).map(bytes), tokens.last().map(bytes)) {
        (Some(first), Some(last)) if first.start <= offset && !is_done => {
            Ok(vec![Edit::insert(first.start, BINDING), Edit::insert(last.end, " }; __tail")])
        }
        _ => Err(refusal(draft, offset)),
    }
}

/// Edition 2024 cannot say the old order, so this refuses where the order shows.
///
/// It does not show if the temporary only frees memory or a lock: sooner is as good. That leaves
/// the workspace's own destructors, and the standard library's buffered output.
pub(super) fn raise(draft: &mut Draft, finding: &Diagnostic, offset: usize) -> Result<()> {
    if is_loop_condition(draft, offset) {
        return Ok(());
    }
    let label = finding.spans.iter().find(|span| span.is_primary).and_then(|it| it.label.as_ref());
    let temporary =
        format!("`{}` invokes", label.and_then(|it| it.split('`').nth(1)).unwrap_or_default());
    let notes = finding.children.iter().filter(|note| note.message.starts_with(&temporary));
    let destructors: Vec<_> = notes.flat_map(|note| &note.spans).collect();
    let is_own = |offset| draft.unit_at(offset).credit.is_none();
    if destructors.iter().any(|span| match rustc::range(span) {
        Some(range) => is_own(range.start),
        None => span.file_name.replace('\\', "/").contains("std/src/io/buffered"),
    }) {
        return Err(refusal(draft, offset));
    }
    // rustc names no destructor for a type parameter or a trait object.
    let is_own_drop = |tokens: &[TokenTree], at| {
        tokens.is_word(at, "Drop")
            && tokens.is_word(at + 1, "for")
            && is_own(bytes(&tokens[at]).start)
    };
    if destructors.is_empty() && is_own(offset) && find(draft.tokens(), is_own_drop).is_some() {
        let message = "edition 2024 drops this value before the block's variables; if its `Drop` \
                       does more than free memory, bind the block's result with `let` first";
        let span = draft.text.span_at(offset);
        if !draft
            .warnings
            .iter()
            .any(|(it, _)| it.join(span).is_some() && it.start() == span.start())
        {
            draft.warnings.push((span, message.into()));
        }
    }
    Ok(())
}

fn refusal(draft: &Draft, offset: usize) -> Fault {
    draft.refusal(
        offset,
        "a value here is dropped at another time",
        "bind the block's result with `let` first",
    )
}

/// Tells a block from the arms of a `match` and the fields of a struct.
pub(super) fn is_block(tokens: &[TokenTree]) -> bool {
    let has = |operator| (0..tokens.len()).any(|at| tokens.is_op(at, operator));
    let is_field = tokens.is_op(1, ",") || tokens.is_op(1, ":") && !tokens.is_op(1, "::");
    has(";") || !(has("=>") || is_field)
}

/// The lint flags the condition of a `while let`, which every edition drops after each round.
fn is_loop_condition(draft: &Draft, offset: usize) -> bool {
    for (delimiter, _, tokens) in draft.around(offset) {
        let before = tokens.partition_point(|token| bytes(token).end <= offset);
        let is_edge = |&at: &usize| {
            tokens.is_op(at, ";")
                || tokens.is_word(at, "while")
                || tokens.delimited(at, Delimiter::Brace).is_some() && !tokens.is_op(at + 1, "=")
        };
        if delimiter == Delimiter::Brace {
            return (0..before).rfind(is_edge).is_some_and(|at| tokens.is_word(at, "while"));
        }
    }
    false
}
