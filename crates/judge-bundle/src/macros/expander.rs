//! Expands one call.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::definition::rules;
use super::{matcher, template};
use crate::model::Edition;
use crate::tokens::{Tokens, regroup, trees};

/// A macro, ready to expand.
pub(crate) struct Expander(Vec<(Vec<matcher::Pattern>, TokenStream)>);

impl Expander {
    pub(crate) fn new(definition: TokenStream, edition: Edition) -> Self {
        let compile = |(matcher, template)| (matcher::compile(&trees(matcher), edition), template);
        Self(rules(definition).into_iter().map(compile).collect())
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &TokenStream> {
        self.0.iter().map(|(_, template)| template)
    }

    /// One step of expansion, without hygiene. None if no rule fits.
    pub(crate) fn expand(&self, arguments: TokenStream) -> Option<TokenStream> {
        Some(self.apply(arguments)?.1)
    }

    /// The same, with the index of the rule that fits.
    pub(crate) fn apply(&self, arguments: TokenStream) -> Option<(usize, TokenStream)> {
        let (rule, bindings) = self.bind(arguments)?;
        Some((rule, template::fill(self.0[rule].1.clone(), &bindings)?))
    }

    /// One step of expansion, from what `prepare` makes of the template.
    pub(super) fn expand_with(
        &self,
        arguments: TokenStream,
        prepare: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let (rule, bindings) = self.bind(arguments)?;
        template::fill(prepare(self.0[rule].1.clone()), &bindings)
    }

    fn bind(&self, arguments: TokenStream) -> Option<(usize, matcher::Bindings)> {
        let arguments = trees(arguments);
        let bind = |(at, (patterns, _)): (_, &(Vec<_>, _))| {
            Some((at, matcher::bind(patterns, &arguments)?))
        };
        self.0.iter().enumerate().find_map(bind)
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
    use crate::model::Edition::*;
    use crate::testing::{printed, squeeze};

    #[rstest]
    #[case::first_rule_that_fits("(a) => {1}; ($x:ident) => {2}", "b", E2021, Some("2"))]
    #[case::nested(
        "($($k:ident: $($v:tt)-*);*) => {$($($k$v)*)|*}",
        "a: 1-2; b: 3",
        E2021,
        Some("a1a2|b3")
    )]
    #[case::trailing_comma(
        "($($t:ty),* $(,)?) => {$($t;)*}",
        "M<A, B>, u8,",
        E2021,
        Some("M<A,B>;u8;")
    )]
    #[case::operator_is_one_tree("($a:tt $b:tt) => {$b $a}", "=> 'x", E2021, Some("'x=>"))]
    #[case::old_pattern("($p:pat) => {1}; ($($t:tt)*) => {2}", "a | b", E2018, Some("2"))]
    #[case::old_expression("($e:expr) => {1}; (_) => {2}", "_", E2021, Some("2"))]
    #[case::new_expression("($e:expr) => {1}; (_) => {2}", "_", E2024, Some("1"))]
    #[case::no_rule("($($x:ident)+) => {}", "", E2021, None)]
    fn expands_as_rustc_does(
        #[case] rules: &str,
        #[case] input: &str,
        #[case] edition: Edition,
        #[case] output: Option<&str>,
    ) {
        let expansion =
            Expander::new(rules.parse().unwrap(), edition).expand(input.parse().unwrap());
        assert_eq!(expansion.map(|it| squeeze(&it.to_string())).as_deref(), output);

        let quoting = rules.replace("=> {", "=> {stringify!{").replace('}', "}}");
        let program =
            format!("macro_rules! m {{ {quoting} }} fn main() {{ print!(\"{{}}\", m!({input})) }}");
        assert_eq!(printed(&program, edition).ok().map(|it| squeeze(&it)).as_deref(), output);
    }

    #[test]
    fn an_expression_stays_whole() {
        let expander = Expander::new("($e:expr) => {$e * 2}".parse().unwrap(), E2021);
        let expansion = expander.expand("1 + 1".parse().unwrap()).unwrap();
        assert_eq!(squeeze(&expansion.to_string()), "(1+1)*2");
    }
}
