//! `macro_rules!`: finding definitions among tokens, expanding calls, and knowing who calls what.

mod callers;
mod matcher;
mod template;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

pub(crate) use self::callers::{Callers, Site};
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
    /// None for `macro_rules! $name` in the template of another macro.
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

/// A macro, ready to expand.
pub(crate) struct Expander(Vec<(Vec<matcher::Pattern>, TokenStream)>);

impl Expander {
    pub(crate) fn new(definition: TokenStream) -> Self {
        let compile = |(matcher, template)| (matcher::compile(&trees(matcher)), template);
        Self(rules(definition).into_iter().map(compile).collect())
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &TokenStream> {
        self.0.iter().map(|(_, template)| template)
    }

    /// One step of expansion, without hygiene. None if no rule fits.
    pub(crate) fn expand(&self, arguments: TokenStream) -> Option<TokenStream> {
        let arguments = trees(arguments);
        let (bindings, template) = (self.0.iter()).find_map(|(patterns, template)| {
            Some((matcher::bind(patterns, &arguments)?, template))
        })?;
        template::fill(template.clone(), &bindings)
    }
}

/// `tokens` with every `$crate` replaced by `root`.
pub(crate) fn replace_dollar_crate(tokens: TokenStream, root: &str) -> TokenStream {
    let tokens = trees(tokens);
    let is_dollar_crate = |at: usize| tokens.is_op(at, "$") && tokens.is_word(at + 1, "crate");
    let kept = tokens.iter().enumerate().filter(|&(at, _)| !is_dollar_crate(at));
    kept.map(|(at, token)| match token {
        TokenTree::Group(group) => regroup(group, replace_dollar_crate(group.stream(), root)),
        _ if at > 0 && is_dollar_crate(at - 1) => Ident::new(root, token.span()).into(),
        _ => token.clone(),
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::squeeze;

    #[rstest]
    #[case::first_rule_that_fits("(a) => {1}; ($x:ident) => {2}", "b", Some("2"))]
    #[case::nested(
        "($($k:ident: $($v:tt)-*);*) => {$($($k$v)*)|*}",
        "a: 1-2; b: 3",
        Some("a1a2|b3")
    )]
    #[case::trailing_comma("($($t:ty),* $(,)?) => {$($t;)*}", "M<A, B>, u8,", Some("M<A,B>;u8;"))]
    #[case::expression_stays_whole("($e:expr) => {$e * 2}", "1 + 1", Some("(1+1)*2"))]
    #[case::operator_is_one_tree("($a:tt $b:tt) => {$b $a}", "=> 'x", Some("'x=>"))]
    #[case::no_rule("($($x:ident)+) => {}", "", None)]
    fn expands_as_rustc_does(
        #[case] rules: &str,
        #[case] input: &str,
        #[case] output: Option<&str>,
    ) {
        let expansion = Expander::new(rules.parse().unwrap()).expand(input.parse().unwrap());
        assert_eq!(expansion.map(|it| squeeze(&it.to_string())).as_deref(), output);
    }
}
