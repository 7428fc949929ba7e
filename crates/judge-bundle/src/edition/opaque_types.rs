//! From edition 2024 on, a returned `impl Trait` borrows from every lifetime in scope. Before,
//! it borrowed only from those that it named.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Lifetime, ReturnType, Signature, TypeImplTrait, TypeParamBound, parse_quote};

use super::migration::Migration;
use crate::model::Edition::E2024;
use crate::tokens::{Tokens, mentions, respan, walk};

/// Makes the captured lifetimes of each returned `impl Trait` explicit, where Rust has syntax for
/// it.
pub(super) fn keep_captures(file: &mut syn::File, migration: Migration) {
    if migration.crosses(E2024) {
        let mut captures = Captures { is_upgrade: migration.enters(E2024), ..Captures::default() };
        captures.visit_file_mut(file);
    }
}

#[derive(Default)]
struct Captures {
    is_upgrade: bool,
    /// The generics of the enclosing impl.
    outer: Generics,
    /// The function whose return type is being visited.
    function: Option<Signature>,
}

impl VisitMut for Captures {
    // In traits and their impls, every edition captures everything.
    fn visit_item_trait_mut(&mut self, _: &mut syn::ItemTrait) {}

    fn visit_item_impl_mut(&mut self, item: &mut syn::ItemImpl) {
        if item.trait_.is_none() {
            let outer = std::mem::replace(&mut self.outer, item.generics.clone());
            visit_mut::visit_item_impl_mut(self, item);
            self.outer = outer;
        }
    }

    fn visit_item_fn_mut(&mut self, item: &mut syn::ItemFn) {
        let outer = std::mem::take(&mut self.outer);
        visit_mut::visit_item_fn_mut(self, item);
        self.outer = outer;
    }

    fn visit_signature_mut(&mut self, signature: &mut Signature) {
        self.function = Some(signature.clone());
        if let ReturnType::Type(_, output) = &mut signature.output {
            self.visit_type_mut(output);
        }
        self.function = None;
    }

    fn visit_type_reference_mut(&mut self, _: &mut syn::TypeReference) {}

    fn visit_type_impl_trait_mut(&mut self, opaque: &mut TypeImplTrait) {
        visit_mut::visit_type_impl_trait_mut(self, opaque);
        let Some(function) = &self.function else { return };
        let generics = [&self.outer, &function.generics];
        let named = lifetimes(opaque.bounds.to_token_stream());
        let mut available = lifetimes(function.inputs.to_token_stream());
        let declared = generics.iter().flat_map(|it| it.lifetimes());
        let declared: BTreeSet<_> = declared.map(|it| it.lifetime.ident.to_string()).collect();
        available.retain(|it| it == "_");
        available.extend(declared);

        let is_explicit = |bound: &_| matches!(bound, TypeParamBound::PreciseCapture(_));
        if opaque.bounds.iter().any(is_explicit)
            || named.contains("static")
            || named.is_superset(&available)
        {
            return;
        }
        let lifetime = |name: &String| Lifetime::new(&format!("'{name}"), Span::call_site());
        if !self.is_upgrade {
            if let (1, Some(only)) = (available.len(), available.first()) {
                opaque.bounds.push(TypeParamBound::Lifetime(lifetime(only)));
            }
        } else if !mentions(function.inputs.to_token_stream(), &["impl"]) {
            // `use<..>` must list every type parameter, which an `impl Trait` argument prevents.
            let lifetimes = named.intersection(&available).map(lifetime);
            let types = generics.iter().flat_map(|it| it.type_params()).map(|it| &it.ident);
            let constants = generics.iter().flat_map(|it| it.const_params()).map(|it| &it.ident);
            let list =
                lifetimes.map(|it| quote!(#it)).chain(types.chain(constants).map(|it| quote!(#it)));
            let bound = respan(quote!(use<#(#list),*>), Span::call_site());
            opaque.bounds.push(parse_quote!(#bound));
        }
    }
}

/// The names of the lifetimes in `tokens`, with `_` for a reference without one.
fn lifetimes(tokens: TokenStream) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    walk(tokens, &mut |tokens, at| {
        if tokens.is_op(at, "'") {
            found.extend(tokens.ident(at + 1).map(ToString::to_string));
        } else if tokens.is_op(at, "&") && !tokens.is_op(at + 1, "'") {
            found.insert("_".into());
        }
    });
    found
}
