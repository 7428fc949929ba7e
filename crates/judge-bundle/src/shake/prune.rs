//! Takes the dead nodes out of the syntax trees.

use std::collections::HashSet;
use std::slice::Iter;

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Item, UseTree};

use crate::model::Program;
use crate::names::{Names, NodeId};
use crate::tokens::respan;

pub(super) fn prune(program: &mut Program, names: &Names, live: &HashSet<NodeId>) {
    for (id, krate) in program.crates.iter_mut().enumerate() {
        let root = names.root_node(id);
        krate.file.take_if(|_| !live.contains(&root));
        if let Some(file) = &mut krate.file {
            Pruner { names, live }.items(&mut file.items, root);
        }
    }
}

struct Pruner<'a> {
    names: &'a Names,
    live: &'a HashSet<NodeId>,
}

impl Pruner<'_> {
    fn items(&self, items: &mut Vec<Item>, module: NodeId) {
        let mut nodes = self.names[module].children.iter();
        items.retain_mut(|item| {
            nodes.next().is_some_and(|&node| self.live.contains(&node) && self.item(item, node))
        });
    }

    /// False if nothing is left of the item.
    fn item(&self, item: &mut Item, node: NodeId) -> bool {
        match item {
            Item::Mod(module) => {
                module.content.iter_mut().for_each(|it| self.items(&mut it.1, node))
            }
            Item::Trait(item) => self.members(&mut item.items, node),
            Item::Impl(item) => self.members(&mut item.items, node),
            Item::ForeignMod(item) => self.members(&mut item.items, node),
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

    fn members<T>(&self, members: &mut Vec<T>, owner: NodeId) {
        let mut nodes = self.names[owner].children.iter();
        members.retain(|_| nodes.next().is_some_and(|node| self.live.contains(node)));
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
                // The old layout of the list no longer fits.
                syn::parse2(respan(tokens, Span::call_site())).ok()
            }
            leaf => leaves.next().is_some_and(|node| self.live.contains(node)).then_some(leaf),
        }
    }
}
