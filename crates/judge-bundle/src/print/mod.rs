//! Turns tokens into text: the solution with its header, then each library under its notice.

mod atoms;
mod layout;
mod minify;

use proc_macro2::TokenStream;
use quote::quote;

use crate::pipeline::Part;
use crate::source::Sources;

pub(crate) struct Printer<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) header: &'a str,
    pub(crate) minify: bool,
}

impl Printer<'_> {
    pub(crate) fn print(&self, parts: &[Part]) -> String {
        let quoting = minify::quoting_macros(parts);
        let code = |tokens: TokenStream| {
            let atoms = atoms::flatten(tokens, self.sources, &quoting, !self.minify);
            if self.minify { minify::print(&atoms) } else { layout::print(&atoms) }
        };
        let mut sections =
            Vec::from_iter((!self.header.is_empty()).then(|| self.header.to_owned() + "\n"));
        for Part { module, tokens, notice, .. } in parts {
            let tokens = module
                .as_ref()
                .map_or_else(|| tokens.clone(), |name| quote!(mod #name { #tokens }));
            sections.push(format!("{notice}{}\n", code(tokens).trim()));
        }
        sections.join(if self.minify { "" } else { "\n" })
    }
}
