//! Evaluates `cfg` predicates for a release build. Those on the judge's target may stay undecided.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::platform::Platforms;
use crate::tokens::{Tokens, name, regroup, split_commas, stream, string_value, trees};

/// The options that are set for one crate.
#[derive(Clone, Default)]
pub(crate) struct Cfg {
    options: BTreeSet<(String, Option<String>)>,
    pub(crate) platforms: Platforms,
}

pub(crate) enum Truth {
    Known(bool),
    /// Undecided, with the part of the predicate that is left for the judge's compiler.
    Undecided(TokenStream),
}

impl Truth {
    /// An equivalent predicate that needs none of the crate's options.
    pub(crate) fn into_predicate(self) -> TokenStream {
        match self {
            Self::Known(true) => quote!(all()),
            Self::Known(false) => quote!(any()),
            Self::Undecided(predicate) => predicate,
        }
    }
}

impl Cfg {
    pub(crate) fn with_features(features: &[String]) -> Self {
        let options = features.iter().map(|feature| ("feature".into(), Some(feature.clone())));
        Self { options: options.collect(), platforms: Platforms::default() }
    }

    /// Sets an option written as `name` or `name="value"`.
    pub(crate) fn enable(&mut self, option: &str) {
        self.options.insert(match option.split_once('=') {
            Some((key, value)) => (key.trim().into(), Some(value.trim().trim_matches('"').into())),
            None => (option.trim().into(), None),
        });
    }

    /// Whether some option has this name, with or without a value.
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.options.iter().any(|(set, _)| set == key)
    }

    /// Whether an attribute, given as its contents, is a `cfg` that is sure to be false.
    pub(crate) fn excludes(&self, meta: &[TokenTree]) -> bool {
        let predicate = meta.group(1).filter(|_| meta.is_word(0, "cfg"));
        predicate.is_some_and(|it| {
            matches!(self.combine(&trees(it.stream()), false), Truth::Known(false))
        })
    }

    pub(crate) fn evaluate(&self, predicate: &[TokenTree]) -> Truth {
        let unchanged = || Truth::Undecided(stream(predicate));
        let option =
            |key, value| self.option(name(key), value).map_or_else(unchanged, Truth::Known);
        match predicate {
            [TokenTree::Group(fragment)] if fragment.delimiter() == Delimiter::None => {
                self.evaluate(&trees(fragment.stream()))
            }
            [TokenTree::Ident(key)] => option(key, None),
            [TokenTree::Ident(key), _, value] if predicate.is_op(1, "=") => {
                string_value(value).map_or_else(unchanged, |value| option(key, Some(value)))
            }
            [TokenTree::Ident(operator), TokenTree::Group(list)] => {
                let operands = trees(list.stream());
                let truth = match operator.to_string().as_str() {
                    "all" => self.combine(&operands, false),
                    "any" => self.combine(&operands, true),
                    "not" => match self.combine(&operands, false) {
                        Truth::Known(value) => Truth::Known(!value),
                        open => open,
                    },
                    _ => return unchanged(),
                };
                let Truth::Undecided(rest) = truth else { return truth };
                let rest = regroup(list, rest);
                Truth::Undecided(quote_spanned!(operator.span()=> #operator #rest))
            }
            _ => unchanged(),
        }
    }

    /// Evaluates `any` if `decisive` is true, and `all` if it is false. An undecided result holds
    /// the remaining operands, without the operator.
    fn combine(&self, operands: &[TokenTree], decisive: bool) -> Truth {
        let mut open = Vec::new();
        for operand in split_commas(operands) {
            match self.evaluate(operand) {
                Truth::Known(value) if value == decisive => return Truth::Known(decisive),
                Truth::Known(_) => {}
                Truth::Undecided(rest) => open.push(rest),
            }
        }
        if open.is_empty() { Truth::Known(!decisive) } else { Truth::Undecided(quote!(#(#open),*)) }
    }

    fn option(&self, key: String, value: Option<String>) -> Option<bool> {
        if self.options.contains(&(key.clone(), value.clone())) {
            return Some(true);
        }
        if Platforms::is_about(&key) {
            return self.platforms.decide(&key, value.as_deref().unwrap_or_default());
        }
        Some(key == "true")
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::squeeze;

    #[rstest]
    #[case::feature_on(r#"feature = "on""#, "all()")]
    #[case::feature_off(r#"feature = "off""#, "any()")]
    #[case::release("any(test, debug_assertions, doc, miri, made_up)", "any()")]
    #[case::wasm(r#"not(target_arch = "wasm32")"#, "all()")]
    #[case::rare_system(r#"any(target_os = "haiku", target_arch = "mips")"#, "any()")]
    #[case::target(r#"all(unix, feature = "on")"#, "all(unix)")]
    #[case::decided(r#"any(windows, feature = "on")"#, "all()")]
    #[case::negated("not(any(windows, test))", "not(any(windows))")]
    #[case::variable("all($m, not(test))", "all($m)")]
    fn decides_all_but_the_target(#[case] predicate: &str, #[case] expected: &str) {
        let truth = Cfg::with_features(&["on".into()]).evaluate(&trees(predicate.parse().unwrap()));
        assert_eq!(squeeze(&truth.into_predicate().to_string()), expected);
    }
}
