//! The program's types that an impl's header names.

use syn::Generics;
use syn::visit::{self, Visit};

use crate::names::{Kind, Names, Namespace, NodeId, ScopeId};

/// Finds the program's types in a type, but not those in their arguments, which can be inferred
/// from the one impl that fits.
pub(super) struct OutermostTypes<'a> {
    names: &'a Names,
    scope: ScopeId,
    generics: &'a Generics,
    /// How many aliases were followed.
    depth: usize,
    pub(super) found: Vec<NodeId>,
}

impl<'a> OutermostTypes<'a> {
    pub(super) fn new(names: &'a Names, scope: ScopeId, generics: &'a Generics) -> Self {
        Self { names, scope, generics, depth: 0, found: Vec::new() }
    }
}

impl Visit<'_> for OutermostTypes<'_> {
    fn visit_type_path(&mut self, ty: &syn::TypePath) {
        if ty.qself.is_none() {
            self.visit_path(&ty.path);
        }
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}

    fn visit_macro(&mut self, _: &syn::Macro) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if self.generics.type_params().any(|parameter| parameter.ident == path.segments[0].ident) {
            return;
        }
        let resolution = self.names.resolve(self.scope, &path.into(), Namespace::Type);
        match (&resolution.nodes[..], &resolution.owners[..]) {
            ([], []) => visit::visit_path(self, path),
            (&[node], []) if resolution.outside.is_none() => match &self.names[node].kind {
                Kind::Type | Kind::Enum { .. } | Kind::Trait => self.found.push(node),
                Kind::Alias(alias) if self.depth < 32 => {
                    let (scope, generics) = (self.names[node].scope, &alias.generics);
                    let (depth, found) = (self.depth + 1, Vec::new());
                    let mut inner =
                        OutermostTypes { names: self.names, scope, generics, depth, found };
                    inner.visit_type(&alias.ty);
                    self.found.extend(inner.found);
                }
                _ => {}
            },
            // Definitions of one name under different `cfg`s are kept together, so the first stands
            // for all.
            (&[first, ..], []) if resolution.outside.is_none() => {
                let is_alternative = |&node: &NodeId| {
                    matches!(self.names[node].kind, Kind::Type | Kind::Enum { .. })
                        && self.names[node].scope == self.names[first].scope
                        && self.names[node].name == self.names[first].name
                };
                self.found.extend(resolution.nodes.iter().all(is_alternative).then_some(first));
            }
            _ => {}
        }
    }
}
