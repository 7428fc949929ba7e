//! The position in the tree at which nodes are being added.

use syn::Attribute;

use super::resolution::{NodeId, ScopeId};

/// Where new nodes go.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) scope: ScopeId,
    pub(super) parent: Option<NodeId>,
    /// How many macro expansions deep this is.
    pub(super) depth: usize,
    pub(super) is_certain: bool,
}

impl Place {
    pub(super) fn within(scope: ScopeId) -> Self {
        Self { scope, parent: None, depth: 0, is_certain: true }
    }

    /// The place of an item with these attributes.
    pub(super) fn under(self, attributes: &[Attribute]) -> Self {
        Self { is_certain: self.is_certain && !has(attributes, "cfg"), ..self }
    }

    pub(super) fn inside(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }
}

pub(super) fn has(attributes: &[Attribute], key: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(key))
}
