//! From edition 2024 on, the temporaries of a block's last expression are dropped before the
//! block's variables. Before, they outlived them.

use proc_macro2::{Delimiter, TokenTree};

use super::diagnostics::{Effect, Finding, StandardDestructors};
use super::draft::{Draft, bytes};
use crate::model::Edition::E2021;
use crate::model::{Result, SpannedError};
use crate::print::Edit;
use crate::tokens::{Tokens, is_any, mentions, stream, walk};

pub(super) const LINT: &str = "tail_expr_drop_order";

/// A variable with a destructor, for a block in which the lint would otherwise be silent.
pub(super) const PROBE: &str = " let __probe = ::std::io::stdin().lock(); ";

const BINDING: &str = "let __tail = { ";

/// Makes a statement of the last expression that holds the temporary at `offset`.
pub(super) fn downgrade(draft: &Draft, offset: usize) -> Result<Vec<Edit>> {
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

/// Edition 2024 cannot express the old order, so this refuses wherever the order may show.
pub(super) fn upgrade(draft: &Draft, finding: &Finding, offset: usize) -> Result<()> {
    if is_loop_condition(draft, offset) {
        return Ok(());
    }
    let samples = draft.rustc.lint(&StandardDestructors::sample_code(), E2021, &[LINT])?;
    let of_draft = |offset| match draft.unit_at(offset).is_users_own() {
        true => Effect::ChangesMeaning,
        false => Effect::Unknown,
    };
    match finding.drop_effect(&StandardDestructors::learn(&samples), of_draft) {
        Effect::Unknown if can_show_a_drop(draft) => Err(doubt(draft, offset)),
        Effect::Unknown | Effect::Harmless => Ok(()),
        Effect::ChangesMeaning => Err(refusal(draft, offset)),
    }
}

/// The refusal for a temporary whose destructor is not known.
fn doubt(draft: &Draft, offset: usize) -> SpannedError {
    let unit = draft.unit_at(offset);
    let message = if unit.is_users_own() {
        "edition 2024 drops this value before the block's variables, which may change the output; \
         bind the block's result with `let` first"
            .into()
    } else {
        format!(
            "edition 2024 drops some values in `{}` sooner than its own edition does, which may \
             change the output; do without that crate, or without `Drop` impls and a second \
             `BufWriter`",
            unit.package
        )
    };
    SpannedError::at(draft.text.span_at(offset), message)
}

/// Whether the program can have two values whose order of drops changes its output.
///
/// std's destructors print nothing, apart from those of its buffered writers, and one such writer
/// has nothing to change places with.
fn can_show_a_drop(draft: &Draft) -> bool {
    const PRINTING: [&str; 6] = ["flush", "print", "println", "write", "write_all", "writeln"];
    let (mut writers, mut has_boxed_writer, mut has_impl) = (0, false, false);
    walk(draft.tokens(), &mut |tokens, at| {
        let is_writer = tokens.ident(at).is_some_and(|it| is_any(it, &["BufWriter", "LineWriter"]));
        writers +=
            usize::from(is_writer && (tokens.is_op(at + 1, "::") || tokens.is_word(at + 1, "as")));
        let rest = || stream(&tokens[at..tokens.len().min(at + 8)]);
        has_boxed_writer |= tokens.is_word(at, "dyn") && mentions(rest(), &["Write"]);
        if tokens.is_word(at, "Drop") && tokens.is_word(at + 1, "for") {
            let body = (at..tokens.len()).find_map(|at| tokens.delimited(at, Delimiter::Brace));
            has_impl |= draft.unit_at(bytes(&tokens[at]).start).is_users_own()
                || body.is_none_or(|body| mentions(body.stream(), &PRINTING));
        }
    });
    has_impl || writers > 1 || writers > 0 && has_boxed_writer
}

fn refusal(draft: &Draft, offset: usize) -> SpannedError {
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
