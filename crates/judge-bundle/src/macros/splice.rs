//! Replaces a macro call with its expansion, adding the brackets or `;` that the position needs.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::{Tokens, stream, trees};

/// The rewritten contents of one pair of brackets, so far.
pub(crate) struct Output {
    pub(crate) tokens: Vec<TokenTree>,
    /// Whether items or statements can stand here.
    pub(crate) is_braced: bool,
}

impl Output {
    pub(crate) fn new(is_braced: bool) -> Self {
        Self { tokens: Vec::new(), is_braced }
    }

    /// Adds the expansion of the call whose arguments are at `at`, and returns where that ends.
    pub(crate) fn splice(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        expansion: TokenStream,
    ) -> usize {
        let attributes = self.tokens.attributes_before(self.tokens.len());
        let start = attributes.last().map_or(self.tokens.len(), |first| first.0);
        let before = start.wrapping_sub(1);
        let starts_statement = start == 0
            || self.tokens.is_op(before, ";")
            || self.tokens.delimited(before, Delimiter::Brace).is_some()
            || self.tokens.is_op(start.wrapping_sub(3), "#") && self.tokens.group(before).is_some();
        let has_semicolon = tokens.is_op(at + 1, ";");
        let goes_on = tokens.is_op(at + 1, ".") || tokens.is_op(at + 1, "?");
        let ends_statement = has_semicolon
            || at + 1 == tokens.len()
            || tokens.delimited(at, Delimiter::Brace).is_some() && !goes_on;
        if !(self.is_braced && starts_statement && ends_statement) {
            let pieces = trees(expansion);
            // A statement or match arm that starts with a block ends with it, so the block needs
            // parentheses.
            let is_last =
                at + 1 == tokens.len() || [",", ";", ">"].iter().any(|it| tokens.is_op(at + 1, it));
            let is_whole =
                pieces.len() == 1 && (is_last || pieces.delimited(0, Delimiter::Brace).is_none());
            let whole = || Group::new(Delimiter::Parenthesis, stream(&pieces)).into();
            self.tokens.push(if is_whole { pieces[0].clone() } else { whole() });
            return at + 1;
        }
        let attributes = stream(&self.tokens.split_off(start));
        match syn::parse2::<syn::File>(expansion.clone()) {
            Ok(file) => {
                self.tokens.extend(file.items.iter().flat_map(|item| quote!(#attributes #item)));
                return at + 1 + usize::from(has_semicolon);
            }
            Err(_) if attributes.is_empty() => self.tokens.extend(expansion),
            Err(_) => self.tokens.extend(quote!(#attributes { #expansion })),
        }
        if !has_semicolon && at + 1 < tokens.len() {
            self.tokens.extend(quote!(;));
        }
        at + 1
    }

    /// Removes the last `length` tokens, and the attributes before them.
    pub(crate) fn remove_last(&mut self, length: usize) {
        let start = self.tokens.len() - length;
        let attributes = self.tokens.attributes_before(start);
        self.tokens.truncate(attributes.last().map_or(start, |first| first.0));
    }

    pub(crate) fn finish(self) -> TokenStream {
        self.tokens.into_iter().collect()
    }
}
