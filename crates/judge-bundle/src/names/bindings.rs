//! Adds nodes, and binds the names that items and imports declare.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{UseTree, Visibility};

use super::graph::{Binding, DOLLAR_CRATE, Import, Kind, Names, Node, dollar_crate};
use super::place::{Place, has};
use super::resolution::{NodeId, Path, Resolution};
use crate::tokens::name;

impl Names {
    pub(super) fn add(
        &mut self,
        place: Place,
        kind: Kind,
        name: Option<&Ident>,
        tokens: TokenStream,
    ) -> NodeId {
        let Place { scope, parent, depth, .. } = place;
        self.scopes[scope.0].is_incomplete |= matches!(kind, Kind::Opaque);
        let (name, children) = (name.cloned(), Vec::new());
        self.add_node(Node {
            kind,
            name,
            scope,
            parent,
            children,
            tokens,
            is_expanded: depth > 0,
            source_range: None,
        })
    }

    /// Adds a node for each leaf of `item`.
    pub(super) fn add_imports(&mut self, item: &syn::ItemUse, place: Place) {
        let path = Path { is_global: item.leading_colon.is_some(), segments: Vec::new() };
        self.add_tree(&item.tree, path, &item.vis, place.under(&item.attrs));
    }

    fn add_tree(&mut self, tree: &UseTree, mut path: Path, vis: &Visibility, place: Place) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.segments.push(step.ident.clone());
                return self.add_tree(&step.tree, path, vis, place);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|it| self.add_tree(it, path.clone(), vis, place));
            }
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(&leaf.rename)),
            UseTree::Glob(_) => (None, None),
        };
        path.segments
            .extend(last.filter(|last| *last != "self" || path.segments.is_empty()).cloned());
        let bound = alias.or(last.and(path.segments.last())).cloned();
        self.add_import(path, bound.as_ref(), vis, place);
    }

    /// Imports `path` as `bound`, or as a glob.
    pub(super) fn add_import(
        &mut self,
        path: Path,
        bound: Option<&Ident>,
        vis: &Visibility,
        place: Place,
    ) {
        let import = Import { path, is_glob: bound.is_none(), target: Resolution::default() };
        let node = self.add(place, Kind::Import(import), bound, quote!());
        let binding = self.binding(node, vis, place);
        match bound {
            Some(bound) => self.bind(place.scope, name(bound), binding),
            None => self.scopes[place.scope.0].globs.push(binding),
        }
    }

    pub(super) fn add_extern_crate(&mut self, item: &syn::ItemExternCrate, place: Place) {
        let krate = self[place.scope].krate;
        let is_self = item.ident == "self";
        let externs = &self.crates[krate].externs;
        let target =
            if is_self { Some(krate) } else { externs.get(&name(&item.ident)).copied().flatten() };
        let bound = item.rename.as_ref().map_or(&item.ident, |(_, rename)| rename);
        if place.scope == self.root(krate) {
            self.crates[krate].externs.insert(name(bound), target);
        }
        if has(&item.attrs, "macro_use") {
            self.crates[krate].macro_sources.extend(target);
        }
        let root = target.map_or_else(|| DOLLAR_CRATE.to_owned() + "std", dollar_crate);
        let path = Path { is_global: false, segments: vec![Ident::new(&root, item.ident.span())] };
        self.add_import(path, Some(bound), &item.vis, place.under(&item.attrs));
    }

    pub(super) fn binding(&self, node: NodeId, vis: &Visibility, place: Place) -> Binding {
        let module = self.module_of(place.scope);
        let private_to = match vis {
            Visibility::Public(_) => None,
            Visibility::Inherited => Some(module),
            Visibility::Restricted(to) if to.path.is_ident("self") => Some(module),
            Visibility::Restricted(to) if to.path.is_ident("super") => self[module].outer,
            Visibility::Restricted(_) => Some(self.root(self[module].krate)),
        };
        Binding { node, private_to, is_certain: place.is_certain }
    }

    /// Adds a node and binds its name.
    pub(super) fn define(
        &mut self,
        place: Place,
        kind: Kind,
        ident: &Ident,
        vis: &Visibility,
        tokens: TokenStream,
    ) -> NodeId {
        let node = self.add(place, kind, Some(ident), tokens);
        self.bind(place.scope, name(ident), self.binding(node, vis, place));
        node
    }
}
