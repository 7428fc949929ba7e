//! What every name means: the program's items as nodes, and the scopes that bind names to them.
//!
//! Answers err on the side of too many candidates, never too few.

mod bindings;
mod blocks;
mod collect;
mod expand;
mod lookup;
mod search;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};

pub(crate) use self::lookup::{Meaning, Namespace, Path};
use crate::Edition;
use crate::cargo::CrateId;
use crate::macros::Expander;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct NodeId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct ScopeId(usize);

#[derive(Default)]
pub(crate) struct Names {
    nodes: Vec<Node>,
    scopes: Vec<Scope>,
    crates: Vec<CrateNames>,
}

struct CrateNames {
    root: ScopeId,
    edition: Edition,
    /// The other crates by name; None for one of the standard library's.
    externs: HashMap<String, Option<CrateId>>,
    /// The crates under `#[macro_use] extern crate`.
    macro_sources: Vec<CrateId>,
    /// Every `macro_rules!` outside functions, in order.
    macros: HashMap<String, Vec<NodeId>>,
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
    /// Whether it comes from a macro, and so can only go together with the whole call.
    pub(crate) is_expanded: bool,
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
    /// With its members taken out.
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
    ProcMacro,
    /// A macro call that was expanded, with the definitions and imports that it took.
    Call {
        needs: Vec<NodeId>,
    },
    /// An item that is not understood, and could define anything.
    Opaque,
    /// A `mod name;` that only the expansion of a macro shows.
    Unloaded,
}

pub(crate) struct Import {
    pub(crate) path: Path,
    pub(crate) is_glob: bool,
    /// For a glob, what its path leads to. Globs can depend on each other, so this is iterated.
    target: Meaning,
}

pub(crate) struct Scope {
    pub(crate) krate: CrateId,
    /// The module's node; None for a block.
    pub(crate) module: Option<NodeId>,
    outer: Option<ScopeId>,
    bindings: BTreeMap<String, Vec<Binding>>,
    globs: Vec<Binding>,
    /// Whether it holds an opaque item.
    is_incomplete: bool,
}

#[derive(Clone, Copy)]
struct Binding {
    node: NodeId,
    /// The module that it is private to.
    private_to: Option<ScopeId>,
    /// Whether it is sure to exist, and so to hide other meanings of its name.
    is_certain: bool,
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

    /// The same, in every crate.
    pub(crate) fn macros_anywhere(&self, name: &str) -> impl Iterator<Item = NodeId> {
        (0..self.crates.len()).flat_map(move |krate| self.macros_named(krate, name)).copied()
    }

    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].outer)
    }

    fn add_node(&mut self, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len());
        if let Some(parent) = node.parent {
            self.nodes[parent.0].children.push(id);
        }
        self.nodes.push(node);
        id
    }

    fn add_scope(&mut self, krate: CrateId, outer: Option<ScopeId>) -> ScopeId {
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
    fn open_module(&mut self, node: NodeId) -> ScopeId {
        let outer = self[node].scope;
        let scope = self.add_scope(self[outer].krate, Some(outer));
        self.scopes[scope.0].module = Some(node);
        self.nodes[node.0].kind = Kind::Module(scope);
        scope
    }

    fn bind(&mut self, scope: ScopeId, name: String, binding: Binding) {
        self.scopes[scope.0].bindings.entry(name).or_default().push(binding);
    }
}

/// The identifier that stands for `$crate` in the expansions of a crate's macros.
fn dollar_crate(krate: CrateId) -> String {
    format!("{DOLLAR_CRATE}{krate}")
}

const DOLLAR_CRATE: &str = "__dollar_crate_";

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::testing::Sample;

    #[rstest]
    #[case::item_over_glob("pub use a::*; pub fn f() { live } mod a { pub fn f() { dead } }")]
    #[case::glob_cycle("pub use a::*; mod a { pub use crate::*; pub fn f() { live } }")]
    #[case::glob_through_glob(
        "pub use b::*; use a::*; mod a { pub mod b { pub fn f() { live } } }"
    )]
    #[case::private_is_hidden(
        "pub use {a::*, b::*}; mod a { fn f() { dead } } mod b { pub fn f() { live } }"
    )]
    #[case::made_by_macro(
        "macro_rules! m { ($f:ident $b:tt) => { pub fn $f() $b } } m!(f { live }); m!(g { dead });"
    )]
    #[case::endless_macro("macro_rules! m { () => { m!(); } } m!(); pub fn f() { live }")]
    fn finds_the_one_that_rustc_finds(#[case] kit: &'static str) {
        let sample = Sample::new("fn main() { kit::f() }", kit);
        let work = move || sample.bundle().unwrap().source;
        let thread = std::thread::Builder::new().stack_size(crate::nesting::STACK_BYTES);
        let source = thread.spawn(work).unwrap().join().unwrap();
        assert!(source.contains("live") && !source.contains("dead"), "{source}");
    }
}
