//! Refuses syntax so deep that parsing it would overflow the stack.
//!
//! Depth does not come from brackets alone: `!!!x`, `a + a + a` and `Vec<Vec<T>>` are deep trees
//! too. So it is overestimated, by counting every token since an expression last certainly ended.

use std::{panic, thread};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::error::{Error, Result, SpannedError};
use crate::tokens::{Tokens, trees};

/// Enough for [`MAX_DEPTH`] in an unoptimised build. Only the pages in use take memory.
const STACK_BYTES: usize = 1 << 30;

const MAX_DEPTH: usize = 16_000;

/// The depth that a pair of brackets adds, which allows 250 nested pairs.
const BRACKET_DEPTH: usize = 64;

/// Runs `work` on a new thread, which has stack for the deepest syntax accepted. Ending the thread
/// also frees the thread-local table in which proc-macro2 keeps every file that it has read.
pub(crate) fn on_large_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

pub(crate) fn check(tokens: TokenStream) -> Result<()> {
    check_from(tokens, 0)
}

fn check_from(tokens: TokenStream, outer: usize) -> Result<()> {
    let tokens = trees(tokens);
    let mut run = 0;
    // Generic arguments and closures nest across commas.
    let mut unclosed = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        run += 1;
        if outer + run > MAX_DEPTH {
            let message = "this is nested too deeply to bundle; split it into smaller parts";
            return Err(SpannedError::at(token.span(), message));
        }
        let before_literal = || matches!(tokens.get(at + 1), Some(TokenTree::Literal(_)));
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => (run, unclosed) = (0, 0),
                ',' => run = unclosed,
                '<' | '|' if before_literal() => unclosed = unclosed.saturating_sub(1),
                '<' | '|' => unclosed += 1,
                '>' if tokens.is_op(at.wrapping_sub(1), "=>") => (run, unclosed) = (0, 0),
                '#' => run -= 1,
                _ => {}
            },
            TokenTree::Group(group) => {
                check_from(group.stream(), outer + run + BRACKET_DEPTH)?;
                let next_begins = tokens.is_op(at + 1, "#")
                    || tokens.ident(at + 1).is_some_and(|next| next != "else" && next != "as");
                if group.delimiter() == Delimiter::Brace && next_begins {
                    run = unclosed;
                } else if tokens.is_op(at.wrapping_sub(1), "#") {
                    run -= 1;
                }
            }
            TokenTree::Literal(_) => run -= 1,
            TokenTree::Ident(_) => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::negations("!", false)]
    #[case::sum("a + ", false)]
    #[case::generics("M<A, ", false)]
    #[case::closures("|a, b| ", false)]
    #[case::else_if("if a {} else ", false)]
    #[case::table("-1, 1 << 2, ", true)]
    #[case::functions("#[inline] fn f() {} ", true)]
    #[case::arms("A | B => f(), ", true)]
    fn tells_depth_from_length(#[case] piece: &str, #[case] is_flat: bool) {
        assert_eq!(check(piece.repeat(20_000).parse().unwrap()).is_ok(), is_flat);
    }
}
