//! The items inside a function's body, with those that its macro calls make.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Item, ItemImpl};

use crate::macros::Expander;
use crate::model::nesting;
use crate::names::{Kind, Names, Namespace, NodeId, Path, ScopeId};
use crate::tokens::{Tokens, find, is_any, name, walk};

/// Bounds the work for one function, whose macros may recurse without end.
const MAX_DEPTH: usize = 64;
const MAX_TOKENS: usize = 200_000;

#[derive(Default)]
pub(super) struct LocalItems {
    pub(super) impls: Vec<ItemImpl>,
    /// The names of the types and traits, which no code outside the function can name.
    pub(super) own: HashSet<String>,
    /// The names that can shadow an outer type: `own`, and those of aliases, modules and imports.
    pub(super) hiding: HashSet<String>,
}

impl LocalItems {
    pub(super) fn of(names: &Names, id: NodeId) -> Self {
        let node = &names[id];
        let mut search = Search {
            names,
            scope: node.scope,
            local_macros: HashMap::new(),
            depth: 0,
            tokens: 0,
            found: Self::default(),
        };
        if search.could_declare(node.tokens.clone(), &mut HashSet::new()) {
            syn::parse2(node.tokens.clone()).iter().for_each(|item| search.visit_item(item));
        }
        search.found
    }
}

struct Search<'a> {
    names: &'a Names,
    scope: ScopeId,
    local_macros: HashMap<String, Rc<Expander>>,
    depth: usize,
    /// How many tokens the expansions had so far.
    tokens: usize,
    found: LocalItems,
}

impl Search<'_> {
    /// Imports in the function are not known here, so any crate's macro of the name can be meant.
    fn expanders(&self, path: &Path) -> Vec<Rc<Expander>> {
        let Some(last) = path.segments.last().map(name) else { return Vec::new() };
        if let Some(local) = self.local_macros.get(&last) {
            return vec![Rc::clone(local)];
        }
        let mut nodes = self.names.resolve(self.scope, path, Namespace::Macro).nodes;
        if nodes.is_empty() {
            nodes.extend(self.names.macros_anywhere(&last));
        }
        let expander = |node: NodeId| match &self.names[node].kind {
            Kind::Macro { expander, .. } => Some(Rc::clone(expander)),
            _ => None,
        };
        nodes.into_iter().filter_map(expander).collect()
    }

    /// Whether `tokens` might declare an item. This quick test saves parsing and expanding most
    /// code.
    fn could_declare(&self, tokens: TokenStream, seen: &mut HashSet<String>) -> bool {
        let keywords = ["enum", "impl", "mod", "struct", "trait", "type", "union", "use"];
        let is_keyword =
            |tokens: &[TokenTree], at| tokens.ident(at).is_some_and(|it| is_any(it, &keywords));
        let mut callees = Vec::new();
        walk(tokens.clone(), &mut |tokens, at| {
            let callee = tokens.ident(at).filter(|_| tokens.arguments(at + 1).is_some());
            callees.extend(callee.filter(|it| seen.insert(name(it))).cloned());
        });
        let path = |callee| Path { is_global: false, segments: vec![callee] };
        let mut expanders = callees.into_iter().flat_map(|it| self.expanders(&path(it)));
        find(tokens, is_keyword).is_some()
            || expanders.any(|it| it.templates().any(|it| self.could_declare(it.clone(), seen)))
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_item(&mut self, item: &Item) {
        let own = match item {
            Item::Enum(it) => Some(&it.ident),
            Item::Struct(it) => Some(&it.ident),
            Item::Trait(it) => Some(&it.ident),
            Item::Union(it) => Some(&it.ident),
            _ => None,
        };
        self.found.own.extend(own.map(name));
        self.found.hiding.extend(own.map(name));
        match item {
            Item::Impl(it) => self.found.impls.push(it.clone()),
            Item::Type(it) => self.found.hiding.extend([name(&it.ident)]),
            Item::Mod(it) => self.found.hiding.extend([name(&it.ident)]),
            Item::Macro(syn::ItemMacro { ident: Some(ident), mac, .. }) => {
                let expander = Expander::new(mac.tokens.clone(), self.names.edition(self.scope));
                self.local_macros.insert(name(ident), Rc::new(expander));
                return;
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_use_name(&mut self, leaf: &syn::UseName) {
        self.found.hiding.insert(name(&leaf.ident));
    }

    fn visit_use_rename(&mut self, leaf: &syn::UseRename) {
        self.found.hiding.insert(name(&leaf.rename));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        for expander in self.expanders(&Path::from(&call.path)) {
            let mut code = expander.templates().chain([&call.tokens]);
            if self.depth >= MAX_DEPTH
                || self.tokens > MAX_TOKENS
                || !code.any(|it| self.could_declare(it.clone(), &mut HashSet::new()))
            {
                continue;
            }
            let Some(expansion) = expander.expand(call.tokens.clone()) else { continue };
            walk(expansion.clone(), &mut |_, _| self.tokens += 1);
            if nesting::check(expansion.clone()).is_ok()
                && let Ok(block) = syn::parse2(quote!({ #expansion }))
            {
                self.depth += 1;
                self.visit_block(&block);
                self.depth -= 1;
            }
        }
    }
}
