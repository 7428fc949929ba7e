//! Whether a macro call can be replaced with its expansion without changing the meaning.

use std::collections::HashSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::visit::Visit;

use crate::macros::{self, variables::Variables};
use crate::model::Edition;
use crate::names::{Expansion, Kind, Names, NodeId, Outcome};
use crate::tokens::{
    Tokens, find, is_any, mentions, name, trees, walk, without_invisible_groups, words,
};

/// The macros whose result depends on the position of the outermost call.
const POSITIONAL: [&str; 6] = ["column", "file", "include", "include_bytes", "include_str", "line"];

/// The words whose meaning in a template depends on the edition of the macro's own crate.
const BOUND_TO_EDITION: [&str; 8] =
    ["assert", "debug_assert", "extern", "gen", "into_iter", "macro_rules", "panic", "unreachable"];

/// Whether the `live` items of a call's expansion mean the same when they are written out in its
/// place.
pub(super) fn keeps_meaning(
    names: &Names,
    call: NodeId,
    expansion: &Expansion,
    live: &[NodeId],
) -> bool {
    let Some((outcome, definition, template)) = only_outcome(names, expansion) else {
        return false;
    };
    let is_positional = |tokens: &[TokenTree], at| {
        tokens.ident(at).is_some_and(|it| is_any(it, &POSITIONAL)) && tokens.is_op(at + 1, "!")
    };
    let editions = [definition, call].map(|node| names.edition(names[node].scope));
    let changes_edition = editions[0] != editions[1]
        && (mentions(template.clone(), &BOUND_TO_EDITION)
            || editions.contains(&Edition::E2015) && mentions(template.clone(), &["fn", "use"]));
    !changes_edition
        && find(template.clone(), is_positional).is_none()
        && live
            .iter()
            .all(|&node| find(names[node].tokens.clone(), needs_invisible_group).is_none())
        && !mixes_variables(names, call, outcome)
}

/// Whether a call does the same once the fragments among its arguments are plain tokens.
pub(super) fn takes_plain_arguments(names: &Names, expansion: &Expansion) -> bool {
    let text = |tokens| without_invisible_groups(tokens).to_string().replace(' ', "");
    let is_same =
        |outcome: &Outcome| match outcome.rule.map(|(definition, _)| &names[definition].kind) {
            Some(Kind::Macro { expander, .. }) => {
                expander.expand(without_invisible_groups(expansion.arguments.clone())).map(text)
                    == Some(text(outcome.tokens.clone()))
            }
            _ => true,
        };
    find(expansion.arguments.clone(), is_fragment).is_none()
        || expansion.outcomes.iter().all(is_same)
}

fn only_outcome<'a>(
    names: &'a Names,
    expansion: &'a Expansion,
) -> Option<(&'a Outcome, NodeId, &'a TokenStream)> {
    let [outcome] = &expansion.outcomes[..] else { return None };
    let (definition, rule) = outcome.rule?;
    let Kind::Macro { expander, .. } = &names[definition].kind else { return None };
    Some((outcome, definition, expander.templates().nth(rule)?))
}

fn is_fragment(tokens: &[TokenTree], at: usize) -> bool {
    tokens.delimited(at, Delimiter::None).is_some()
}

/// Whether a fragment here would be read differently as plain tokens.
fn needs_invisible_group(tokens: &[TokenTree], at: usize) -> bool {
    if let Some(fragment) = tokens.delimited(at, Delimiter::None) {
        let inner = trees(fragment.stream());
        let has = |operator| (0..inner.len()).any(|at| inner.is_op(at, operator));
        let is_operand = ["&", "@"].iter().any(|it| tokens.is_op(at.wrapping_sub(1), it))
            || tokens.is_word(at.wrapping_sub(1), "mut");
        return is_operand && (has("+") || has("|")) || has("<") && tokens.is_op(at + 1, "::");
    }
    let (Some(callee), Some(arguments)) = (tokens.ident(at), tokens.arguments(at + 1)) else {
        return false;
    };
    let has_brackets = |tokens: &[TokenTree], at| {
        tokens
            .delimited(at, Delimiter::None)
            .is_some_and(|it| trees(it.stream()).group(0).is_some())
    };
    let test = if callee == "stringify" { has_brackets } else { is_fragment };
    !macros::is_standard(callee) && find(arguments.stream(), test).is_some()
}

/// Whether a variable's name comes both from a template and from its arguments, here or in a call
/// around this one. rustc keeps the two apart.
fn mixes_variables(names: &Names, call: NodeId, outcome: &Outcome) -> bool {
    let mut variables = Variables::default();
    variables.visit_file(&outcome.file);
    let variables: HashSet<_> = variables.0.iter().map(name).collect();
    std::iter::successors(Some(call), |&node| names[node].parent).any(|node| {
        let Kind::Call(expansion) = &names[node].kind else { return false };
        let Some((.., template)) = only_outcome(names, expansion) else { return false };
        let mut own = HashSet::new();
        walk(template.clone(), &mut |tokens, at| {
            let is_other = ["$", "."].iter().any(|it| tokens.is_op(at.wrapping_sub(1), it))
                && !tokens.is_op(at.wrapping_sub(2), "..");
            own.extend(tokens.ident(at).map(name).filter(|it| !is_other && variables.contains(it)));
        });
        !own.is_empty() && !own.is_disjoint(&words(expansion.arguments.clone()))
    })
}
