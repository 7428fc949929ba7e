//! Small modules that give code what its own edition had, imported wherever they are needed.
//!
//! The import is a glob, so that it cannot collide with a name that a module has already.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::migration::Migration;
use crate::macros::Callers;
use crate::model::Edition::{self, E2021, E2024};
use crate::model::{BINARY, Part};
use crate::tokens::{Tokens, descend, is_any, mentions, regroup, trees};

pub(super) struct Shim<'a> {
    pub(super) name: &'a str,
    pub(super) items: TokenStream,
    /// The identifiers whose use shows that code needs the shim.
    pub(super) triggers: &'a [&'a str],
}

/// Imports what later editions have in their prelude.
pub(super) fn supply_prelude(parts: &mut Vec<Part>, to: Edition) {
    let prelude_2021 = Shim {
        name: "prelude_2021",
        items: quote!(
            pub use std::convert::{TryFrom, TryInto};
            pub use std::iter::FromIterator;
        ),
        triggers: &["TryFrom", "TryInto", "FromIterator", "try_from", "try_into", "from_iter"],
    };
    let prelude_2024 = Shim {
        name: "prelude_2024",
        items: quote!(
            pub use std::future::{Future, IntoFuture};
        ),
        triggers: &["Future", "IntoFuture", "into_future"],
    };
    for (edition, shim) in [(E2021, prelude_2021), (E2024, prelude_2024)] {
        shim.install(parts, to, |part| Migration { from: part.edition, to }.leaves(edition));
    }
}

impl Shim<'_> {
    /// Adds the shim, if one of the parts that it `is_for` needs it.
    pub(super) fn install(
        self,
        parts: &mut Vec<Part>,
        to: Edition,
        is_for: impl Fn(&Part) -> bool,
    ) {
        let users = || parts.iter().filter(|part| is_for(part));
        if !users().any(|part| mentions(part.tokens.clone(), self.triggers)) {
            return;
        }
        // If a macro needs the shim, so does every module that calls the macro.
        let callers = Callers::in_parts(parts);
        let needs_shim = |rules| mentions(rules, self.triggers);
        let macros: Vec<_> = users()
            .flat_map(|part| callers.leading_to_any(part.tokens.clone(), needs_shim))
            .collect();
        let mut name = self.name.to_owned();
        while parts.iter().any(|part| mentions(part.tokens.clone(), &[&name])) {
            name.push('_');
        }
        let module = Ident::new(&name, Span::call_site());
        for part in parts.iter_mut() {
            let own_triggers = self.triggers.iter().copied().filter(|_| is_for(part));
            let triggers = own_triggers.chain(macros.iter().map(String::as_str)).collect();
            let importer = Importer { import: quote!(use crate::#module::*;), triggers };
            part.tokens = importer.module(part.tokens.clone());
        }
        let (notice, tokens) = (String::new(), self.items);
        parts.push(Part { krate: BINARY, edition: to, module: Some(module), notice, tokens });
    }
}

struct Importer<'a> {
    import: TokenStream,
    triggers: Vec<&'a str>,
}

impl Importer<'_> {
    fn module(&self, contents: TokenStream) -> TokenStream {
        let mut is_needed = false;
        let contents = trees(self.search(contents, &mut is_needed));
        let is_inner_attribute =
            |&at: &usize| contents.is_op(at, "#") && contents.is_op(at + 1, "!");
        let start = 3 * (0..).step_by(3).take_while(is_inner_attribute).count();
        let (attributes, items) = contents.split_at(start);
        let import = is_needed.then_some(&self.import);
        quote!(#(#attributes)* #import #(#items)*)
    }

    /// Looks for triggers outside inner modules, and gives those their own imports.
    fn search(&self, tokens: TokenStream, is_needed: &mut bool) -> TokenStream {
        let tokens = trees(tokens);
        let searched = tokens.iter().enumerate().map(|(at, token)| {
            *is_needed |= tokens.ident(at).is_some_and(|word| is_any(word, &self.triggers));
            match tokens.module(at.wrapping_sub(2)) {
                Some((_, body)) => regroup(body, self.module(body.stream())),
                None => descend(token, |inner| self.search(inner, is_needed)),
            }
        });
        searched.collect()
    }
}
