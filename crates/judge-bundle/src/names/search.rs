//! One lookup, through imports and globs that can kind cycles.

use std::collections::BTreeMap;

use super::graph::{Binding, DOLLAR_CRATE, Import, Kind, Names};
use super::resolution::{Namespace, NodeId, Path, Resolution, ScopeId};
use crate::model::Edition;
use crate::tokens::name;

/// The result for each scope and viewer so far. It is empty while being worked out, which ends
/// cycles of globs.
type Seen = BTreeMap<(ScopeId, Option<ScopeId>), (Resolution, bool)>;

pub(super) struct Search<'a> {
    pub(super) names: &'a Names,
    /// The imports being resolved. They are skipped, which ends cycles.
    pub(super) resolving: Vec<NodeId>,
}

impl Search<'_> {
    pub(super) fn path(
        &mut self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        is_import: bool,
    ) -> Resolution {
        let namespace_at =
            |at| if at + 1 == path.segments.len() { namespace } else { Namespace::Type };
        let Some(first) = path.segments.first() else {
            // `use ::*` and `use *`, in edition 2015.
            return self.module(self.names.root(self.names[scope].krate));
        };
        let mut resolution = self.first(scope, path, &name(first), namespace_at(0), is_import);
        for (at, segment) in path.segments.iter().enumerate().skip(1) {
            let segment = name(segment);
            resolution.outside.iter_mut().for_each(|outside| outside.push(segment.clone()));
            for node in std::mem::take(&mut resolution.nodes) {
                match &self.names[node].kind {
                    &Kind::Module(module) => {
                        resolution.via.push(node);
                        resolution.merge(match segment.as_str() {
                            "super" => self.parent(module),
                            _ => {
                                // An import takes only the items of that name that are visible to
                                // it.
                                let viewer = is_import.then_some(scope);
                                let seen = &mut Seen::new();
                                self.scope_from(module, viewer, &segment, namespace_at(at), seen).0
                            }
                        });
                    }
                    _ => resolution.owners.push(node),
                }
            }
        }
        resolution
    }

    fn first(
        &mut self,
        scope: ScopeId,
        path: &Path,
        first: &str,
        namespace: Namespace,
        is_import: bool,
    ) -> Resolution {
        let names = self.names;
        let krate = names[scope].krate;
        let outside =
            || Resolution { outside: Some(vec![first.to_owned()]), ..Resolution::default() };
        let keyword = match first {
            "crate" => Some(self.module(names.root(krate))),
            "self" => Some(self.module(names.module_of(scope))),
            "super" => Some(self.parent(names.module_of(scope))),
            _ => first.strip_prefix(DOLLAR_CRATE).map(|id| match id.parse() {
                Ok(id) if id < names.crates.len() => self.module(names.root(id)),
                _ => Resolution { outside: Some(vec![id.to_owned()]), ..Resolution::default() },
            }),
        };
        if let Some(resolution) = keyword {
            return if namespace == Namespace::Type { resolution } else { Resolution::default() };
        }

        let mut resolution = Resolution::default();
        let is_2015 = names.crates[krate].edition == Edition::E2015;
        if is_2015 && (is_import || path.is_global) {
            resolution = self.scope(names.root(krate), first, namespace).0;
        }
        if !path.is_global && !resolution.is_found() {
            for scope in names.lexical(scope) {
                let (found, is_certain) = self.scope(scope, first, namespace);
                resolution.merge(found);
                if is_certain {
                    return resolution;
                }
            }
        }
        match namespace {
            Namespace::Type if resolution.outside.is_none() => {
                match names.extern_crate(krate, first) {
                    Some(Some(other)) => resolution.merge(self.module(names.root(other))),
                    Some(None) => resolution.merge(outside()),
                    None => {}
                }
            }
            Namespace::Macro => {
                for &source in &names.crates[krate].macro_sources {
                    resolution.merge(self.scope(names.root(source), first, namespace).0);
                }
                if is_import {
                    let all = names.macros_named(krate, first).iter().copied();
                    let beside: Vec<_> =
                        all.clone().filter(|&it| names[it].scope == scope).collect();
                    resolution.nodes.extend(if beside.is_empty() { all.collect() } else { beside });
                }
            }
            _ => {}
        }
        // An imported name that the program does not define is in the prelude, or comes from a
        // macro.
        let is_macro = !names.macros_named(krate, first).is_empty();
        let is_crate = names.extern_crate(krate, first).is_some();
        if is_import
            && !resolution.is_found()
            && namespace == Namespace::Type
            && !is_macro
            && !is_crate
        {
            resolution.merge(outside());
        }
        resolution
    }

    fn module(&self, module: ScopeId) -> Resolution {
        match &self.names.crates[self.names[module].krate].provided_as {
            Some(name) => Resolution { outside: Some(vec![name.clone()]), ..Resolution::default() },
            None => Resolution {
                nodes: Vec::from_iter(self.names[module].module),
                ..Resolution::default()
            },
        }
    }

    fn parent(&self, module: ScopeId) -> Resolution {
        self.names.parent_module(module).map(|parent| self.module(parent)).unwrap_or_default()
    }

    /// What `name` means in one scope, and whether it certainly shadows the outer scopes.
    pub(super) fn scope(
        &mut self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> (Resolution, bool) {
        self.scope_from(scope, None, name, namespace, &mut Seen::new())
    }

    /// Looks a name up in a scope. `viewer` is the scope whose import looks into this one.
    fn scope_from(
        &mut self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
        name: &str,
        namespace: Namespace,
        seen: &mut Seen,
    ) -> (Resolution, bool) {
        if self.names[scope].globs.is_empty() {
            return self.bindings_and_globs(scope, viewer, name, namespace, seen);
        }
        // Two globs can lead here under different cfgs, and then both must count as providers.
        if let Some(earlier) = seen.get(&(scope, viewer)) {
            return earlier.clone();
        }
        seen.insert((scope, viewer), Default::default());
        let found = self.bindings_and_globs(scope, viewer, name, namespace, seen);
        seen.insert((scope, viewer), found.clone());
        found
    }

    fn bindings_and_globs(
        &mut self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
        name: &str,
        namespace: Namespace,
        seen: &mut Seen,
    ) -> (Resolution, bool) {
        let names = self.names;
        let mut resolution = Resolution::default();
        let is_visible = |binding: &&Binding| match (binding.private_to, viewer) {
            (Some(owner), Some(viewer)) => names.outwards(viewer).any(|scope| scope == owner),
            _ => true,
        };

        let mut is_certain = false;
        for binding in names[scope].bindings.get(name).into_iter().flatten().filter(is_visible) {
            let found = self.binding(binding.node, namespace);
            // A struct with named fields is not a value, and an external item's namespace is
            // unknown.
            let is_unsure = |&node: &NodeId| {
                namespace == Namespace::Value && matches!(names[node].kind, Kind::Type)
            };
            let is_here = !found.owners.is_empty() || !found.nodes.iter().all(is_unsure);
            is_certain |= binding.is_certain && is_here && name != "_";
            resolution.merge(found);
        }
        if is_certain {
            return (resolution, true);
        }
        for glob in names[scope].globs.iter().filter(is_visible) {
            let target = names.glob_target(glob);
            let mut could_provide = target.outside.is_some() || target.nodes.is_empty();
            for &node in &target.nodes {
                match &names[node].kind {
                    &Kind::Module(inner) => {
                        let (found, certain) =
                            self.scope_from(inner, Some(scope), name, namespace, seen);
                        could_provide |=
                            found.is_found() || !found.via.is_empty() || names[inner].is_incomplete;
                        is_certain |= certain && glob.is_certain;
                        resolution.merge(found);
                    }
                    Kind::Enum { variants } if namespace != Namespace::Macro => {
                        if variants.iter().any(|variant| variant == name) {
                            could_provide = true;
                            resolution.owners.push(node);
                        }
                    }
                    Kind::Enum { .. } => {}
                    _ => could_provide = true,
                }
            }
            if could_provide {
                resolution.via.push(glob.node);
            }
        }
        (resolution, is_certain)
    }

    fn binding(&mut self, node: NodeId, namespace: Namespace) -> Resolution {
        let is_in_namespace = match &self.names[node].kind {
            Kind::Import(import) => {
                let mut resolution = self.import(node, import, namespace);
                // An unresolved import may refer to something that an unexpanded macro defines.
                if resolution.is_found()
                    || resolution.via.iter().any(|&it| self.names.is_incomplete(it))
                {
                    resolution.via.push(node);
                    return resolution;
                }
                false
            }
            Kind::Type => namespace != Namespace::Macro,
            Kind::Value => namespace == Namespace::Value,
            Kind::Macro { .. } | Kind::ProcMacro(_) => namespace == Namespace::Macro,
            _ => namespace == Namespace::Type,
        };
        Resolution {
            nodes: Vec::from_iter(is_in_namespace.then_some(node)),
            ..Resolution::default()
        }
    }

    pub(super) fn import(
        &mut self,
        node: NodeId,
        import: &Import,
        namespace: Namespace,
    ) -> Resolution {
        if self.resolving.contains(&node) {
            return Resolution::default();
        }
        self.resolving.push(node);
        let resolution = self.path(self.names[node].scope, &import.path, namespace, true);
        self.resolving.pop();
        resolution
    }
}
