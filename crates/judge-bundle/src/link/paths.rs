//! Paths in code, and in `pub(..)`.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::linker::{Context, Linker};
use crate::macros;
use crate::model::{BINARY, CrateId, Edition, Result, SpannedError};
use crate::names::{Namespace, dollar_crate_of};
use crate::tokens::{PathStart, TokenPath, Tokens, name, respan, stream, trees, walk};

impl Linker<'_> {
    /// The path `run`, which starts at `at`. Only its first segment can need to change.
    pub(super) fn path(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        run: &TokenPath,
        context: Context,
    ) -> Result<TokenStream> {
        let first = run.segments[0];
        let after_first = run.end - 3 * (run.segments.len() - 1);
        let has_more = tokens.is_op(after_first, "::") && !tokens.is_op(after_first + 2, "<");
        let start = match run.start {
            PathStart::Tail => None,
            PathStart::DollarCrate => return Ok(self.after_dollar_crate(&tokens[at..run.end])),
            PathStart::Global => self.global(first, context).map(|start| match start {
                // Edition 2015 reads `dyn ::a` as the path `dyn::a`.
                _ if tokens.is_word(at.wrapping_sub(1), "dyn")
                    && start.to_string().starts_with("::") =>
                {
                    start.into_iter().skip(2).collect()
                }
                _ => start,
            }),
            PathStart::Plain if dollar_crate_of(first).is_some() => {
                dollar_crate_of(first).map(|krate| self.root_path(krate))
            }
            PathStart::Plain if first == "crate" && has_more => {
                Some(self.crate_keyword_path(first, context)?)
            }
            PathStart::Plain if has_more => {
                match self.binding_scope(context.scope, first, &[Namespace::Type]) {
                    // In a template, a crate must be found from wherever it is expanded.
                    Some(_) if !context.is_template || !self.is_crate_import(first, context) => {
                        None
                    }
                    _ => self.other_crate(first, context, false),
                }
            }
            PathStart::Plain if tokens.arguments(run.end).is_some() => {
                self.bare_macro(first, context)
            }
            PathStart::Plain => None,
        };
        Ok(match start {
            Some(start) => {
                let (start, rest) =
                    (respan(start, tokens[at].span()), &tokens[after_first..run.end]);
                quote!(#start #(#rest)*)
            }
            None => stream(&tokens[at..run.end]),
        })
    }

    /// A path that starts with `$crate`, with the library's module after that.
    pub(super) fn after_dollar_crate(&self, path: &[TokenTree]) -> TokenStream {
        let (dollar_crate, rest) = path.split_at(2);
        let module = self.modules[self.krate].iter();
        let module = respan(quote!(#(:: #module)*), path[1].span());
        quote!(#(#dollar_crate)* #module #(#rest)*)
    }

    /// Whether `ident` is only bound by an `extern crate` of that name.
    fn is_crate_import(&self, ident: &Ident, context: Context) -> bool {
        let scope = self.binding_scope(context.scope, ident, &[Namespace::Type]);
        let resolution = scope.map(|scope| self.names.binds(scope, ident, Namespace::Type));
        resolution
            .is_some_and(|it| it.via.last().is_some_and(|&via| self.names.is_extern_crate(via)))
    }

    /// The path that replaces the keyword `crate`.
    pub(super) fn crate_keyword_path(
        &self,
        keyword: &Ident,
        context: Context,
    ) -> Result<TokenStream> {
        let message = "`crate` in this macro means a different crate to each of its callers, \
                       and a bundle has one copy of it; write `$crate`, or pass the path in";
        Ok(self.root_path(
            context.keyword_crate.ok_or_else(|| SpannedError::at(keyword.span(), message))?,
        ))
    }

    /// What replaces `::first`.
    pub(super) fn global(&self, first: &Ident, context: Context) -> Option<TokenStream> {
        let keyword_crate = context.keyword_crate.unwrap_or(self.krate);
        let known = self.names.extern_crate(self.krate, &name(first));
        if self.source_edition == Edition::E2015 && known.is_none() {
            let root = self.root_path(keyword_crate);
            return Some(quote!(#root::#first));
        }
        match known.or(self.names.extern_crate(keyword_crate, &name(first)))? {
            Some(krate) => Some(self.root_path(krate)),
            None => Some(
                self.standard_crate(first, true).map_or(quote!(::#first), |std| quote!(::#std)),
            ),
        }
    }

    /// What replaces `first`, if nothing in scope has that name and so it is a crate.
    pub(super) fn other_crate(
        &self,
        first: &Ident,
        context: Context,
        is_import: bool,
    ) -> Option<TokenStream> {
        let known_to = |krate| self.names.extern_crate(krate, &name(first));
        let Some(krate) = known_to(self.krate).or_else(|| known_to(context.keyword_crate?))? else {
            return self.standard_crate(first, is_import).map(ToTokens::into_token_stream);
        };
        (!self.is_found_as(krate, first, context)).then(|| self.root_path(krate))
    }

    /// Whether the bare name `ident` still leads to `krate`.
    fn is_found_as(&self, krate: CrateId, ident: &Ident, context: Context) -> bool {
        let is_at_root = self.names.module_of(context.scope) == self.names.root(BINARY);
        match self.provided_name(krate) {
            Some(name) => name == *ident && self.edition > Edition::E2015,
            None => {
                is_at_root && !context.is_template && self.modules[krate].as_ref() == Some(ident)
            }
        }
    }

    /// Notes the crates that are named among a macro's arguments, other than at the start of a
    /// path.
    pub(super) fn note_passed_crates(
        &mut self,
        callee: &Ident,
        arguments: &Group,
        context: Context,
    ) {
        if macros::is_standard(callee) || context.is_template {
            return;
        }
        walk(arguments.stream(), &mut |tokens, at| {
            if let Some(word) = tokens.ident(at).filter(|_| !tokens.is_op(at + 1, "::"))
                && let Some(Some(krate)) = self.names.extern_crate(self.krate, &name(word))
                && (self.modules[krate].is_some() || self.provided_name(krate).is_some())
                && !self.is_found_as(krate, word, context)
                && self.binding_scope(context.scope, word, &[Namespace::Type]).is_none()
            {
                self.passed_crates.insert(name(word), krate);
            }
        });
    }

    /// Gives `std` in place of a path's first segment `core` or `alloc`. It has all of both, and
    /// needs no `extern crate`.
    fn standard_crate(&self, first: &Ident, is_from_root: bool) -> Option<Ident> {
        let core_is_known = self.edition > Edition::E2015 || !is_from_root;
        let stays = first == "std"
            || first == "proc_macro"
            || first == "test"
            || (first == "core" && core_is_known);
        (!stays).then(|| Ident::new("std", first.span()))
    }

    /// The new contents of `pub(..)`, if that is what `group` is.
    ///
    /// `pub(crate)` must not become wider. An item that it hid could otherwise be chosen by a
    /// method call or a glob import.
    pub(super) fn restriction(
        &mut self,
        group: &Group,
        context: Context,
    ) -> Result<Option<TokenStream>> {
        let tokens = trees(group.stream());
        if tokens.is_word(0, "in") {
            let (keyword, path) = (&tokens[0], self.use_tree(&tokens[1..], context)?);
            return Ok(Some(quote!(#keyword #path)));
        }
        let keyword_crate = context.keyword_crate.filter(|&keyword_crate| keyword_crate != BINARY);
        let Some(keyword_crate) =
            keyword_crate.filter(|_| tokens.len() == 1 && tokens.is_word(0, "crate"))
        else {
            return Ok(None);
        };
        let root = self.root_path(keyword_crate);
        let is_below_root = !context.is_template
            && !context.is_argument
            && self.names.parent_module(context.scope) == Some(self.names.root(keyword_crate));
        let restriction = if is_below_root { quote!(super) } else { quote!(in #root) };
        Ok(Some(respan(restriction, tokens[0].span())))
    }
}
