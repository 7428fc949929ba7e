//! The textual scope of `macro_rules!`: a macro is visible from its definition to the end of the
//! block or module around it, or past that module if it has `#[macro_use]`.

use proc_macro2::{Ident, TokenTree};

use crate::tokens::{Tokens, name, trees};

/// The macros that are visible at one point of a pass, with a `T` that the pass keeps for each.
#[derive(Clone)]
pub(crate) struct MacroScope<T>(Vec<(String, T)>);

/// The start of a block or module.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl<T> Default for MacroScope<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> MacroScope<T> {
    pub(crate) fn define(&mut self, ident: &Ident, value: T) {
        self.0.push((name(ident), value));
    }

    /// The macro that a call of `ident` means.
    pub(crate) fn get(&self, ident: &Ident) -> Option<&T> {
        self.all_named(ident).next()
    }

    /// The macro of this name, and then the earlier ones that it shadows.
    pub(crate) fn all_named(&self, ident: &Ident) -> impl Iterator<Item = &T> + use<'_, T> {
        let wanted = name(ident);
        self.0.iter().rev().filter(move |(name, _)| *name == wanted).map(|(_, value)| value)
    }

    pub(crate) fn enter(&self) -> Mark {
        Mark(self.0.len())
    }

    pub(crate) fn defined_since(&mut self, start: Mark) -> impl Iterator<Item = &mut T> {
        self.0[start.0..].iter_mut().map(|(_, value)| value)
    }

    pub(crate) fn leave(&mut self, start: Mark) {
        self.0.truncate(start.0);
    }

    /// Leaves the module whose `mod` keyword is at `at`.
    pub(crate) fn leave_module(&mut self, start: Mark, tokens: &[TokenTree], at: usize) {
        let outer = tokens.attributes_before(tokens.visibility_before(at)).into_iter();
        let body = tokens.group(at + 2).map(|body| trees(body.stream())).unwrap_or_default();
        let starts =
            (0..).step_by(3).take_while(|&at| body.is_op(at, "#") && body.is_op(at + 1, "!"));
        let inner = starts.filter_map(|at| Some(trees(body.group(at + 2)?.stream())));
        if !outer.map(|(_, meta)| meta).chain(inner).any(|meta| meta.is_word(0, "macro_use")) {
            self.leave(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use quote::format_ident;
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::plain("#[inline] pub mod m { f!(macro_use); }", "outer")]
    #[case::outer_attribute("#[macro_use] #[inline] pub(crate) mod m {}", "inner")]
    #[case::inner_attribute("mod m { #![allow(unused)] #![macro_use] }", "inner")]
    fn only_macro_use_keeps_a_modules_macros(#[case] module: &str, #[case] expected: &str) {
        let (tokens, ident) = (trees(module.parse().unwrap()), format_ident!("a"));
        let mut macros = MacroScope::default();
        macros.define(&ident, "outer");
        let start = macros.enter();
        macros.define(&ident, "inner");
        macros.leave_module(start, &tokens, tokens.len() - 3);
        assert_eq!(macros.get(&ident), Some(&expected));
    }
}
