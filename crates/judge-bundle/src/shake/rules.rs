//! Rules for the items that are needed although no path names them: impls, their members, and roots
//! such as `#[no_mangle]` functions.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{ItemImpl, PathArguments, Type};

use super::facts::{Fact, Facts};
use super::local_items::LocalItems;
use super::outermost::OutermostTypes;
use super::receivers::InherentMembers;
use crate::macros;
use crate::model::Program;
use crate::names::{Kind, Names, Namespace, NodeId, Path, ScopeId};
use crate::tokens::{TokenPath, Tokens, find, mentions, name, trees, words};

/// The attributes with which an item is used by the linker or the runtime.
const ROOT_ATTRIBUTES: [&str; 6] =
    ["export_name", "global_allocator", "link_section", "no_mangle", "panic_handler", "used"];

pub(super) fn add_all(names: &Names, program: &Program, facts: &mut Facts) -> InherentMembers {
    let mut rules = Rules {
        names,
        facts,
        inherent: InherentMembers::default(),
        impl_counts: HashMap::new(),
        instantiations: HashMap::new(),
    };
    rules.count_impls();
    for id in names.nodes() {
        let node = &names[id];
        if program.crates[names[node.scope].krate].unit.is_proc_macro {
            continue;
        }

        match &node.kind {
            Kind::Impl(header) => rules.impl_(id, header),
            Kind::Trait => rules.trait_(id),
            Kind::Opaque if !is_member(names, id) => rules.keep_if([], id),
            Kind::Value | Kind::Member => rules.inner_impls(id),
            _ => {}
        }
        if rules.has_root_attribute(id) {
            rules.facts.assert(Fact::Live(id));
        }
    }
    rules.inherent
}

/// The members of a trait or an impl, with those that its macro calls make.
pub(super) fn members(names: &Names, owner: NodeId) -> Vec<NodeId> {
    let flatten = |&child: &NodeId| match names[child].kind {
        Kind::Call(_) => members(names, child),
        _ => vec![child],
    };
    names[owner].children.iter().flat_map(flatten).collect()
}

fn is_member(names: &Names, node: NodeId) -> bool {
    let mut ancestors = std::iter::successors(names[node].parent, |&node| names[node].parent);
    ancestors.any(|owner| matches!(names[owner].kind, Kind::Impl(_) | Kind::Trait))
}

fn trait_name(header: &ItemImpl) -> Option<String> {
    Some(name(&header.trait_.as_ref()?.0.segments.last()?.ident))
}

fn written_trait(header: &ItemImpl) -> String {
    header.trait_.as_ref().map(|(path, _)| path).to_token_stream().to_string()
}

/// The `<..>` of the type that an impl is for.
fn self_arguments(ty: &Type) -> Option<&PathArguments> {
    match ty {
        Type::Path(ty) => Some(&ty.path.segments.last()?.arguments),
        Type::Reference(reference) => self_arguments(&reference.elem),
        Type::Group(group) => self_arguments(&group.elem),
        _ => None,
    }
}

/// Whether live code must construct the type to use it, unlike a marker, which can be inferred.
fn has_fields_with_data(names: &Names, ty: NodeId) -> bool {
    let has_fields = |item: syn::ItemStruct| !item.fields.is_empty();
    syn::parse2(names[ty].tokens.clone()).is_ok_and(has_fields)
        && !mentions(names[ty].tokens.clone(), &["PhantomData"])
}

struct Rules<'a> {
    names: &'a Names,
    facts: &'a mut Facts,
    inherent: InherentMembers,
    /// The number of impls, by the type, its spelling in the impl, and the trait's name.
    impl_counts: HashMap<(NodeId, String, String), usize>,
    /// For a type and a trait's spelling, the type arguments with which there is an impl.
    instantiations: HashMap<(NodeId, String), HashSet<String>>,
}

impl Rules<'_> {
    fn keep_if(&mut self, live: impl IntoIterator<Item = NodeId>, node: NodeId) {
        let krate = self.names.root_node(self.names[self.names[node].scope].krate);
        let mut conditions: Vec<_> = live.into_iter().collect();
        // A node with no other condition is kept only if its crate is used.
        conditions.extend(conditions.is_empty().then_some(krate));
        self.facts.rule(conditions.into_iter().map(Fact::Live), Fact::Live(node));
    }

    /// Keeps `member` when `conditions` hold and its name is `called`. A member without a known
    /// name, such as an unexpanded macro call, needs only the conditions.
    fn keep_if_called(
        &mut self,
        conditions: Vec<Fact>,
        called: fn(String) -> Fact,
        member: NodeId,
    ) {
        let called = self.names[member].name.as_ref().map(|ident| called(name(ident)));
        self.facts.rule(conditions.into_iter().chain(called), Fact::Live(member));
    }

    fn inherent_member(&mut self, types: &[NodeId], member: NodeId) {
        let conditions = types.iter().copied().map(Fact::Live).collect();
        let (&[owner], Some(ident)) = (types, &self.names[member].name) else {
            return self.keep_if_called(conditions, Fact::Called, member);
        };
        self.inherent.members.entry((owner, name(ident))).or_default().push(member);
        self.keep_if_called(conditions, Fact::CalledOnAny, member);
    }

    fn note_trait_members(&mut self, id: NodeId) {
        let idents = members(self.names, id).into_iter().flat_map(|it| &self.names[it].name);
        self.inherent.in_traits.extend(idents.map(name));
    }

    fn trait_(&mut self, id: NodeId) {
        self.note_trait_members(id);
        for member in members(self.names, id) {
            match self.names[member].kind {
                Kind::Member => {
                    self.keep_if_called(vec![Fact::TraitNamed(id)], Fact::Called, member)
                }
                _ => self.keep_if([id], member),
            }
        }
    }

    fn impl_(&mut self, id: NodeId, header: &ItemImpl) {
        let names = self.names;
        let scope = names[id].scope;
        let traits = self.own_traits(scope, header);
        let types = self.required_types(scope, header, &traits);
        if header.trait_.is_none() {
            members(names, id).into_iter().for_each(|member| self.inherent_member(&types, member));
        } else if traits.is_empty() {
            let could_deref =
                |member: NodeId| names[member].name.as_ref().is_none_or(|it| it == "deref");
            if members(names, id).into_iter().any(could_deref) {
                self.inherent.with_deref.extend(&types);
            }
            self.note_outside_trait(scope, header);
            self.note_trait_members(id);
            // std can call any of these, and removing one could silently select a default method.
            self.keep_if(types.iter().copied(), id);
            members(names, id).into_iter().for_each(|member| self.keep_if([id], member));
        }
        for own in traits {
            self.keep_if(types.iter().copied().chain([own]), id);
            self.keep_members_together(id, own);
        }
    }

    /// A trait's member and its definitions in all live impls are kept or removed together.
    fn keep_members_together(&mut self, id: NodeId, own_trait: NodeId) {
        let names = self.names;
        let declared = members(names, own_trait);
        for member in members(names, id) {
            let ident = &names[member].name;
            let same_named =
                declared.iter().filter(|&&it| ident.is_none() || names[it].name == *ident);
            for &declaration in same_named.clone() {
                self.keep_if([id, declaration], member);
                self.keep_if([member], declaration);
            }
            if ident.is_none() || same_named.count() == 0 {
                self.keep_if([id], member);
            }
        }
    }

    /// Keeps a function or `const _` for an impl or a linker symbol inside it. Those take effect
    /// even if the function is never called.
    fn inner_impls(&mut self, id: NodeId) {
        let node = &self.names[id];
        let body = node.tokens.clone();
        let is_anonymous = node.name.as_ref().is_some_and(|ident| ident == "_");
        let calls_macro = |tokens: &[TokenTree], at| {
            tokens.ident(at).is_some_and(|it| !macros::is_standard(it))
                && tokens.arguments(at + 1).is_some()
        };
        let inner = LocalItems::of(self.names, id);
        if is_anonymous && inner.impls.is_empty() && find(body, calls_macro).is_some() {
            return self.keep_if([], id);
        }
        let marks_root = |tokens: &[TokenTree], at| {
            let attribute = tokens.delimited(at + 1, Delimiter::Bracket);
            tokens.is_op(at, "#")
                && attribute.is_some_and(|it| mentions(it.stream(), &ROOT_ATTRIBUTES))
        };
        if find(node.tokens.clone(), marks_root).is_some() {
            self.keep_if([], id);
        }
        for header in &inner.impls {
            let trait_ = header.trait_.as_ref().map(|(path, _)| path);
            let mut named = words(header.self_ty.to_token_stream());
            named.extend(words(trait_.to_token_stream()));
            if named.is_disjoint(&inner.own) {
                let traits = self.own_traits(node.scope, header);
                let types = self.required_types(node.scope, header, &traits);
                self.note_outside_trait(node.scope, header);
                self.keep_if(types.into_iter().chain(traits.first().copied()), id);
            }
        }
        self.inherent.inner.insert(id, inner);
    }

    /// Notes the standard traits that change what a method call on the impl's type means.
    fn note_outside_trait(&mut self, scope: ScopeId, header: &ItemImpl) {
        let Some(trait_) = trait_name(header) else { return };
        let types = self.self_types(scope, header);
        match trait_.as_str() {
            "Deref" => self.inherent.with_deref.extend(types),
            "BufRead" | "Iterator" | "Read" | "Write" => self.inherent.with_adaptors.extend(types),
            _ => {}
        }
    }

    /// Whether rustc can infer the trait's arguments from this impl, as its type has no other.
    fn is_sole_impl(&self, scope: ScopeId, header: &ItemImpl) -> bool {
        let Some(trait_) = trait_name(header) else { return false };
        let [owner] = self.self_types(scope, header)[..] else { return false };
        // Every type implements these for itself, so there is always a second impl.
        let is_reflexive =
            ["Borrow", "BorrowMut", "From", "Into", "TryFrom", "TryInto"].contains(&&*trait_);
        let key = (owner, header.self_ty.to_token_stream().to_string(), trait_);
        !is_reflexive && self.impl_counts.get(&key) == Some(&1)
    }

    fn count_impls(&mut self) {
        for id in self.names.nodes() {
            let node = &self.names[id];
            if let Kind::Impl(header) = &node.kind
                && let Some(trait_) = trait_name(header)
                && let [owner] = self.self_types(node.scope, header)[..]
            {
                let key = (owner, header.self_ty.to_token_stream().to_string(), trait_);
                *self.impl_counts.entry(key).or_default() += 1;
                let arguments = self_arguments(&header.self_ty).to_token_stream().to_string();
                self.instantiations
                    .entry((owner, written_trait(header)))
                    .or_default()
                    .insert(arguments);
            }
        }
    }

    fn self_types(&self, scope: ScopeId, header: &ItemImpl) -> Vec<NodeId> {
        let mut finder = OutermostTypes::new(self.names, scope, &header.generics);
        finder.visit_type(&header.self_ty);
        finder.found
    }

    /// The program's traits that the impl's trait can resolve to. Empty if it may be an external
    /// one.
    fn own_traits(&self, scope: ScopeId, header: &ItemImpl) -> Vec<NodeId> {
        let Some((path, _)) = &header.trait_ else { return Vec::new() };
        let mut resolution = self.names.resolve(scope, &path.into(), Namespace::Type);
        resolution.nodes.retain(|&it| {
            resolution.outside.is_none() && matches!(self.names[it].kind, Kind::Trait)
        });
        resolution.nodes
    }

    /// The program's types without which the impl can never apply.
    fn required_types(&self, scope: ScopeId, header: &ItemImpl, own: &[NodeId]) -> Vec<NodeId> {
        let mut required = self.self_types(scope, header);
        let Some((path, _)) = &header.trait_ else { return required };
        let owner = if let [owner] = required[..] { Some(owner) } else { None };
        let types_in = |arguments: &PathArguments| {
            let mut finder = OutermostTypes::new(self.names, scope, &header.generics);
            finder.visit_path_arguments(arguments);
            finder.found
        };
        let is_data = |&ty: &NodeId| has_fields_with_data(self.names, ty);
        // An argument can be inferred from the impl, unless another impl would fit as well.
        if !self.is_sole_impl(scope, header) {
            let arguments = path.segments.iter().flat_map(|it| types_in(&it.arguments));
            required
                .extend(arguments.filter(|it| own.is_empty() || owner.is_some() && is_data(it)));
        }
        let instantiations =
            owner.and_then(|it| self.instantiations.get(&(it, written_trait(header))));
        if instantiations.is_some_and(|instantiations| instantiations.len() > 1) {
            required.extend(
                self_arguments(&header.self_ty).into_iter().flat_map(types_in).filter(is_data),
            );
        }
        required
    }

    /// Whether an attribute makes the item a root. An attribute macro from one of the judge's
    /// crates does so for an impl, trait or module, since its output is unknown.
    fn has_root_attribute(&self, id: NodeId) -> bool {
        let node = &self.names[id];
        let tokens = trees(node.tokens.clone().into_iter().take(32).collect());
        let attributes = (0..).step_by(2).map_while(|at| {
            tokens.delimited(at + 1, Delimiter::Bracket).filter(|_| tokens.is_op(at, "#"))
        });
        attributes.map(|group| group.stream()).any(|meta| {
            let callee = TokenPath::at(&trees(meta.clone()), 0).map(|run| Path::from(&run));
            let callee = callee.map(|path| self.names.resolve(node.scope, &path, Namespace::Macro));
            let is_open = matches!(node.kind, Kind::Impl(_) | Kind::Trait | Kind::Module(_));
            mentions(meta, &ROOT_ATTRIBUTES)
                || is_open && callee.is_some_and(|it| it.outside.is_some())
        })
    }
}
