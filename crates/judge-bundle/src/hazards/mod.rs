//! Finds live code that would pass the checks on this machine and still fail on the judge.

pub(crate) mod dbg;
pub(crate) mod portability;

use proc_macro2::{Delimiter, TokenTree};

use crate::model::Cfg;
use crate::tokens::{Tokens, trees};

/// If a false `#[cfg]` starts at `at`, the index after the code that it removes.
fn skip_configured_out(tokens: &[TokenTree], at: usize, cfg: &Cfg) -> Option<usize> {
    let excludes = |at| tokens.group(at).is_some_and(|it| cfg.excludes(&trees(it.stream())));
    if tokens.is_op(at, "#") && tokens.is_op(at + 1, "!") && excludes(at + 2) {
        return Some(tokens.len());
    }
    let is_last = |&at: &usize| {
        tokens.is_op(at, ";")
            || tokens.delimited(at, Delimiter::Brace).is_some() && !tokens.is_word(at + 1, "else")
    };
    (tokens.is_op(at, "#") && excludes(at + 1))
        .then(|| (at..tokens.len()).find(is_last).map_or(tokens.len(), |last| last + 1))
}
