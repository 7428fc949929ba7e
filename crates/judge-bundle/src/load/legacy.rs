//! Rewrites syntax that only old editions accept, so that syn can parse it.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::tokens::{TokenPath, Tokens, descend, is_any, is_keyword, regroup, trees};

/// Makes later keywords raw identifiers, and names the anonymous parameters of trait methods.
pub(super) fn modernise(tokens: TokenStream) -> TokenStream {
    rewrite(tokens, false)
}

/// Puts `dyn` before the one kind of bare trait object that does not parse: `Fn(A) -> B`.
pub(super) fn mark_closure_objects(tokens: TokenStream) -> TokenStream {
    let tokens = trees(tokens);
    let marked = tokens.iter().enumerate().map(|(at, token)| {
        let before = at.wrapping_sub(1);
        let starts_type = ["<", "&", "="].iter().any(|it| tokens.is_op(before, it))
            || ["mut", "const"].iter().any(|it| tokens.is_word(before, it))
            || tokens.is_op(at.wrapping_sub(2), "'")
            || at == 0;
        let is_closure = TokenPath::at(&tokens, at).is_some_and(|run| {
            is_any(run.last(), &["Fn", "FnMut", "FnOnce"]) && tokens.group(run.end).is_some()
        });
        let keyword = (starts_type && is_closure).then(|| Ident::new("dyn", token.span()));
        let token = descend(token, mark_closure_objects);
        quote!(#keyword #token)
    });
    marked.collect()
}

fn rewrite(tokens: TokenStream, is_trait_body: bool) -> TokenStream {
    let tokens = trees(tokens);
    let mut expects_trait_body = false;
    let mut expects_parameters = false;
    let mut angles = 0;
    let rewritten = tokens.iter().enumerate().map(|(at, token)| {
        expects_trait_body |= tokens.is_word(at, "trait");
        if is_trait_body && tokens.is_word(at, "fn") && tokens.ident(at + 1).is_some() {
            (expects_parameters, angles) = (true, 0);
        }
        angles += angle_change(&tokens, at);
        match token {
            TokenTree::Ident(word) if is_later_keyword(&tokens, at) => {
                Ident::new_raw(&word.to_string(), word.span()).into()
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                regroup(group, rewrite(group.stream(), std::mem::take(&mut expects_trait_body)))
            }
            TokenTree::Group(group) if expects_parameters && angles == 0 => {
                expects_parameters = false;
                regroup(group, name_parameters(&trees(modernise(group.stream()))))
            }
            other => descend(other, modernise),
        }
    });
    rewritten.collect()
}

fn is_later_keyword(tokens: &[TokenTree], at: usize) -> bool {
    // In 2015, `dyn` is a keyword only before a bound.
    let bound_follows = tokens.ident(at + 1).is_some_and(|next| next == "for" || !is_keyword(next))
        || ["$", "'", "?"].iter().any(|start| tokens.is_op(at + 1, start))
        || (tokens.group(at + 1).is_some()
            && ["<", "&"].iter().any(|before| tokens.is_op(at.wrapping_sub(1), before)));
    tokens.ident(at).is_some_and(|word| {
        is_any(word, &["async", "await", "try"]) || (word == "dyn" && !bound_follows)
    })
}

fn angle_change(tokens: &[TokenTree], at: usize) -> i32 {
    let closes = tokens.is_op(at, ">") && !tokens.is_op(at.wrapping_sub(1), "->");
    i32::from(tokens.is_op(at, "<")) - i32::from(closes)
}

fn name_parameters(tokens: &[TokenTree]) -> TokenStream {
    let mut named = TokenStream::new();
    let (mut start, mut angles) = (0, 0);
    for at in 0..tokens.len() {
        angles += angle_change(tokens, at);
        if at + 1 < tokens.len() && !(angles == 0 && tokens.is_op(at, ",")) {
            continue;
        }
        let parameter = &tokens[start..=at];
        let has_name = (0..parameter.len()).any(|at| {
            let in_path = parameter.is_op(at, "::") || parameter.is_op(at.wrapping_sub(1), "::");
            (parameter.is_op(at, ":") && !in_path)
                || parameter.is_word(at, "self")
                || parameter.is_op(at, "$")
        });
        if !has_name {
            named.extend(quote_spanned!(parameter[0].span()=> _:));
        }
        named.extend(parameter.iter().cloned());
        start = at + 1;
    }
    named
}
