//! Resolves paths through modules, imports and globs.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::Ident;

use super::graph::{Import, Kind, Names};
use super::resolution::{Namespace, NodeId, Path, Resolution, ScopeId};
use super::search::Search;
use crate::model::CrateId;
use crate::tokens::name;

impl Names {
    pub(crate) fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Resolution {
        self.search().path(scope, path, namespace, false)
    }

    /// What `name` means among the bindings of `scope` itself.
    pub(crate) fn in_scope(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Resolution {
        self.search().scope(scope, name, namespace).0
    }

    /// What `ident` means in `scope`, ignoring imports whose own path starts with `ident`.
    pub(crate) fn binds(&self, scope: ScopeId, ident: &Ident, namespace: Namespace) -> Resolution {
        let mut search = self.search();
        let bindings = self[scope].bindings.get(&name(ident)).into_iter().flatten();
        search.resolving.extend(bindings.map(|binding| binding.node).filter(|&node| {
            matches!(&self[node].kind, Kind::Import(import)
                if import.path.segments.first().is_some_and(|first| first == ident))
        }));
        search.scope(scope, &name(ident), namespace).0
    }

    /// The scopes in which a name written in `scope` is looked for: its blocks, then its module.
    pub(crate) fn lexical(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let module = self.module_of(scope);
        self.outwards(scope).take_while(move |&scope| scope != module).chain([module])
    }

    /// The crate that `name` means in `krate`; Some(None) for one of the standard library's.
    pub(crate) fn extern_crate(&self, krate: CrateId, name: &str) -> Option<Option<CrateId>> {
        self.crates[krate].externs.get(name).copied()
    }

    /// What an import brings in, in any namespace.
    pub(crate) fn imported(&self, node: NodeId) -> Resolution {
        let mut resolution = Resolution::default();
        if let Kind::Import(import) = &self[node].kind {
            let namespaces = if import.is_glob { &[Namespace::Type][..] } else { &Namespace::ALL };
            for &namespace in namespaces {
                resolution.merge(self.search().import(node, import, namespace));
            }
        }
        resolution
    }

    /// Every name that `scope` binds, through globs too.
    pub(crate) fn names_in(&self, scope: ScopeId) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        let mut seen = HashSet::from([scope]);
        let mut pending = vec![scope];
        while let Some(scope) = pending.pop() {
            names.extend(self[scope].bindings.keys().map(String::as_str));
            for target in self[scope].globs.iter().flat_map(|glob| &self.glob_target(glob).nodes) {
                match self[*target].kind {
                    Kind::Module(inner) if seen.insert(inner) => pending.push(inner),
                    _ => {}
                }
            }
        }
        names
    }

    /// The imports in `scope` itself.
    pub(crate) fn imports_in(&self, scope: ScopeId) -> impl Iterator<Item = NodeId> {
        let bindings = self[scope].bindings.values().flatten().chain(&self[scope].globs);
        bindings.map(|binding| binding.node).filter(|&it| matches!(self[it].kind, Kind::Import(_)))
    }

    /// Whether this module or glob import may provide names that the bundler cannot see.
    pub(crate) fn is_incomplete(&self, node: NodeId) -> bool {
        match &self[node].kind {
            &Kind::Module(scope) => self[scope].is_incomplete,
            Kind::Import(Import { is_glob: true, target, .. }) => {
                let is_module = |node: NodeId| matches!(self[node].kind, Kind::Module(_));
                let mut targets = target.nodes.iter();
                target.nodes.is_empty()
                    || targets.any(|&it| is_module(it) && self.is_incomplete(it))
            }
            _ => false,
        }
    }

    /// Resolves the globs of the scopes from `first` on, or of all, until nothing changes.
    pub(super) fn resolve_globs(&mut self, first: Option<ScopeId>) {
        let scopes = &self.scopes[first.map_or(0, |scope| scope.0)..];
        let globs: Vec<_> = scopes.iter().flat_map(|it| &it.globs).map(|glob| glob.node).collect();
        // Each round resolves at least one more, unless the program is one that rustc rejects.
        for _ in 0..=globs.len() {
            let mut is_stable = true;
            for &glob in &globs {
                let target = self.imported(glob);
                if let Kind::Import(import) = &mut self.nodes[glob.0].kind {
                    is_stable &= import.target.nodes == target.nodes;
                    import.target = target;
                }
            }
            if is_stable {
                break;
            }
        }
    }

    fn search(&self) -> Search<'_> {
        Search { names: self, resolving: Vec::new() }
    }
}
