//! From edition 2021 on, the lone argument of `panic!` is a format string. Before, it was the
//! message itself. The same goes for `unreachable!` and the message of `assert!`.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

use super::migration::Migration;
use crate::macros::Definition;
use crate::model::Edition::E2021;
use crate::tokens::{
    Tokens, descend, is_any, regroup, respan, split_commas, stream, string_value, trees, walk,
};

const MACROS: [&str; 4] = ["panic", "unreachable", "assert", "debug_assert"];

pub(super) fn keep_messages(tokens: TokenStream, migration: Migration) -> TokenStream {
    if !migration.crosses(E2021) {
        return tokens;
    }
    let mut standard = MACROS.to_vec();
    walk(tokens.clone(), &mut |tokens, at| {
        if let Some(name) = Definition::at(tokens, at).and_then(|it| it.name) {
            standard.retain(|it| name != it);
        }
    });
    rewrite(tokens, &standard, migration)
}

/// Rewrites the calls of `standard`, which are those of [`MACROS`] that the crate does not define
/// for itself.
fn rewrite(tokens: TokenStream, standard: &[&str], migration: Migration) -> TokenStream {
    let tokens = trees(tokens);
    let rewritten = tokens.iter().enumerate().map(|(at, token)| {
        let token = descend(token, |inner| rewrite(inner, standard, migration));
        let is_from_std = tokens.is_op(at.wrapping_sub(4), "::")
            && tokens.ident(at.wrapping_sub(5)).is_some_and(|it| is_any(it, &["std", "core"]));
        let names = if is_from_std { &MACROS } else { standard };
        if let TokenTree::Group(group) = &token
            && let Some(callee) = tokens.ident(at.wrapping_sub(2)).filter(|it| is_any(it, names))
            && tokens.is_op(at - 1, "!")
            && let Some(arguments) =
                arguments(&trees(group.stream()), callee.to_string().ends_with("assert"), migration)
        {
            return regroup(group, arguments);
        }
        token
    });
    rewritten.collect()
}

/// The new arguments, if they end in a lone message that would be read differently.
fn arguments(
    tokens: &[TokenTree],
    has_condition: bool,
    migration: Migration,
) -> Option<TokenStream> {
    let pieces: Vec<_> = split_commas(tokens).collect();
    let message = *pieces.last()?;
    let condition =
        &tokens[..tokens.len() - message.len() - usize::from(tokens.is_op(tokens.len() - 1, ","))];

    let is_lone = match condition.split_last() {
        None => !has_condition,
        Some((_, condition)) => has_condition && is_one_expression(condition),
    };
    let is_repeated =
        (0..message.len()).any(|at| message.is_op(at, "$") && message.group(at + 1).is_some());
    if !is_lone || is_repeated || message.is_op(0, "*") && message.len() == 1 {
        return None;
    }
    let span = message[0].span();
    let text = if let [only] = message { string_value(only) } else { None };
    let message = match text {
        Some(text) if !text.contains(['{', '}']) => return None,
        // Escaping keeps the call usable in a `const fn`.
        Some(text) if migration.enters(E2021) => {
            let escaped = Literal::string(&text.replace('{', "{{").replace('}', "}}"));
            respan(quote!(#escaped), span)
        }
        Some(_) => respan(quote!("{}", format_args!(#(#message)*)), span),
        None if migration.enters(E2021) => {
            let format = respan(quote!("{}",), span);
            quote!(#format #(#message)*)
        }
        None => return None,
    };
    Some(quote!(#(#condition)* #message))
}

/// Counting commas is not enough, as they also separate generic arguments. A template does not
/// parse.
fn is_one_expression(tokens: &[TokenTree]) -> bool {
    let is_plain = (0..tokens.len()).all(|at| !tokens.is_op(at, ",") && !tokens.is_op(at, "<"));
    is_plain || syn::parse2::<syn::Expr>(stream(tokens)).is_ok()
}
