//! A macro's own variables are apart from its caller's. Once it is expanded, only names tell.

use std::collections::HashSet;

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};

use crate::tokens::{Tokens, descend, is_any, name, string_value, trees, walk};

/// The variables and labels that code declares.
#[derive(Default)]
pub(crate) struct Variables(pub(crate) Vec<Ident>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        // Other names in a pattern are those of constants and variants.
        if !name(&pattern.ident).starts_with(char::is_uppercase) {
            self.0.push(pattern.ident.clone());
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_label(&mut self, label: &syn::Label) {
        self.0.push(label.name.ident.clone());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        walk(call.tokens.clone(), &mut |tokens, at| {
            let is_keyword =
                |at| tokens.ident(at).is_some_and(|it| is_any(it, &["let", "for", "mut"]));
            let is_declared =
                is_keyword(at) && !is_keyword(at + 1) && !tokens.is_op(at.wrapping_sub(1), "&");
            let variable = tokens.ident(at + 1).filter(|_| is_declared);
            self.0.extend(variable.filter(|it| !name(it).starts_with(char::is_uppercase)).cloned());
        });
    }
}

/// Renames the variables of an expansion that are the macro's own and are among `foreign` words.
pub(crate) fn separate(
    expansion: TokenStream,
    is_own: &dyn Fn(Span) -> bool,
    foreign: &HashSet<String>,
) -> TokenStream {
    let Ok(mut statements) = syn::Block::parse_within.parse2(expansion.clone()) else {
        return expansion;
    };
    let mut variables = Variables::default();
    statements.iter().for_each(|statement| variables.visit_stmt(statement));
    let own = variables.0.iter().filter(|variable| is_own(variable.span())).map(name);
    let clashing: HashSet<_> = own.filter(|variable| foreign.contains(variable)).collect();
    if clashing.is_empty() {
        return expansion;
    }
    let mut renamer = Renamer { clashing, is_own, foreign };
    statements.iter_mut().for_each(|statement| renamer.visit_stmt_mut(statement));
    quote!(#(#statements)*)
}

struct Renamer<'a> {
    clashing: HashSet<String>,
    is_own: &'a dyn Fn(Span) -> bool,
    foreign: &'a HashSet<String>,
}

impl Renamer<'_> {
    fn new_name(&self, old: &str) -> String {
        let mut candidates = (1..).map(|number| format!("{old}_{number}"));
        candidates.find(|it| !self.foreign.contains(it)).expect("there is no last number")
    }

    fn rename(&self, ident: &mut Ident) {
        if self.clashing.contains(&name(ident)) && (self.is_own)(ident.span()) {
            *ident = Ident::new(&self.new_name(&name(ident)), ident.span());
        }
    }

    fn in_arguments(&self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let renamed = tokens.iter().enumerate().map(|(at, token)| {
            let mut token = descend(token, |inner| self.in_arguments(inner));
            let is_member =
                tokens.is_op(at.wrapping_sub(1), ".") && !tokens.is_op(at.wrapping_sub(2), "..");
            if let (TokenTree::Ident(ident), false) = (&mut token, is_member) {
                self.rename(ident);
            } else if let Some(text) = string_value(&token).filter(|_| (self.is_own)(token.span()))
            {
                let renamed = self.clashing.iter().fold(text.clone(), |text, old| {
                    let new = self.new_name(old);
                    let capture = |text: String, end| {
                        text.replace(&format!("{{{old}{end}"), &format!("{{{new}{end}"))
                    };
                    ['}', ':'].into_iter().fold(text, capture)
                });
                if renamed != text {
                    return Literal::string(&renamed).into_token_stream();
                }
            }
            token.into()
        });
        renamed.collect()
    }
}

impl VisitMut for Renamer<'_> {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.rename(&mut pattern.ident);
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_expr_path_mut(&mut self, expr: &mut syn::ExprPath) {
        if expr.qself.is_none() && expr.path.get_ident().is_some() {
            self.rename(&mut expr.path.segments[0].ident);
        }
    }

    fn visit_lifetime_mut(&mut self, label: &mut syn::Lifetime) {
        self.rename(&mut label.ident);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = self.in_arguments(call.tokens.clone());
    }
}
