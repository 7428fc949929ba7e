//! Code that another edition cannot express.

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;

use super::opaque_types;
use super::step::Move;
use crate::macros;
use crate::model::Edition::{E2018, E2021, E2024};
use crate::model::{Fault, Result};
use crate::tokens::{Tokens, find, is_any, trees};

pub(super) fn check(file: &syn::File, step: Move) -> Result<()> {
    if step.from == step.to {
        return Ok(());
    }
    let search = |applies: bool, test: fn(&[TokenTree], usize) -> bool| {
        applies.then(|| find(file.to_token_stream(), test)).flatten()
    };
    let obstacles = [
        (search(step.leaves(E2018), is_async), "`async` needs edition 2018"),
        (search(step.leaves(E2021), is_c_string), "a C string literal needs edition 2021"),
        (search(step.leaves(E2024), is_let_chain), "a `let` chain needs edition 2024"),
        (
            search(step.enters(E2021), clashes_with_prelude),
            "from edition 2021 on, the prelude has a method of this name",
        ),
    ];
    match obstacles.into_iter().find_map(|(span, cause)| Some((span?, cause))) {
        Some((span, cause)) => {
            let message = format!(
                "{cause}, and the bundle is in edition {}; write this another way",
                step.to
            );
            Err(Fault::at(span, message))
        }
        None => Ok(()),
    }
}

/// Whether the file has code that rustc may reject after the move, though it never changes meaning.
pub(super) fn might_not_compile(file: &syn::File, step: Move) -> bool {
    step.leaves(E2024)
        && (opaque_types::captures_implicitly(file)
            || find(file.to_token_stream(), passes_new_expression).is_some())
}

fn is_async(tokens: &[TokenTree], at: usize) -> bool {
    tokens.ident(at).is_some_and(|word| is_any(word, &["async", "await"]))
}

fn is_c_string(tokens: &[TokenTree], at: usize) -> bool {
    matches!(&tokens[at], TokenTree::Literal(literal) if literal.to_string().starts_with('c'))
}

fn is_let_chain(tokens: &[TokenTree], at: usize) -> bool {
    let opens_condition = ["if", "while"].iter().any(|it| tokens.is_word(at.wrapping_sub(1), it));
    // The pattern can hold braces; after it, they are the body.
    let scrutinee = (at..tokens.len()).skip_while(|&at| !tokens.is_op(at, "=")).skip(2);
    let mut scrutinee =
        scrutinee.take_while(|&at| tokens.delimited(at, Delimiter::Brace).is_none());
    tokens.is_word(at, "let")
        && (tokens.is_op(at.wrapping_sub(2), "&&")
            || (opens_condition && scrutinee.any(|at| tokens.is_op(at, "&&"))))
}

/// A trait of the crate's own with `try_into` or the like, which calls would no longer pick.
fn clashes_with_prelude(tokens: &[TokenTree], at: usize) -> bool {
    let is_trait = tokens.is_word(at, "trait");
    let body =
        is_trait.then(|| (at..tokens.len()).find_map(|at| tokens.delimited(at, Delimiter::Brace)));
    let members = body.flatten().map(|body| trees(body.stream())).unwrap_or_default();
    (0..members.len()).any(|at| {
        members.is_word(at, "fn")
            && members.ident(at + 1).is_some_and(|name| is_any(name, &["try_into", "try_from"]))
    })
}

/// A `const { .. }` or `_` given to a macro, which only edition 2024 takes for an `expr`.
fn passes_new_expression(tokens: &[TokenTree], at: usize) -> bool {
    let is_own =
        tokens.ident(at).is_some_and(|it| !macros::is_standard(it) && it != "thread_local");
    let arguments = tokens.arguments(at + 1).filter(|_| is_own).map(|it| trees(it.stream()));
    let arguments = arguments.unwrap_or_default();
    (0..arguments.len()).any(|at| {
        let is_first = at == 0 || arguments.is_op(at - 1, ",");
        let is_last = at + 1 == arguments.len() || arguments.is_op(at + 1, ",");
        (arguments.is_word(at, "const") && arguments.group(at + 1).is_some())
            || (arguments.is_word(at, "_") && is_first && is_last)
    })
}
