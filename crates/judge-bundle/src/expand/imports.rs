//! Imports of procedural macros inside functions. Those in modules are left to the shaker.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{UseTree, parse_quote};

use super::walker::CrateWalker;
use crate::names::{Namespace, NodeId, Path, ScopeId};
use crate::tokens::stream;

impl CrateWalker<'_, '_> {
    /// The `use` that `tokens` are, without the leaves that need a procedural macro's crate.
    /// None if it has no such leaf.
    pub(super) fn without_macros(
        &self,
        tokens: &[TokenTree],
        scope: ScopeId,
    ) -> Option<TokenStream> {
        let mut item: syn::ItemUse = syn::parse2(stream(tokens)).ok()?;
        let path = Path { is_global: item.leading_colon.is_some(), segments: Vec::new() };
        let mut is_changed = false;
        if !self.keeps(&mut item.tree, path, scope, &mut is_changed) {
            (item.leading_colon, item.tree) = (None, parse_quote!({}));
        }
        is_changed.then(|| item.into_token_stream())
    }

    fn keeps(
        &self,
        tree: &mut UseTree,
        mut path: Path,
        scope: ScopeId,
        is_changed: &mut bool,
    ) -> bool {
        match tree {
            UseTree::Path(step) => {
                path.segments.push(step.ident.clone());
                return self.keeps(&mut step.tree, path, scope, is_changed);
            }
            UseTree::Group(group) => {
                let leaves = std::mem::take(&mut group.items).into_iter();
                let kept = leaves.filter_map(|mut it| {
                    self.keeps(&mut it, path.clone(), scope, is_changed).then_some(it)
                });
                group.items = kept.collect();
                return !group.items.is_empty();
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.segments.extend((ident != "self").then(|| ident.clone()));
            }
            UseTree::Glob(_) => {}
        }
        let nodes = Namespace::ALL.map(|it| self.names.resolve(scope, &path, it).nodes).concat();
        let is_macro = |&node: &NodeId| {
            self.program.crates[self.names[self.names[node].scope].krate].unit.is_proc_macro
        };
        let is_kept = nodes.is_empty() || !nodes.iter().all(is_macro);
        *is_changed |= !is_kept;
        is_kept
    }
}
