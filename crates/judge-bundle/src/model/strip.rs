//! Applies `#[cfg]` and `#[cfg_attr]` to a syntax tree, and removes `#[test]` functions.

use std::mem;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Meta};

use super::cfg::{Cfg, Truth};
use crate::tokens::{split_commas, stream, trees};

impl Cfg {
    /// Removes what is configured out of `file`. Returns false if the whole file is.
    pub(crate) fn strip_file(&self, file: &mut syn::File) -> bool {
        Strip::new(self).survives(|strip| strip.visit_file_mut(file))
    }

    /// The same for a macro's expansion. Returns the tokens of each thing that was removed.
    pub(crate) fn strip_expansion(&self, file: &mut syn::File) -> Vec<TokenStream> {
        let mut strip = Strip { removed: Some(Vec::new()), ..Strip::new(self) };
        strip.visit_file_mut(file);
        strip.removed.unwrap_or_default()
    }

    pub(crate) fn strip_expr(&self, expr: &mut syn::Expr) {
        Strip::new(self).visit_expr_mut(expr);
    }
}

struct Strip<'a> {
    cfg: &'a Cfg,
    /// Whether a false `#[cfg]` was just seen. The innermost list being visited then removes its
    /// current element.
    is_disabled: bool,
    removed: Option<Vec<TokenStream>>,
}

impl<'a> Strip<'a> {
    fn new(cfg: &'a Cfg) -> Self {
        Self { cfg, is_disabled: false, removed: None }
    }

    fn keeps<T: ToTokens>(&mut self, element: &mut T, visit: fn(&mut Self, &mut T)) -> bool {
        let survives = self.survives(|strip| visit(strip, element));
        if let (false, Some(removed)) = (survives, &mut self.removed) {
            removed.push(element.to_token_stream());
        }
        survives
    }

    fn survives(&mut self, visit: impl FnOnce(&mut Self)) -> bool {
        let outer = mem::replace(&mut self.is_disabled, false);
        visit(self);
        !mem::replace(&mut self.is_disabled, outer)
    }

    fn apply(&mut self, mut attribute: Attribute, kept: &mut Vec<Attribute>) {
        match &mut attribute.meta {
            Meta::Path(path) if path.is_ident("test") || path.is_ident("bench") => {
                self.is_disabled = true;
            }
            Meta::List(list) if list.path.is_ident("cfg") => {
                let tokens = trees(list.tokens.clone());
                match self.cfg.evaluate(split_commas(&tokens).next().unwrap_or_default()) {
                    Truth::Known(true) => return,
                    Truth::Known(false) => self.is_disabled = true,
                    Truth::Undecided(rest) => list.tokens = rest,
                }
            }
            Meta::List(list) if list.path.is_ident("cfg_attr") => {
                let tokens = trees(list.tokens.clone());
                let mut pieces = split_commas(&tokens);
                let truth = self.cfg.evaluate(pieces.next().unwrap_or_default());
                let pieces: Vec<TokenStream> = pieces.map(stream).collect();
                match truth {
                    Truth::Known(false) => return,
                    Truth::Known(true) => {
                        for meta in pieces.into_iter().flat_map(syn::parse2) {
                            self.apply(Attribute { meta, ..attribute.clone() }, kept);
                        }
                        return;
                    }
                    Truth::Undecided(rest) => list.tokens = quote!(#rest, #(#pieces),*),
                }
            }
            _ => {}
        }
        kept.push(attribute);
    }
}

trait List<T>: Default {
    fn keep(self, test: impl FnMut(&mut T) -> bool) -> Self;
}

impl<T> List<T> for Vec<T> {
    fn keep(mut self, test: impl FnMut(&mut T) -> bool) -> Self {
        self.retain_mut(test);
        self
    }
}

impl<T, P> List<T> for Punctuated<T, P> {
    fn keep(self, mut test: impl FnMut(&mut T) -> bool) -> Self {
        self.into_pairs().filter_map(|mut pair| test(pair.value_mut()).then_some(pair)).collect()
    }
}

/// Visits each node with its list taken out, and then the list, keeping the elements that survive.
macro_rules! filter_lists {
    ($($visit:ident($node:ident.$list:ident) each $visit_element:ident;)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            let list = mem::take(&mut node.$list);
            visit_mut::$visit(self, node);
            node.$list = list.keep(|element| self.keeps(element, Self::$visit_element));
        }
    )*};
}

impl VisitMut for Strip<'_> {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        for attribute in mem::take(attributes) {
            self.apply(attribute, attributes);
        }
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        self.visit_attributes_mut(&mut module.attrs);
        if let Some((_, items)) = &mut module.content {
            items.retain_mut(|item| self.keeps(item, Self::visit_item_mut));
        }
    }

    filter_lists! {
        visit_block_mut(Block.stmts) each visit_stmt_mut;
        visit_expr_array_mut(ExprArray.elems) each visit_expr_mut;
        visit_expr_call_mut(ExprCall.args) each visit_expr_mut;
        visit_expr_closure_mut(ExprClosure.inputs) each visit_pat_mut;
        visit_expr_match_mut(ExprMatch.arms) each visit_arm_mut;
        visit_expr_method_call_mut(ExprMethodCall.args) each visit_expr_mut;
        visit_expr_struct_mut(ExprStruct.fields) each visit_field_value_mut;
        visit_expr_tuple_mut(ExprTuple.elems) each visit_expr_mut;
        visit_fields_named_mut(FieldsNamed.named) each visit_field_mut;
        visit_fields_unnamed_mut(FieldsUnnamed.unnamed) each visit_field_mut;
        visit_file_mut(File.items) each visit_item_mut;
        visit_generics_mut(Generics.params) each visit_generic_param_mut;
        visit_item_enum_mut(ItemEnum.variants) each visit_variant_mut;
        visit_item_foreign_mod_mut(ItemForeignMod.items) each visit_foreign_item_mut;
        visit_item_impl_mut(ItemImpl.items) each visit_impl_item_mut;
        visit_item_trait_mut(ItemTrait.items) each visit_trait_item_mut;
        visit_pat_struct_mut(PatStruct.fields) each visit_field_pat_mut;
        visit_signature_mut(Signature.inputs) each visit_fn_arg_mut;
        visit_type_fn_ptr_mut(TypeFnPtr.inputs) each visit_named_arg_mut;
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::testing::squeeze;

    #[rstest]
    #[case::test("#[test] fn a() {} fn b() {}", "fn b() {}")]
    #[case::field("struct S { #[cfg(test)] a: u8, b: u8 }", "struct S { b: u8 }")]
    #[case::statement("fn f() { #[cfg(test)] g(1); h(#[cfg(test)] 1, 2) }", "fn f() { h(2) }")]
    #[case::arm(
        "fn f() { match 1 { #[cfg(test)] 1 => 2, _ => 3 } }",
        "fn f() { match 1 { _ => 3 } }"
    )]
    #[case::inner("mod m { #![cfg(test)] fn f() {} }", "")]
    #[case::nested(
        "#[cfg_attr(all(), inline, cfg_attr(test, cold))] fn f() {}",
        "#[inline] fn f() {}"
    )]
    fn removes_the_nearest_element(#[case] code: &str, #[case] expected: &str) {
        let mut file = syn::parse_str(code).unwrap();
        assert!(Cfg::default().strip_file(&mut file));
        assert_eq!(squeeze(&file.to_token_stream().to_string()), squeeze(expected));
    }
}
