//! The program's items as nodes, and the scopes that bind names to them.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};

use super::resolution::{NodeId, Path, Resolution, ScopeId};
use crate::macros::{Expander, ProcMacro, SourceRange};
use crate::model::{CrateId, Edition};

#[derive(Default)]
pub(crate) struct Names {
    pub(super) nodes: Vec<Node>,
    pub(super) scopes: Vec<Scope>,
    pub(super) crates: Vec<CrateNames>,
}

pub(super) struct CrateNames {
    pub(super) root: ScopeId,
    pub(super) edition: Edition,
    /// Its name on the judge, if the judge has it.
    pub(super) provided_as: Option<String>,
    /// The other crates by name; None for one of the standard library's.
    pub(super) externs: HashMap<String, Option<CrateId>>,
    /// The crates under `#[macro_use] extern crate`.
    pub(super) macro_sources: Vec<CrateId>,
    /// Every `macro_rules!` outside functions, in order.
    pub(super) macros: HashMap<String, Vec<NodeId>>,
}

/// Something that can be kept or removed on its own.
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) name: Option<Ident>,
    pub(crate) scope: ScopeId,
    pub(crate) parent: Option<NodeId>,
    /// One for each item, member or leaf of a `use` inside it, in order; or its expansion.
    pub(crate) children: Vec<NodeId>,
    /// Its own code, without its children's.
    pub(crate) tokens: TokenStream,
    /// Whether it comes from a macro.
    pub(crate) is_expanded: bool,
    /// Where a generated item is written in its template. A leaf of a `use` has no such place.
    pub(crate) source_range: Option<SourceRange>,
}

pub(crate) enum Kind {
    Module(ScopeId),
    /// A struct or a union.
    Type,
    Enum {
        variants: Vec<String>,
    },
    Alias(Box<syn::ItemType>),
    Trait,
    /// An impl, with its members taken out.
    Impl(Box<syn::ItemImpl>),
    /// A function, constant or static.
    Value,
    /// A function or constant of a trait or an impl.
    Member,
    AssociatedType,
    /// A `use` or an `extern` block.
    List,
    Import(Import),
    Macro {
        expander: Rc<Expander>,
        is_exported: bool,
    },
    ProcMacro(ProcMacro),
    /// A macro call that was expanded.
    Call(Rc<Expansion>),
    /// An item that is not understood, and could define anything.
    Opaque,
    /// A `mod name;` that only the expansion of a macro shows.
    Unloaded,
}

pub(crate) struct Expansion {
    /// The macro definitions and imports that the call needs.
    pub(crate) needs: Vec<NodeId>,
    pub(crate) arguments: TokenStream,
    /// One for each macro that the call can mean.
    pub(crate) outcomes: Vec<Outcome>,
}

pub(crate) struct Outcome {
    /// The macro, and the index of its rule. None for one of the standard library's.
    pub(crate) rule: Option<(NodeId, usize)>,
    pub(crate) tokens: TokenStream,
    /// The generated items. Members are wrapped in a dummy trait or impl.
    pub(crate) file: syn::File,
    /// What a false `cfg` took out of them.
    pub(crate) removed: Vec<SourceRange>,
}

pub(crate) struct Import {
    pub(crate) path: Path,
    pub(crate) is_glob: bool,
    /// What a glob's path leads to. Globs can depend on each other, so this is iterated.
    pub(super) target: Resolution,
}

pub(crate) struct Scope {
    pub(crate) krate: CrateId,
    /// The module's node; None for a block.
    pub(crate) module: Option<NodeId>,
    pub(super) outer: Option<ScopeId>,
    pub(super) bindings: BTreeMap<String, Vec<Binding>>,
    pub(super) globs: Vec<Binding>,
    /// Whether it holds an opaque item.
    pub(super) is_incomplete: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub(super) node: NodeId,
    /// The module that it is private to.
    pub(super) private_to: Option<ScopeId>,
    /// Whether it exists under every `cfg`, and so certainly shadows other items of its name.
    pub(super) is_certain: bool,
}

impl std::ops::Index<NodeId> for Names {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl std::ops::Index<ScopeId> for Names {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0]
    }
}

impl Node {
    pub(crate) fn span(&self) -> Span {
        self.name.as_ref().map_or_else(Span::call_site, Ident::span)
    }
}

impl Names {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub(crate) fn root(&self, krate: CrateId) -> ScopeId {
        self.crates[krate].root
    }

    /// The node of a crate's root module.
    pub(crate) fn root_node(&self, krate: CrateId) -> NodeId {
        self[self.root(krate)].module.expect("a crate's root is a module")
    }

    /// The module that `scope` is, or is in.
    pub(crate) fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].module.is_some()).unwrap_or(scope)
    }

    /// What `super` means in `scope`.
    pub(crate) fn parent_module(&self, scope: ScopeId) -> Option<ScopeId> {
        Some(self.module_of(self[self.module_of(scope)].outer?))
    }

    /// Whether `node` is an `extern crate`.
    pub(crate) fn is_extern_crate(&self, node: NodeId) -> bool {
        let Kind::Import(import) = &self[node].kind else { return false };
        matches!(&import.path.segments[..], [only] if only.to_string().starts_with(DOLLAR_CRATE))
    }

    /// The macros of this name that a crate defines outside functions.
    pub(crate) fn macros_named(&self, krate: CrateId, name: &str) -> &[NodeId] {
        self.crates[krate].macros.get(name).map_or(&[], Vec::as_slice)
    }

    /// The crates that `krate` takes all macros from.
    pub(crate) fn macro_sources(&self, krate: CrateId) -> &[CrateId] {
        &self.crates[krate].macro_sources
    }

    pub(crate) fn edition(&self, scope: ScopeId) -> Edition {
        self.crates[self[scope].krate].edition
    }

    /// The same as [`Self::macros_named`], in every crate.
    pub(crate) fn macros_anywhere(&self, name: &str) -> impl Iterator<Item = NodeId> {
        (0..self.crates.len()).flat_map(move |krate| self.macros_named(krate, name)).copied()
    }

    pub(super) fn glob_target(&self, glob: &Binding) -> &Resolution {
        let Kind::Import(import) = &self[glob.node].kind else {
            unreachable!("a glob is an import")
        };
        &import.target
    }

    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].outer)
    }

    pub(super) fn add_node(&mut self, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len());
        if let Some(parent) = node.parent {
            self.nodes[parent.0].children.push(id);
        }
        self.nodes.push(node);
        id
    }

    pub(super) fn add_scope(&mut self, krate: CrateId, outer: Option<ScopeId>) -> ScopeId {
        let (bindings, globs) = Default::default();
        self.scopes.push(Scope {
            krate,
            module: None,
            outer,
            bindings,
            globs,
            is_incomplete: false,
        });
        ScopeId(self.scopes.len() - 1)
    }

    /// Makes `node` a module with a scope of its own.
    pub(super) fn open_module(&mut self, node: NodeId) -> ScopeId {
        let outer = self[node].scope;
        let scope = self.add_scope(self[outer].krate, Some(outer));
        self.scopes[scope.0].module = Some(node);
        self.nodes[node.0].kind = Kind::Module(scope);
        scope
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: String, binding: Binding) {
        self.scopes[scope.0].bindings.entry(name).or_default().push(binding);
    }
}

/// The identifier that stands for `$crate` in the expansions of a crate's macros.
pub(crate) fn dollar_crate(krate: CrateId) -> String {
    format!("{DOLLAR_CRATE}{krate}")
}

/// The crate that such an identifier stands for.
pub(crate) fn dollar_crate_of(ident: &Ident) -> Option<CrateId> {
    ident.to_string().strip_prefix(DOLLAR_CRATE)?.parse().ok()
}

pub(super) const DOLLAR_CRATE: &str = "__dollar_crate_";
