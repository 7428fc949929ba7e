//! Scopes inside functions and macros, made when a pass walks into them.

use proc_macro2::{Group, Ident, TokenTree};
use quote::quote;
use syn::Visibility;

use super::graph::{Kind, Names};
use super::place::Place;
use super::resolution::ScopeId;
use crate::tokens::{Tokens, is_any, name, stream, trees};

impl Names {
    /// The scope inside a pair of braces: `outer` itself, unless they declare something.
    pub(crate) fn enter_block(&mut self, outer: ScopeId, tokens: &[TokenTree]) -> ScopeId {
        let keywords = ["use", "mod", "extern", "struct", "enum", "trait"];
        if !(0..tokens.len()).any(|at| tokens.ident(at).is_some_and(|it| is_any(it, &keywords))) {
            return outer;
        }
        let scope = self.add_scope(self[outer].krate, Some(outer));
        self.declare(scope, tokens);
        self.resolve_globs(Some(scope));
        scope
    }

    /// The scope of `mod ident { body }`, written in `outer`.
    pub(crate) fn enter_module(&mut self, outer: ScopeId, ident: &Ident, body: &Group) -> ScopeId {
        let bindings = self[outer].bindings.get(&name(ident)).into_iter().flatten();
        // Two modules can share a name under different cfgs.
        let modules = bindings.filter_map(|binding| match self[binding.node].kind {
            Kind::Module(scope) => Some((self[binding.node].span().start(), scope)),
            _ => None,
        });
        if let Some((_, scope)) = modules.max_by_key(|&(start, _)| start == ident.span().start()) {
            return scope;
        }
        let node = self.add(Place::within(outer), Kind::Unloaded, Some(ident), quote!());
        let scope = self.open_module(node);
        self.declare(scope, &trees(body.stream()));
        self.resolve_globs(Some(scope));
        scope
    }

    /// Binds the local items that can start a path. The braces may be a macro's arguments instead
    /// of a block, so no binding is certain.
    fn declare(&mut self, scope: ScopeId, tokens: &[TokenTree]) {
        let place = Place { is_certain: false, ..Place::within(scope) };
        let public = Visibility::Public(Default::default());
        for at in 0..tokens.len() {
            let Some(keyword) = tokens.ident(at) else { continue };
            let statement = || {
                let end = tokens.len().min(tokens.statement_end(at) + 1);
                stream(&tokens[tokens.visibility_before(at)..end])
            };
            if let Some((ident, body)) = tokens.module(at) {
                let node = self.define(place, Kind::Unloaded, ident, &public, quote!());
                let inner = self.open_module(node);
                self.declare(inner, &trees(body.stream()));
            } else if keyword == "use"
                && let Ok(item) = syn::parse2(statement())
            {
                self.add_imports(&item, place);
            } else if keyword == "extern"
                && tokens.is_word(at + 1, "crate")
                && let Ok(item) = syn::parse2(statement())
            {
                self.add_extern_crate(&item, place);
            } else if is_any(keyword, &["struct", "enum", "trait"])
                && let Some(ident) = tokens.ident(at + 1)
            {
                self.define(place, Kind::Type, ident, &public, quote!());
            }
        }
    }
}
