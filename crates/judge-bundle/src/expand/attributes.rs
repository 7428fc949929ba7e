//! Attribute macros and derives.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;

use super::recorder::Callee;
use super::walker::CrateWalker;
use crate::macros::{self, ProcMacroKind};
use crate::model::Result;
use crate::names::ScopeId;
use crate::tokens::{
    TokenPath, Tokens, descend, name, regroup, split_commas, stream, trees,
    without_invisible_groups,
};

impl CrateWalker<'_, '_> {
    /// If `tokens` start with an item that has a procedural macro among its attributes, returns the
    /// output of the first such macro, its name, and the item's length.
    pub(super) fn attributes(
        &mut self,
        tokens: &[TokenTree],
        scope: ScopeId,
    ) -> Result<Option<(TokenStream, Ident, usize)>> {
        for (at, meta) in attributes(tokens) {
            let run = TokenPath::at(&meta, 0);
            let attribute = run.as_ref().and_then(|run| self.procedural(run, scope));
            let attribute =
                attribute.filter(|callee| callee.declaration.kind == ProcMacroKind::Attribute);
            let derive = || derives(&meta).iter().find_map(|path| self.derive(path, scope));
            let Some(callee) = attribute.or_else(derive) else { continue };
            let Some(length) = macros::fragment_length("item", tokens) else { break };
            let expansion = if callee.declaration.kind == ProcMacroKind::Attribute {
                let item = stream(&[&tokens[..at], &tokens[at + 2..length]].concat());
                let list = run.and_then(|run| meta.group(run.end)).map(|list| list.stream());
                self.run(&callee, list.unwrap_or_default(), item.clone(), item)?
            } else {
                self.derive_all(&tokens[..length], scope)?
            };
            return Ok(Some((expansion, callee.written, length)));
        }
        Ok(None)
    }

    fn derive(&self, path: &[TokenTree], scope: ScopeId) -> Option<Callee> {
        let callee = self.procedural(&TokenPath::at(path, 0)?, scope);
        callee.filter(|callee| matches!(callee.declaration.kind, ProcMacroKind::Derive(_)))
    }

    /// The item with only the compiler's own derives, and then the output of the others.
    fn derive_all(&mut self, item: &[TokenTree], scope: ScopeId) -> Result<TokenStream> {
        let (mut kept, mut callees, mut end) = (TokenStream::new(), Vec::new(), 0);
        for (at, meta) in attributes(item) {
            end = at + 2;
            let (mut built_in, known) = (Vec::new(), callees.len());
            for path in derives(&meta) {
                match self.derive(&path, scope) {
                    Some(callee) => callees.push(callee),
                    None => built_in.push(stream(&path)),
                }
            }
            if callees.len() == known {
                kept.extend(stream(&item[at..end]));
            } else if let (false, Some(brackets), Some(list)) =
                (built_in.is_empty(), item.group(at + 1), meta.group(1))
            {
                let (keyword, list) = (&meta[0], regroup(list, quote!(#(#built_in),*)));
                kept.extend([item[at].clone(), regroup(brackets, quote!(#keyword #list))]);
            }
        }
        kept.extend(stream(&item[end..]));
        let input = without_attributes(stream(item), &["derive".into()]);
        let mut derived = TokenStream::new();
        for callee in &callees {
            derived.extend(self.run(callee, quote!(), input.clone(), quote!())?);
            if let ProcMacroKind::Derive(helpers) = &callee.declaration.kind {
                kept = without_attributes(kept, helpers);
            }
        }
        Ok(quote!(#kept #derived))
    }
}

/// The attributes that `tokens` start with: where each is, and its contents.
fn attributes(tokens: &[TokenTree]) -> impl Iterator<Item = (usize, Vec<TokenTree>)> {
    (0..).step_by(2).map_while(|at| Some((at, attribute_at(tokens, at)?)))
}

fn attribute_at(tokens: &[TokenTree], at: usize) -> Option<Vec<TokenTree>> {
    let brackets =
        tokens.delimited(at + 1, Delimiter::Bracket).filter(|_| tokens.is_op(at, "#"))?;
    Some(trees(without_invisible_groups(brackets.stream())))
}

/// The paths in `derive(..)`, if that is what the attribute is.
fn derives(meta: &[TokenTree]) -> Vec<Vec<TokenTree>> {
    let list = meta.group(1).filter(|_| meta.is_word(0, "derive"));
    split_commas(&list.map(|it| trees(it.stream())).unwrap_or_default()).map(Vec::from).collect()
}

/// `tokens` without the attributes of these names, at any depth.
fn without_attributes(tokens: TokenStream, names: &[String]) -> TokenStream {
    let tokens = trees(tokens);
    let is_named = |at| {
        attribute_at(&tokens, at)
            .is_some_and(|it| it.ident(0).is_some_and(|key| names.contains(&name(key))))
    };
    let kept =
        (0..tokens.len()).filter(|&at| !is_named(at) && !at.checked_sub(1).is_some_and(is_named));
    kept.map(|at| descend(&tokens[at], |inner| without_attributes(inner, names))).collect()
}
