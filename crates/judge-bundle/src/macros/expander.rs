//! Expands one call.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::definition::rules;
use super::{matcher, template};
use crate::tokens::{Tokens, regroup, trees};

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
