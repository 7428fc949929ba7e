//! Later editions let a macro's fragments match more: `pat` takes `A | B` from 2021 on, and `expr`
//! takes `_` and `const { .. }` from 2024 on. No lint sees the calls that rely on it.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use super::migration::Migration;
use crate::macros::{Callers, Definition, Expander};
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{Part, Result, SpannedError};
use crate::tokens::{Tokens, descend, find, mentions, name, regroup, respan, trees, walk};

/// Returns the macros that enter edition 2024 and may be given `_` or `const`.
pub(super) fn keep_matches(parts: &mut [Part], to: Edition) -> Result<HashSet<String>> {
    let mut expr_2021_macros = HashSet::new();
    if parts.iter().all(|part| part.edition == to) {
        return Ok(expr_2021_macros);
    }
    let mut calls = HashMap::<_, Vec<_>>::new();
    for part in &*parts {
        walk(part.tokens.clone(), &mut |tokens, at| {
            if let (Some(callee), Some(arguments)) = (tokens.ident(at), tokens.arguments(at + 1)) {
                calls.entry(name(callee)).or_default().push(arguments.clone());
            }
        });
    }
    let callers = Callers::in_parts(parts);
    let calls_of = |macro_name: &str| {
        callers.leading_to(macro_name).into_iter().filter_map(|it| calls.get(&it)).flatten()
    };
    for part in parts {
        let migration = Migration { from: part.edition, to };
        let (mut widened, mut changed) = (HashSet::new(), None);
        walk(part.tokens.clone(), &mut |tokens, at| {
            let Some(Definition { name: Some(ident), rules, .. }) = Definition::at(tokens, at)
            else {
                return;
            };
            let mut calls = calls_of(&name(ident));
            let has_new_expr = |call: &Group| mentions(call.stream(), &["_", "const"]);
            if migration.enters(E2024) && calls_of(&name(ident)).any(has_new_expr) {
                expr_2021_macros.insert(name(ident));
            }
            if migration.leaves(E2024) {
                let expanders = [E2024, E2021].map(|it| Expander::new(rules.stream(), it));
                let differs = |call: &&Group| {
                    let rule = |expander: &Expander| expander.apply(call.stream()).map(|it| it.0);
                    has_new_expr(call) && rule(&expanders[0]) != rule(&expanders[1])
                };
                changed = changed.or(calls_of(&name(ident)).find(differs).map(|call| call.span()));
            }
            if migration.leaves(E2021)
                && calls.any(|it| find(it.stream(), |it, at| it.is_op(at, "|")).is_some())
            {
                widened.insert(name(ident));
            }
        });
        if let Some(span) = changed {
            let message = format!(
                "in edition {to}, an `expr` fragment does not take `_` or `const`; put it in parentheses"
            );
            return Err(SpannedError::at(span, message));
        }
        if !widened.is_empty() {
            part.tokens = widen_macros(part.tokens.clone(), &widened);
        }
    }
    Ok(expr_2021_macros)
}

fn widen_macros(tokens: TokenStream, widened: &HashSet<String>) -> TokenStream {
    let tokens = trees(tokens);
    let rewritten = tokens.iter().enumerate().map(|(at, token)| {
        match Definition::at(&tokens, at.wrapping_sub(3)) {
            Some(Definition { name: Some(ident), rules, .. }) if widened.contains(&name(ident)) => {
                regroup(rules, widen_rules(&trees(rules.stream())))
            }
            _ => descend(token, |inner| widen_macros(inner, widened)),
        }
    });
    rewritten.collect()
}

/// Makes each `$p:pat` a list of alternatives, which may start with a `|`.
fn widen_rules(rules: &[TokenTree]) -> TokenStream {
    let mut variables = HashSet::new();
    let rewritten = rules.iter().enumerate().map(|(at, token)| {
        if let Some(matcher) = rules.group(at).filter(|_| rules.is_op(at + 1, "=>")) {
            variables.clear();
            walk(matcher.stream(), &mut |tokens, at| {
                let is_pattern = tokens.is_op(at, "$")
                    && tokens.is_op(at + 2, ":")
                    && tokens.is_word(at + 3, "pat");
                variables.extend(tokens.ident(at + 1).filter(|_| is_pattern).map(name));
            });
        }
        let width = if rules.is_op(at + 1, "=>") { 4 } else { 2 };
        descend(token, |inner| repeat(inner, &variables, width, false))
    });
    rewritten.collect()
}

/// Puts a repetition around each use of `variables`, which is `width` tokens long.
///
/// `is_run` marks a repetition without a separator, where a leading `|` would be ambiguous.
fn repeat(
    tokens: TokenStream,
    variables: &HashSet<String>,
    width: usize,
    is_run: bool,
) -> TokenStream {
    let tokens = trees(tokens);
    let (mut rewritten, mut at) = (TokenStream::new(), 0);
    while at < tokens.len() {
        if !(tokens.is_op(at, "$")
            && tokens.ident(at + 1).is_some_and(|it| variables.contains(&name(it))))
        {
            let is_run = tokens.is_op(at.wrapping_sub(1), "$")
                && ["*", "+"].iter().any(|it| tokens.is_op(at + 1, it));
            rewritten
                .extend([descend(&tokens[at], |inner| repeat(inner, variables, width, is_run))]);
            at += 1;
            continue;
        }
        let (before, variable) = (at.wrapping_sub(1), &tokens[at..at + width]);
        let has_bar = is_run && tokens.len() == width
            || tokens.is_op(before, "?")
                && tokens.group(at.wrapping_sub(2)).is_some_and(|it| it.to_string() == "(|)");
        let bar = if width == 4 && !has_bar { "$(|)?" } else { "" };
        let list = respan(
            format!("{bar} $({})|+", quote!(#(#variable)*)).parse().unwrap_or_default(),
            tokens[at].span(),
        );
        let is_operand = ["@", "&", "|"].iter().any(|it| tokens.is_op(before, it))
            || ["let", "mut"].iter().any(|it| tokens.is_word(before, it))
            || tokens.is_op(at + width, ":");
        rewritten.extend(if is_operand && width == 2 {
            respan(quote!((#list)), tokens[at].span())
        } else {
            list
        });
        at += width;
    }
    rewritten
}
