//! Rewrites what editions only spell differently, such as `gen` and `r#gen`.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::migration::Migration;
use crate::macros::{self, Definition};
use crate::model::Edition::{E2018, E2021, E2024};
use crate::tokens::{Tokens, descend, is_any, mentions, name, regroup, respan, trees};

const UNSAFE_ATTRIBUTES: [&str; 3] = ["no_mangle", "export_name", "link_section"];

pub(super) fn respell(
    tokens: TokenStream,
    migration: Migration,
    expr_2021_macros: &HashSet<String>,
) -> TokenStream {
    if migration.from == migration.to {
        tokens
    } else {
        Speller { migration, expr_2021_macros, needs_expr_2021: false }.stream(tokens)
    }
}

#[derive(Clone, Copy)]
struct Speller<'a> {
    migration: Migration,
    /// The macros that may be given `_` or `const`.
    expr_2021_macros: &'a HashSet<String>,
    /// Whether these are the rules of a macro that tells `_` or `const` from an expression.
    needs_expr_2021: bool,
}

impl Speller<'_> {
    fn stream(mut self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let mut respelled = TokenStream::new();
        for (at, token) in tokens.iter().enumerate() {
            if let Some(definition) = Definition::at(&tokens, at) {
                let mut matchers =
                    macros::rules(definition.rules.stream()).into_iter().map(|it| it.0);
                self.needs_expr_2021 = matchers.any(|matcher| mentions(matcher, &["_", "const"]))
                    || definition.name.is_some_and(|it| self.expr_2021_macros.contains(&name(it)));
            }
            let is_quoted = tokens.is_word(at.wrapping_sub(2), "stringify")
                && tokens.arguments(at - 1).is_some();
            match self.replacement(&tokens, at) {
                None if is_quoted => respelled.extend([token.clone()]),
                Some(replacement) => respelled.extend(respan(replacement, token.span())),
                None => respelled.extend([self
                    .attribute(&tokens, at)
                    .unwrap_or_else(|| descend(token, |inner| self.stream(inner)))]),
            }
        }
        respelled
    }

    fn replacement(self, tokens: &[TokenTree], at: usize) -> Option<TokenStream> {
        let migration = self.migration;
        let before = |distance| at.wrapping_sub(distance);
        if tokens.is_op(before(2), "...") && migration.enters(E2021) {
            // Not the `...` that ends the parameters of a C function, nor one in a macro's syntax.
            let is_bound = |at| {
                matches!(tokens.get(at), Some(TokenTree::Literal(_)))
                    || tokens.is_op(at, "-")
                    || tokens
                        .ident(at)
                        .is_some_and(|it| it.to_string().starts_with(char::is_uppercase))
            };
            return (is_bound(before(3)) && at + 1 < tokens.len()).then(|| quote!(=));
        }
        let word = tokens.ident(at)?;
        let is_fragment = tokens.is_op(before(1), ":") && tokens.is_op(before(3), "$");
        let block_at = |at: usize| {
            let has_abi = matches!(tokens.get(at + 1), Some(TokenTree::Literal(_)));
            tokens
                .delimited(at + 1 + usize::from(has_abi), Delimiter::Brace)
                .filter(|_| tokens.is_word(at, "extern"))
        };
        match word.to_string().as_str() {
            "gen" if migration.enters(E2024) => {
                Some(Ident::new_raw("gen", word.span()).into_token_stream())
            }
            "pat" if is_fragment && migration.enters(E2021) => Some(quote!(pat_param)),
            "expr" if is_fragment && migration.enters(E2024) && self.needs_expr_2021 => {
                Some(quote!(expr_2021))
            }
            "expr_2021" if is_fragment && migration.to < E2024 => Some(quote!(expr)),
            "extern" if migration.enters(E2024) && !tokens.is_word(before(1), "unsafe") => {
                block_at(at).map(|_| quote!(unsafe extern))
            }
            // Drops `unsafe` from `extern` blocks, since a judge with only edition 2015 has an old
            // compiler.
            "unsafe" if migration.leaves(E2018) => block_at(at + 1)
                .filter(|block| !mentions(block.stream(), &["safe", "unsafe"]))
                .map(|_| quote!()),
            _ => None,
        }
    }

    /// The brackets of an attribute that edition 2024 wants inside `unsafe(..)`.
    fn attribute(self, tokens: &[TokenTree], at: usize) -> Option<TokenTree> {
        let group = tokens
            .delimited(at, Delimiter::Bracket)
            .filter(|_| tokens.is_op(at.wrapping_sub(1), "#"))?;
        let meta = trees(group.stream());
        let key = meta.ident(0)?;
        if self.migration.enters(E2024) && is_any(key, &UNSAFE_ATTRIBUTES) {
            return Some(regroup(group, respan(quote!(unsafe(#(#meta)*)), key.span())));
        }
        let inner = meta.group(1).filter(|_| key == "unsafe" && self.migration.leaves(E2024))?;
        Some(regroup(group, inner.stream()))
    }
}
