//! Resolves paths through modules, imports and globs.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::Ident;

use super::{Binding, DOLLAR_CRATE, Import, Kind, Names, NodeId, ScopeId};
use crate::Edition;
use crate::cargo::CrateId;
use crate::tokens::{PathRun, PathStart, name};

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

impl From<&PathRun<'_>> for Path {
    fn from(run: &PathRun) -> Self {
        let segments = run.segments.iter().copied().cloned().collect();
        Self { is_global: run.start == PathStart::Global, segments }
    }
}

/// What a path can refer to.
#[derive(Clone, Default)]
pub(crate) struct Meaning {
    /// The items. A variant stands for its enum.
    pub(crate) nodes: Vec<NodeId>,
    /// The types and traits that the path goes on into, as in `Type::member`.
    pub(crate) owners: Vec<NodeId>,
    /// The imports and modules on the way.
    pub(crate) via: Vec<NodeId>,
    /// The path, if it can lead to something that the program does not define.
    pub(crate) outside: Option<Vec<String>>,
}

impl Meaning {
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

impl Names {
    pub(crate) fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Meaning {
        self.search().path(scope, path, namespace, false)
    }

    /// What `name` means among the bindings of `scope` itself.
    pub(crate) fn in_scope(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Meaning {
        self.search().scope(scope, name, namespace).0
    }

    /// Whether `name` is bound in `scope` by something other than the import that it is part of.
    pub(crate) fn binds(&self, scope: ScopeId, ident: &Ident, namespace: Namespace) -> Meaning {
        let mut search = self.search();
        let bindings = self[scope].bindings.get(&name(ident)).into_iter().flatten();
        search.open_imports.extend(bindings.map(|binding| binding.node).filter(|&node| {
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
    pub(crate) fn imported(&self, node: NodeId) -> Meaning {
        let mut meaning = Meaning::default();
        if let Kind::Import(import) = &self[node].kind {
            let namespaces = if import.is_glob { &[Namespace::Type][..] } else { &Namespace::ALL };
            for &namespace in namespaces {
                meaning.merge(self.search().import(node, import, namespace));
            }
        }
        meaning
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

    /// Resolves the globs of the scopes from `first` on, or of all, until nothing changes.
    pub(super) fn settle_globs(&mut self, first: Option<ScopeId>) {
        let scopes = &self.scopes[first.map_or(0, |scope| scope.0)..];
        let globs: Vec<_> = scopes.iter().flat_map(|it| &it.globs).map(|glob| glob.node).collect();
        // Each round settles at least one more, unless the program is one that rustc rejects.
        for _ in 0..=globs.len() {
            let mut is_settled = true;
            for &glob in &globs {
                let target = self.imported(glob);
                if let Kind::Import(import) = &mut self.nodes[glob.0].kind {
                    is_settled &= import.target.nodes == target.nodes;
                    import.target = target;
                }
            }
            if is_settled {
                break;
            }
        }
    }

    fn glob_target(&self, glob: &Binding) -> &Meaning {
        let Kind::Import(import) = &self[glob.node].kind else {
            unreachable!("a glob is an import")
        };
        &import.target
    }

    fn search(&self) -> Search<'_> {
        Search { names: self, open_imports: Vec::new() }
    }
}

struct Search<'a> {
    names: &'a Names,
    /// The imports being resolved, which cannot be their own answer.
    open_imports: Vec<NodeId>,
}

impl Search<'_> {
    fn path(
        &mut self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        is_import: bool,
    ) -> Meaning {
        let namespace_at =
            |at| if at + 1 == path.segments.len() { namespace } else { Namespace::Type };
        let Some(first) = path.segments.first() else {
            // `use ::*` and `use *`, in edition 2015.
            return self.module(self.names.root(self.names[scope].krate));
        };
        let mut meaning = self.first(scope, path, &name(first), namespace_at(0), is_import);
        for (at, segment) in path.segments.iter().enumerate().skip(1) {
            let segment = name(segment);
            meaning.outside.iter_mut().for_each(|outside| outside.push(segment.clone()));
            for node in std::mem::take(&mut meaning.nodes) {
                match &self.names[node].kind {
                    &Kind::Module(module) => {
                        meaning.via.push(node);
                        meaning.merge(match segment.as_str() {
                            "super" => self.parent(module),
                            _ => self.scope(module, &segment, namespace_at(at)).0,
                        });
                    }
                    _ => meaning.owners.push(node),
                }
            }
        }
        meaning
    }

    fn first(
        &mut self,
        scope: ScopeId,
        path: &Path,
        first: &str,
        namespace: Namespace,
        is_import: bool,
    ) -> Meaning {
        let names = self.names;
        let krate = names[scope].krate;
        let outside = || Meaning { outside: Some(vec![first.to_owned()]), ..Meaning::default() };
        let keyword = match first {
            "crate" => Some(self.module(names.root(krate))),
            "self" => Some(self.module(names.module_of(scope))),
            "super" => Some(self.parent(names.module_of(scope))),
            _ => first.strip_prefix(DOLLAR_CRATE).map(|id| match id.parse() {
                Ok(id) if id < names.crates.len() => self.module(names.root(id)),
                _ => outside(),
            }),
        };
        if let Some(meaning) = keyword {
            return if namespace == Namespace::Type { meaning } else { Meaning::default() };
        }

        let mut meaning = Meaning::default();
        let is_2015 = names.crates[krate].edition == Edition::E2015;
        if is_2015 && (is_import || path.is_global) {
            meaning = self.scope(names.root(krate), first, namespace).0;
        }
        if !path.is_global && !meaning.is_found() {
            for scope in names.lexical(scope) {
                let (found, is_certain) = self.scope(scope, first, namespace);
                meaning.merge(found);
                if is_certain {
                    return meaning;
                }
            }
        }
        match namespace {
            Namespace::Type if meaning.outside.is_none() => {
                match names.extern_crate(krate, first) {
                    Some(Some(other)) => meaning.merge(self.module(names.root(other))),
                    Some(None) => meaning.merge(outside()),
                    None => {}
                }
            }
            Namespace::Macro => {
                for &source in &names.crates[krate].macro_sources {
                    meaning.merge(self.scope(names.root(source), first, namespace).0);
                }
                if is_import {
                    let all = names.macros_named(krate, first).iter().copied();
                    let beside: Vec<_> =
                        all.clone().filter(|&it| names[it].scope == scope).collect();
                    meaning.nodes.extend(if beside.is_empty() { all.collect() } else { beside });
                }
            }
            _ => {}
        }
        // What an import names and the program lacks is in the prelude, or comes from a macro.
        let is_macro = !names.macros_named(krate, first).is_empty();
        let is_crate = names.extern_crate(krate, first).is_some();
        if is_import
            && !meaning.is_found()
            && namespace == Namespace::Type
            && !is_macro
            && !is_crate
        {
            meaning.merge(outside());
        }
        meaning
    }

    fn module(&self, module: ScopeId) -> Meaning {
        Meaning { nodes: Vec::from_iter(self.names[module].module), ..Meaning::default() }
    }

    fn parent(&self, module: ScopeId) -> Meaning {
        let outer = self.names[module].outer;
        outer.map(|outer| self.module(self.names.module_of(outer))).unwrap_or_default()
    }

    /// The meaning of `name` in one scope, and whether it surely hides those further out.
    fn scope(&mut self, scope: ScopeId, name: &str, namespace: Namespace) -> (Meaning, bool) {
        self.scope_from(scope, None, name, namespace, &mut Vec::new())
    }

    /// `viewer` is the scope whose glob looks into this one.
    fn scope_from(
        &mut self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
        name: &str,
        namespace: Namespace,
        seen: &mut Vec<(ScopeId, Option<ScopeId>)>,
    ) -> (Meaning, bool) {
        let names = self.names;
        let mut meaning = Meaning::default();
        if seen.contains(&(scope, viewer)) {
            return (meaning, false);
        }
        seen.push((scope, viewer));
        let is_visible = |binding: &&Binding| match (binding.private_to, viewer) {
            (Some(owner), Some(viewer)) => names.outwards(viewer).any(|scope| scope == owner),
            _ => true,
        };

        let mut is_certain = false;
        for binding in names[scope].bindings.get(name).into_iter().flatten().filter(is_visible) {
            let found = self.binding(binding.node, namespace);
            is_certain |= binding.is_certain
                && name != "_"
                && found.nodes.len() + found.owners.len() > 0
                && !found.nodes.iter().any(|&node| {
                    matches!(names[node].kind, Kind::Type) && namespace == Namespace::Value
                });
            meaning.merge(found);
        }
        if is_certain {
            return (meaning, true);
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
                        meaning.merge(found);
                    }
                    Kind::Enum { variants } if namespace != Namespace::Macro => {
                        if variants.iter().any(|variant| variant == name) {
                            could_provide = true;
                            meaning.owners.push(node);
                        }
                    }
                    Kind::Enum { .. } => {}
                    _ => could_provide = true,
                }
            }
            if could_provide {
                meaning.via.push(glob.node);
            }
        }
        (meaning, is_certain)
    }

    fn binding(&mut self, node: NodeId, namespace: Namespace) -> Meaning {
        let is_in_namespace = match &self.names[node].kind {
            Kind::Import(import) => {
                let mut meaning = self.import(node, import, namespace);
                // An import of nothing known may be of something that an opaque macro defines.
                if meaning.is_found() || meaning.via.iter().any(|&it| self.is_incomplete(it)) {
                    meaning.via.push(node);
                    return meaning;
                }
                false
            }
            Kind::Type => namespace != Namespace::Macro,
            Kind::Value => namespace == Namespace::Value,
            Kind::Macro { .. } | Kind::ProcMacro => namespace == Namespace::Macro,
            _ => namespace == Namespace::Type,
        };
        Meaning { nodes: Vec::from_iter(is_in_namespace.then_some(node)), ..Meaning::default() }
    }

    /// Whether names that are not known can come from this module or glob.
    fn is_incomplete(&self, node: NodeId) -> bool {
        match &self.names[node].kind {
            &Kind::Module(scope) => self.names[scope].is_incomplete,
            Kind::Import(import) => import.is_glob && import.target.nodes.is_empty(),
            _ => false,
        }
    }

    fn import(&mut self, node: NodeId, import: &Import, namespace: Namespace) -> Meaning {
        if self.open_imports.contains(&node) {
            return Meaning::default();
        }
        self.open_imports.push(node);
        let meaning = self.path(self.names[node].scope, &import.path, namespace, true);
        self.open_imports.pop();
        meaning
    }
}
