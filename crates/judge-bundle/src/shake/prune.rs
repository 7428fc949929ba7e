//! Takes the dead nodes out of the syntax trees.

use std::collections::HashSet;
use std::mem;
use std::slice::Iter;

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Attribute, ImplItem, Item, TraitItem, UseTree};

use super::calls::Plan;
use crate::model::Program;
use crate::names::{Kind, Names, NodeId};
use crate::tokens::respan;

pub(super) fn prune(program: &mut Program, names: &Names, live: &HashSet<NodeId>, plan: &Plan) {
    for (id, krate) in program.crates.iter_mut().enumerate() {
        let root = names.root_node(id);
        krate.file.take_if(|_| !live.contains(&root));
        if let Some(file) = &mut krate.file {
            Pruner { names, live, plan }.list(&mut file.items, root, &Pruner::item);
        }
    }
}

/// An element of a list in which a macro call can appear: an item, or a member of a trait or impl.
trait Element: Parse + ToTokens {
    fn attributes_of_call(&self) -> &[Attribute];
    fn expanded(file: &syn::File) -> Vec<Self>;
}

impl Element for Item {
    fn attributes_of_call(&self) -> &[Attribute] {
        if let Self::Macro(call) = self { &call.attrs } else { &[] }
    }

    fn expanded(file: &syn::File) -> Vec<Self> {
        file.items.clone()
    }
}

impl Element for TraitItem {
    fn attributes_of_call(&self) -> &[Attribute] {
        if let Self::Macro(call) = self { &call.attrs } else { &[] }
    }

    fn expanded(file: &syn::File) -> Vec<Self> {
        if let [Item::Trait(wrapper)] = &file.items[..] {
            wrapper.items.clone()
        } else {
            Vec::new()
        }
    }
}

impl Element for ImplItem {
    fn attributes_of_call(&self) -> &[Attribute] {
        if let Self::Macro(call) = self { &call.attrs } else { &[] }
    }

    fn expanded(file: &syn::File) -> Vec<Self> {
        if let [Item::Impl(wrapper)] = &file.items[..] { wrapper.items.clone() } else { Vec::new() }
    }
}

struct Pruner<'a> {
    names: &'a Names,
    live: &'a HashSet<NodeId>,
    plan: &'a Plan,
}

impl Pruner<'_> {
    /// Removes the dead elements, and those for which `prune` returns false.
    fn list<T: Element>(
        &self,
        list: &mut Vec<T>,
        owner: NodeId,
        prune: &dyn Fn(&Self, &mut T, NodeId) -> bool,
    ) {
        for (mut element, &node) in mem::take(list).into_iter().zip(&self.names[owner].children) {
            match &self.names[node].kind {
                _ if !self.live.contains(&node) => {}
                Kind::Call(expansion) if self.plan.replaced.contains(&node) => {
                    let mut made = T::expanded(&expansion.outcomes[0].file);
                    self.list(&mut made, node, prune);
                    // The call's conditions hold for each item that it makes.
                    let attributes = element.attributes_of_call().iter();
                    let conditions: Vec<_> =
                        attributes.filter(|it| it.path().is_ident("cfg")).collect();
                    list.extend(made.into_iter().map(|item| match conditions[..] {
                        [] => item,
                        _ => syn::parse2(quote!(#(#conditions)* #item)).unwrap_or(item),
                    }));
                }
                _ if prune(self, &mut element, node) => list.push(element),
                _ => {}
            }
        }
    }

    /// Removes the dead parts of an item, and returns whether anything is left.
    fn item(&self, item: &mut Item, node: NodeId) -> bool {
        match item {
            Item::Mod(module) => {
                module.content.iter_mut().for_each(|it| self.list(&mut it.1, node, &Self::item))
            }
            Item::Trait(item) => self.list(&mut item.items, node, &|_, _, _| true),
            Item::Impl(item) => self.list(&mut item.items, node, &|_, _, _| true),
            Item::ForeignMod(item) => {
                let mut nodes = self.names[node].children.iter();
                item.items.retain(|_| nodes.next().is_some_and(|node| self.live.contains(node)));
            }
            Item::Macro(item) => {
                if let Some(trim) = self.plan.trims.get(&node) {
                    item.mac.tokens = trim.apply(item.mac.tokens.clone());
                }
            }
            Item::Use(item) => {
                let leaves = &self.names[node].children;
                if leaves.iter().all(|leaf| self.live.contains(leaf)) {
                    return true;
                }
                let Some(tree) = self.tree(item.tree.clone(), &mut leaves.iter()) else {
                    return false;
                };
                item.tree = tree;
            }
            _ => {}
        }
        true
    }

    fn tree(&self, tree: UseTree, leaves: &mut Iter<NodeId>) -> Option<UseTree> {
        match tree {
            UseTree::Path(mut path) => {
                *path.tree = self.tree(*path.tree, leaves)?;
                Some(UseTree::Path(path))
            }
            UseTree::Group(mut group) => {
                group.items =
                    group.items.into_iter().filter_map(|it| self.tree(it, leaves)).collect();
                let tokens = match group.items.first()? {
                    UseTree::Name(leaf) if leaf.ident == "self" => group.to_token_stream(),
                    UseTree::Rename(leaf) if leaf.ident == "self" => group.to_token_stream(),
                    only if group.items.len() == 1 => only.to_token_stream(),
                    _ => group.to_token_stream(),
                };
                // Drop the spans, since the list's original layout no longer fits.
                syn::parse2(respan(tokens, Span::call_site())).ok()
            }
            leaf => leaves.next().is_some_and(|node| self.live.contains(node)).then_some(leaf),
        }
    }
}
