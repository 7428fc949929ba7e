//! `use` and `extern crate`.
//!
//! In edition 2015 a `use` path starts at the crate root, and in later ones where it is written.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::linker::{Context, Linker};
use crate::model::{BINARY, Edition, Result, SpannedError};
use crate::names::{Kind, Namespace, ScopeId, dollar_crate_of};
use crate::tokens::{Tokens, is_any, name, regroup, respan, stream, trees};

/// Ends a cycle of imports, which rustc would reject.
const MAX_IMPORTS_FOLLOWED: usize = 16;

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "str", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

/// The items of the prelude that can start an import, or that are worth renaming.
const PRELUDE: [&str; 17] = [
    "Box",
    "Clone",
    "Default",
    "Err",
    "From",
    "Into",
    "IntoIterator",
    "Iterator",
    "None",
    "Ok",
    "Option",
    "Ord",
    "Result",
    "Some",
    "String",
    "Vec",
    "drop",
];

impl Linker<'_> {
    pub(super) fn use_tree(&mut self, tree: &[TokenTree], context: Context) -> Result<TokenStream> {
        self.tree(tree, self.source_edition == Edition::E2015, context)
    }

    fn tree(
        &mut self,
        tree: &[TokenTree],
        is_global: bool,
        context: Context,
    ) -> Result<TokenStream> {
        let has_colons = tree.is_op(0, "::");
        let (is_global, start) = (is_global || has_colons, if has_colons { 2 } else { 0 });
        if let Some(list) = tree.delimited(start, Delimiter::Brace) {
            let (tokens, mut linked) = (trees(list.stream()), TokenStream::new());
            for piece in tokens.split_inclusive(|token| [token.clone()].is_op(0, ",")) {
                let (piece, comma) =
                    piece.split_at(piece.len() - usize::from(piece.is_op(piece.len() - 1, ",")));
                linked.extend([self.tree(piece, is_global, context)?, stream(comma)]);
            }
            return Ok(regroup(list, linked).into());
        }
        if tree.is_op(0, "$") && tree.is_word(1, "crate") {
            return Ok(self.after_dollar_crate(tree));
        }
        let Some(first) = tree.ident(start) else { return Ok(stream(tree)) };
        let rest = &tree[start + 1..];
        let is_whole = !rest.is_op(0, "::");
        let Some(path) = self.start(first, is_global, is_whole, context)? else {
            return Ok(stream(tree));
        };

        let keeps_name =
            path.clone().into_iter().last().is_some_and(|last| [last].ident(0) == Some(first));
        let alias = respan(quote!(as #first), first.span());
        let path = respan(path, tree[0].span());
        Ok(match rest.delimited(2, Delimiter::Brace) {
            _ if keeps_name || first == "crate" => quote!(#path #(#rest)*),
            None if rest.is_empty() => quote!(#path #alias),
            None => quote!(#path #(#rest)*),
            Some(list) => {
                let leaves = trees(list.stream());
                let named = leaves.iter().enumerate().map(|(at, token)| {
                    let is_bare = at + 1 == leaves.len() || leaves.is_op(at + 1, ",");
                    let alias = (is_bare && leaves.is_word(at, "self")).then_some(&alias);
                    quote!(#token #alias)
                });
                let (colons, list) = (&rest[..2], regroup(list, named.collect()));
                quote!(#path #(#colons)* #list)
            }
        })
    }

    /// What replaces the first segment of an import, with any `::` before it.
    fn start(
        &self,
        first: &Ident,
        is_global: bool,
        is_whole: bool,
        context: Context,
    ) -> Result<Option<TokenStream>> {
        if is_any(first, &["self", "super"]) {
            return Ok(None);
        }
        if let Some(krate) = dollar_crate_of(first) {
            return Ok(Some(self.root_path(krate)));
        }
        if first == "crate" {
            return self.crate_keyword_path(first, context).map(Some);
        }
        if is_global {
            let path = self.global(first, context);
            // Nothing but `std` is sure to be found without `::` in every edition.
            let is_plain_std = first == "std" && self.source_edition == Edition::E2015;
            return Ok(path.filter(|_| !is_plain_std));
        }
        if is_whole && let Some(path) = self.bare_macro(first, context) {
            return Ok(Some(path));
        }
        let namespaces = if is_whole { &Namespace::ALL[..] } else { &[Namespace::Type] };
        let binding_scope = self.binding_scope(context.scope, first, namespaces);
        if binding_scope.is_none() && self.is_crate(first, context) {
            return Ok(self.other_crate(first, context, true));
        }
        if self.edition > Edition::E2015 {
            return Ok(None);
        }
        let module = self.names.module_of(context.scope);
        Ok(match binding_scope {
            Some(block) if block != module && !self.is_hoisted(first, context) => {
                Some(self.through_block(first, block, context)?)
            }
            Some(_) if first == "std" => None,
            None if is_any(first, &PRIMITIVES) => Some(quote!(std::primitive::#first)),
            None if is_any(first, &PRELUDE) => Some(quote!(std::prelude::v1::#first)),
            _ if module == self.names.root(BINARY) && !context.is_template => None,
            _ => Some(quote!(self::#first)),
        })
    }

    fn is_crate(&self, ident: &Ident, context: Context) -> bool {
        let mut crates = [self.krate].into_iter().chain(context.keyword_crate);
        crates.any(|krate| self.names.extern_crate(krate, &name(ident)).is_some())
    }

    /// Whether `ident` is declared in a macro's braces rather than a block, and so belongs to the
    /// module.
    fn is_hoisted(&self, ident: &Ident, context: Context) -> bool {
        let module = self.names.module_of(context.scope);
        (context.is_argument || context.is_template)
            && self.binding_scope(module, ident, &[Namespace::Type]).is_some()
    }

    /// A path from the root to what a block knows as `ident`.
    fn through_block(
        &self,
        ident: &Ident,
        block: ScopeId,
        context: Context,
    ) -> Result<TokenStream> {
        let resolution = self.names.binds(block, ident, Namespace::Type);
        let is_local = resolution.nodes.iter().any(|&node| self.names[node].scope == block);
        let imports = resolution.via.iter().filter_map(|&node| match &self.names[node].kind {
            Kind::Import(import) if self.names[node].scope == block => Some((node, import)),
            _ => None,
        });
        let import = imports
            .filter(|&(node, _)| !is_local && !self.names.is_extern_crate(node))
            .filter(|&(node, _)| self.names[node].name.as_ref().is_none_or(|bound| bound == ident))
            .filter(|(_, import)| import.path.segments.first() != Some(ident))
            .min_by_key(|(_, import)| import.is_glob);
        let import = import.filter(|_| context.imports_followed < MAX_IMPORTS_FOLLOWED);
        let Some((import, [first, rest @ ..])) = import.map(|(_, it)| (it, &it.path.segments[..]))
        else {
            return Err(SpannedError::at(
                ident.span(),
                format!(
                    "edition 2015 cannot import from `{ident}`, which is declared inside a \
                     function; move it out of the function"
                ),
            ));
        };
        let context =
            Context { scope: block, imports_followed: context.imports_followed + 1, ..context };
        let start = self.start(first, import.path.is_global, false, context)?;
        let start = start.unwrap_or_else(|| first.to_token_stream());
        let last = import.is_glob.then_some(ident).into_iter();
        Ok(quote!(#start #(::#rest)* #(::#last)*))
    }

    /// Links `extern crate name as alias`, whose attributes are already in `linked`.
    /// True if nothing is left of it.
    pub(super) fn extern_crate(
        &self,
        item: &[TokenTree],
        context: Context,
        linked: &mut Vec<TokenTree>,
    ) -> bool {
        let visibility = linked.visibility_before(linked.len());
        let attributes = linked.attributes_before(visibility);
        let Some(ident) = item.ident(2) else {
            linked.extend_from_slice(item);
            return false;
        };
        let bound = item.ident(4).unwrap_or(ident);
        let krate = match self.names.extern_crate(self.krate, &name(ident)) {
            _ if ident == "self" => Some(self.krate),
            known => known.flatten(),
        };
        let is_at_root = context.scope == self.names.root(BINARY);
        let is_there = match krate {
            Some(krate) if self.provided_name(krate).is_some() => {
                is_at_root
                    && self.edition == Edition::E2015
                    && self.provided_name(krate).as_ref() == Some(bound)
            }
            Some(krate) if krate != BINARY => {
                self.modules[krate].as_ref().is_none_or(|module| is_at_root && module == bound)
            }
            _ => is_at_root && bound == "std",
        };
        if is_there {
            linked.truncate(attributes.last().map_or(visibility, |first| first.0));
            return true;
        }
        // `#[macro_use]` is dropped, since the macros' calls get full paths.
        for (start, _) in attributes.iter().filter(|(_, meta)| meta.is_word(0, "macro_use")) {
            linked.drain(*start..start + 2);
        }
        match krate.map(|krate| self.root_path(krate)) {
            Some(path) => linked.extend(respan(quote!(use #path as #bound), item[0].span())),
            None => linked.extend_from_slice(item),
        }
        false
    }
}
