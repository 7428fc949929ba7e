//! Finds macros and their rules among tokens.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

use crate::tokens::{Tokens, is_any, regroup, trees};

/// The standard macros whose arguments are ordinary code.
const STANDARD: [&str; 22] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];

pub(crate) fn is_standard(name: &Ident) -> bool {
    is_any(name, &STANDARD)
}

/// A `macro_rules! name { ... }` among tokens.
pub(crate) struct Definition<'a> {
    /// The macro's name. `macro_rules! $name` in the template of another macro has none.
    pub(crate) name: Option<&'a Ident>,
    pub(crate) rules: &'a Group,
    pub(crate) is_exported: bool,
    /// The index after the rules.
    pub(crate) end: usize,
}

impl<'a> Definition<'a> {
    pub(crate) fn at(tokens: &'a [TokenTree], at: usize) -> Option<Self> {
        (tokens.is_word(at, "macro_rules") && tokens.is_op(at + 1, "!")).then_some(())?;
        let name = tokens.ident(at + 2);
        let rules_at = if name.is_some() { at + 3 } else { at + 4 };
        let attributes = tokens.attributes_before(at);
        let is_exported = attributes.iter().any(|(_, meta)| meta.is_word(0, "macro_export"));
        Some(Self { name, rules: tokens.group(rules_at)?, is_exported, end: rules_at + 1 })
    }
}

/// The matcher and the template of each rule.
pub(crate) fn rules(rules: TokenStream) -> Vec<(TokenStream, TokenStream)> {
    let tokens = trees(rules);
    let rule = |at| Some((tokens.group(at)?.stream(), tokens.group(at + 3)?.stream()));
    (0..tokens.len()).filter(|at| tokens.is_op(at + 1, "=>")).filter_map(rule).collect()
}

/// `rules` with `change` applied to each template. Matchers are patterns, and stay as they are.
pub(crate) fn map_templates<E>(
    rules: TokenStream,
    mut change: impl FnMut(TokenStream) -> Result<TokenStream, E>,
) -> Result<TokenStream, E> {
    let tokens = trees(rules);
    let mapped = tokens.iter().enumerate().map(|(at, token)| match token {
        // A rule can also be generated, by a repetition around it.
        TokenTree::Group(group) if ["=>", "$"].iter().any(|op| follows(&tokens, at, op)) => {
            Ok(regroup(group, change(group.stream())?))
        }
        other => Ok(other.clone()),
    });
    mapped.collect()
}

fn follows(tokens: &[TokenTree], at: usize, operator: &str) -> bool {
    tokens.is_op(at.wrapping_sub(operator.len()), operator)
}

/// Whether `feature = $name` starts here.
pub(crate) fn computes_feature(tokens: &[TokenTree], at: usize) -> bool {
    tokens.is_word(at, "feature") && tokens.is_op(at + 1, "=") && tokens.is_op(at + 2, "$")
}
