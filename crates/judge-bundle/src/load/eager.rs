//! Macros that must be expanded while loading, because their output decides what is loaded.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::{ItemMacro, Macro, Meta};

use crate::macros::{self, Definition, Expander, computes_feature};
use crate::model::Edition;
use crate::tokens::{self, PathStart, TokenPath, Tokens, descend, find, name, trees, walk};

const READERS: [&str; 4] = ["env", "include", "include_bytes", "include_str"];

/// The macros defined so far. One is eager if its arguments supply the name of a file, a feature or
/// an exported macro, so that only its expansion shows which is meant.
#[derive(Default)]
pub(super) struct EagerMacros {
    rules: HashMap<String, TokenStream>,
    eager: HashSet<String>,
}

impl EagerMacros {
    pub(super) fn define(&mut self, macro_name: String, rules: &TokenStream) {
        let is_eager = |tokens: &[TokenTree], at: usize| {
            let declares_file = tokens.is_word(at, "mod")
                && tokens.is_op(at + 3 - usize::from(tokens.ident(at + 1).is_some()), ";");
            let computes_name = tokens.ident(at).is_some_and(|it| tokens::is_any(it, &READERS))
                && tokens.arguments(at + 1).is_some_and(|arguments| {
                    find(arguments.stream(), |tokens, at| tokens.is_op(at, "$")).is_some()
                });
            let calls_eager = tokens.arguments(at + 1).is_some()
                && tokens.ident(at).is_some_and(|callee| self.contains(callee));
            let names_export =
                Definition::at(tokens, at).is_some_and(|it| it.is_exported && it.name.is_none());
            declares_file
                || names_export
                || computes_name
                || calls_eager
                || computes_feature(tokens, at)
        };
        let mut templates = macros::rules(rules.clone()).into_iter().map(|(_, template)| template);
        if templates.any(|template| find(template, is_eager).is_some()) {
            self.eager.insert(macro_name.clone());
        } else {
            self.eager.remove(&macro_name);
        }
        self.rules.insert(macro_name, rules.clone());
    }

    pub(super) fn contains(&self, ident: &Ident) -> bool {
        self.eager.contains(&name(ident))
    }

    /// The expansion of a call to an eager macro, or of one that is given `mod name;` and may put
    /// it under any condition. None if that would need hygiene.
    pub(super) fn expand(&self, call: &Macro, edition: Edition) -> Option<TokenStream> {
        let callee = call.path.get_ident()?;
        let rules = self.rules.get(&name(callee))?;
        let declares_file =
            |tokens: &[TokenTree], at| tokens.is_word(at, "mod") && tokens.is_op(at + 2, ";");
        (self.contains(callee) || find(call.tokens.clone(), declares_file).is_some())
            .then_some(())?;
        let passed = tokens::words(call.tokens.clone());
        let mut captures = false;
        walk(rules.clone(), &mut |tokens, at| {
            let is_bound = ["let", "mut", "for"].iter().any(|word| tokens.is_word(at, word))
                || tokens.is_op(at, "|");
            captures |= is_bound && tokens.ident(at + 1).is_some_and(|v| passed.contains(&name(v)));
        });
        let expansion = Expander::new(rules.clone(), edition).expand(call.tokens.clone());
        expansion.filter(|_| !captures).map(drop_dollars)
    }
}

/// Turns `$crate` into `crate`, except in the macros that `expansion` defines.
fn drop_dollars(expansion: TokenStream) -> TokenStream {
    let tokens = trees(expansion);
    let is_dollar = |at: usize| tokens.is_op(at, "$") && tokens.is_word(at + 1, "crate");
    let kept = (0..tokens.len()).filter(|&at| !is_dollar(at)).map(|at| {
        let is_rules = at >= 3 && Definition::at(&tokens, at - 3).is_some();
        if is_rules { tokens[at].clone() } else { descend(&tokens[at], drop_dollars) }
    });
    kept.collect()
}

/// Spells out `#[macro_export(local_inner_macros)]`, as `$crate::` before each call.
pub(super) fn qualify_inner_macros(definition: &mut ItemMacro) {
    for attribute in &mut definition.attrs {
        if let Meta::List(list) = &attribute.meta
            && list.path.is_ident("macro_export")
        {
            attribute.meta = Meta::Path(list.path.clone());
            let rules = definition.mac.tokens.clone();
            let Ok(rules) = macros::map_templates(rules, |t| Ok::<_, Infallible>(qualify(t)));
            definition.mac.tokens = rules;
        }
    }
}

fn qualify(template: TokenStream) -> TokenStream {
    let tokens = trees(template);
    let mut qualified = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_bare_call = tokens.arguments(at + 1).is_some()
            && !tokens.is_op(at.wrapping_sub(2), "::")
            && TokenPath::at(&tokens, at).is_some_and(|run| run.start == PathStart::Plain);
        if is_bare_call {
            qualified.extend(tokens::respan(quote!($crate::), token.span()));
        }
        qualified.extend([descend(token, qualify)]);
    }
    qualified
}
