//! Removes the attributes that do nothing for a submission, or could stop it compiling.

use std::convert::Infallible;
use std::mem;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Attribute, parse_quote};

use crate::macros::{self, Definition};
use crate::model::{BINARY, Program, lints};
use crate::tokens::{
    Tokens, descend, find, is_any, name, regroup, split_commas, stream, string_value, trees,
};

/// Tidies every crate. The binary keeps its documentation and its `allow`s if `is_readable`.
pub(crate) fn tidy(program: &mut Program, is_readable: bool) {
    let mut features = Vec::new();
    let mut recursion_limit = None;
    for (id, _, file) in program.files_mut() {
        Tidy { keeps_docs: is_readable && id == BINARY }.visit_file_mut(file);
        // These apply to a whole crate, and the bundle is a single crate.
        for attribute in mem::take(&mut file.attrs) {
            let meta = trees(attribute.meta.to_token_stream());
            match meta.ident(0).map(name).unwrap_or_default().as_str() {
                "feature" => features.push(attribute),
                "recursion_limit" => {
                    let limit = meta.last().and_then(string_value);
                    recursion_limit = recursion_limit.max(limit.and_then(|it| it.parse().ok()));
                }
                "no_std" | "crate_name" | "crate_type" | "no_builtins" => {}
                "type_length_limit" if id != BINARY => {}
                _ => file.attrs.push(attribute),
            }
        }
    }
    if let Some(root) = &mut program.crates[BINARY].file {
        root.attrs.extend(features);
        let limit = recursion_limit.map(|limit: usize| limit.to_string());
        root.attrs.extend(limit.map(|limit| parse_quote!(#![recursion_limit = #limit])));
    }
}

struct Tidy {
    keeps_docs: bool,
}

impl Tidy {
    /// Whether an attribute, given as its contents, can be removed.
    fn is_removable(&self, meta: &[TokenTree]) -> bool {
        let Some(key) = meta.ident(0) else { return false };
        let list = || meta.group(1).map(|list| trees(list.stream())).unwrap_or_default();
        match key.to_string().as_str() {
            "deny" | "forbid" | "warn" | "clippy" | "diagnostic" => true,
            // A `doc = include_str!(..)` always goes, since the judge does not have the file.
            "doc" => !self.keeps_docs || meta.get(2).and_then(string_value).is_none(),
            "must_use" | "deprecated" | "rustfmt" => !self.keeps_docs,
            "allow" | "expect" => !self.keeps_docs && split_commas(&list()).all(only_warns),
            "cfg_attr" => split_commas(&list()).skip(1).all(|inner| self.is_removable(inner)),
            _ => false,
        }
    }

    /// Attributes in a template can go too, but not those that are passed on to another macro,
    /// whose rules may ask for them.
    fn template(&self, tokens: TokenStream) -> TokenStream {
        let tokens = trees(tokens);
        let mut kept = TokenStream::new();
        let mut at = 0;
        while at < tokens.len() {
            if tokens.is_op(at, "#")
                && let Some(meta) = tokens.delimited(at + 1, Delimiter::Bracket)
                && find(meta.stream(), |tokens, at| tokens.is_op(at, "$")).is_none()
                && self.is_removable(&trees(meta.stream()))
            {
                at += 2;
                continue;
            }
            let end = match Definition::at(&tokens, at) {
                Some(definition) => definition.end,
                None if tokens.arguments(at).is_some() => at + 2,
                None => {
                    kept.extend([descend(&tokens[at], |inner| self.template(inner))]);
                    at += 1;
                    continue;
                }
            };
            kept.extend(tokens[at..end].iter().cloned());
            at = end;
        }
        kept
    }
}

impl VisitMut for Tidy {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !self.is_removable(&trees(attribute.meta.to_token_stream())));
        for attribute in attributes {
            if let syn::Meta::List(list) = &mut attribute.meta
                && is_any(&list.path.segments[0].ident, &["allow", "expect"])
            {
                // Older compilers know neither `expect` nor `reason`.
                list.path = Ident::new("allow", list.path.segments[0].ident.span()).into();
                let tokens = trees(list.tokens.clone());
                let lints = split_commas(&tokens).filter(|lint| !lint.is_word(0, "reason"));
                let lints = lints.map(stream);
                list.tokens = quote!(#(#lints),*);
            }
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let mut tokens = mem::take(&mut call.tokens);
        if call.path.is_ident("macro_rules") {
            Ok(tokens) = macros::map_templates(tokens, |it| Ok::<_, Infallible>(self.template(it)));
        }
        call.tokens = deny_to_allow(tokens);
    }
}

fn only_warns(lint: &[TokenTree]) -> bool {
    let lint = lint.ident(0).map(name).unwrap_or_default();
    lint == "reason" || lints::only_warns(&lint)
}

/// Turns `#[deny(..)]` and `#[forbid(..)]` into `#[allow(..)]`, which matches the same rules.
fn deny_to_allow(tokens: TokenStream) -> TokenStream {
    let tokens = trees(tokens);
    let softened = tokens.iter().enumerate().map(|(at, token)| {
        let hash = at.wrapping_sub(1 + usize::from(tokens.is_op(at.wrapping_sub(1), "!")));
        if let Some(group) = tokens.delimited(at, Delimiter::Bracket)
            && tokens.is_op(hash, "#")
            && let [TokenTree::Ident(level), lints] = &trees(group.stream())[..]
            && is_any(level, &["deny", "forbid"])
        {
            let allow = Ident::new("allow", level.span());
            return regroup(group, quote!(#allow #lints));
        }
        descend(token, deny_to_allow)
    });
    softened.collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::Edition::E2021;
    use crate::testing::Sample;

    #[rstest]
    #[case::lints(
        "#![deny(warnings)] #[forbid(unsafe_code)] #[allow(unused)] fn f() {}",
        "mod kit { fn f() {} }"
    )]
    #[case::speed("/** Doc */ #[must_use] #[inline] #[cold] fn f() {}", "{ #[inline] #[cold] fn f")]
    #[case::denied_by_default(
        "#[expect(overflowing_literals)] const A: u8 = 256;",
        "#[allow(overflowing_literals)] const"
    )]
    #[case::argument(
        r#"m!(#[doc = "a"] #[deny(unused)] x);"#,
        r#"m!(#[doc = "a"] #[allow(unused)] x)"#
    )]
    #[case::limit(r#"#![recursion_limit = "999"]"#, r#"#![recursion_limit = "999"] use kit"#)]
    fn keeps_only_what_matters(#[case] kit: &str, #[case] expected: &str) {
        Sample::moved(kit, E2021, E2021).assert_has(expected);
    }
}
