//! From edition 2021 on, the lone argument of `panic!` is a format string. Before, it was the
//! message itself. The same goes for `unreachable!` and the message of `assert!`.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

use super::step::Move;
use crate::macros::Definition;
use crate::model::Edition::E2021;
use crate::tokens::{
    Tokens, descend, find, is_any, regroup, respan, split_commas, stream, string_value, trees,
};

const MACROS: [&str; 4] = ["panic", "unreachable", "assert", "debug_assert"];

pub(super) fn keep_messages(tokens: TokenStream, step: Move) -> TokenStream {
    let redefines = |tokens: &[TokenTree], at| {
        Definition::at(tokens, at).and_then(|it| it.name).is_some_and(|name| is_any(name, &MACROS))
    };
    if !step.crosses(E2021) || find(tokens.clone(), redefines).is_some() {
        return tokens;
    }
    rewrite(tokens, step)
}

fn rewrite(tokens: TokenStream, step: Move) -> TokenStream {
    let tokens = trees(tokens);
    let rewritten = tokens.iter().enumerate().map(|(at, token)| {
        let token = descend(token, |inner| rewrite(inner, step));
        if let TokenTree::Group(group) = &token
            && let Some(callee) = tokens.ident(at.wrapping_sub(2)).filter(|it| is_any(it, &MACROS))
            && tokens.is_op(at - 1, "!")
            && let Some(arguments) =
                arguments(&trees(group.stream()), callee.to_string().ends_with("assert"), step)
        {
            return regroup(group, arguments);
        }
        token
    });
    rewritten.collect()
}

/// The new arguments, if they end in a lone message that would be read differently.
fn arguments(tokens: &[TokenTree], has_condition: bool, step: Move) -> Option<TokenStream> {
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
        Some(text) if step.enters(E2021) => {
            let escaped = Literal::string(&text.replace('{', "{{").replace('}', "}}"));
            respan(quote!(#escaped), span)
        }
        Some(_) => respan(quote!("{}", format_args!(#(#message)*)), span),
        None if step.enters(E2021) => {
            let format = respan(quote!("{}",), span);
            quote!(#format #(#message)*)
        }
        None => return None,
    };
    Some(quote!(#(#condition)* #message))
}

/// Counting commas is not enough, as they also part generic arguments. A template does not parse.
fn is_one_expression(tokens: &[TokenTree]) -> bool {
    let is_plain = (0..tokens.len()).all(|at| !tokens.is_op(at, ",") && !tokens.is_op(at, "<"));
    is_plain || syn::parse2::<syn::Expr>(stream(tokens)).is_ok()
}
