//! Paths, and what they can refer to.

use proc_macro2::Ident;

use crate::tokens::{PathStart, TokenPath};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct NodeId(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct ScopeId(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub(crate) const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

#[derive(Clone)]
pub(crate) struct Path {
    pub(crate) is_global: bool,
    pub(crate) segments: Vec<Ident>,
}

impl From<&syn::Path> for Path {
    fn from(path: &syn::Path) -> Self {
        let segments = path.segments.iter().map(|segment| segment.ident.clone()).collect();
        Self { is_global: path.leading_colon.is_some(), segments }
    }
}

impl From<&TokenPath<'_>> for Path {
    fn from(run: &TokenPath) -> Self {
        let segments = run.segments.iter().copied().cloned().collect();
        Self { is_global: run.start == PathStart::Global, segments }
    }
}

/// What a path can refer to.
#[derive(Clone, Default)]
pub(crate) struct Resolution {
    /// The items. A variant stands for its enum.
    pub(crate) nodes: Vec<NodeId>,
    /// The types and traits that the path continues into, such as the `Type` of `Type::member`.
    pub(crate) owners: Vec<NodeId>,
    /// The imports and modules that the path passes through.
    pub(crate) via: Vec<NodeId>,
    /// The full path, if it can lead to std or to one of the judge's crates.
    pub(crate) outside: Option<Vec<String>>,
}

impl Resolution {
    pub(crate) fn everything(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().chain(&self.owners).chain(&self.via).copied()
    }

    pub(crate) fn is_found(&self) -> bool {
        !self.nodes.is_empty() || !self.owners.is_empty() || self.outside.is_some()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (list, more) in [
            (&mut self.nodes, other.nodes),
            (&mut self.owners, other.owners),
            (&mut self.via, other.via),
        ] {
            for node in more {
                if !list.contains(&node) {
                    list.push(node);
                }
            }
        }
        self.outside = self.outside.take().or(other.outside);
    }
}
