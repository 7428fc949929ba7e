//! The type of a method call's receiver, where declarations spell it out.
//!
//! A call on a known type keeps only that type's method. Any other call keeps every method of its
//! name, so when in doubt this module reports no type.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, LineColumn};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, ImplItemFn, Pat, ReceiverKind, ReturnType, Type};

use super::local_items::LocalItems;
use super::standard;
use crate::macros;
use crate::names::{Kind, Names, Namespace, NodeId};
use crate::tokens::{is_any, name, words};

#[derive(Default)]
pub(super) struct Receivers(HashMap<(Ident, LineColumn), Option<NodeId>>);

impl Receivers {
    /// The receiver's type for the call at this token.
    pub(super) fn of(&self, method: &Ident) -> Option<NodeId> {
        *self.0.get(&(method.clone(), method.span().start()))?
    }
}

/// The inherent members of the program's types.
#[derive(Default)]
pub(super) struct InherentMembers {
    pub(super) members: HashMap<(NodeId, String), Vec<NodeId>>,
    /// The types that implement `Deref`.
    pub(super) with_deref: HashSet<NodeId>,
    /// The types that get many methods from a standard trait, such as `Iterator`.
    pub(super) with_adaptors: HashSet<NodeId>,
    /// The names of the members of traits and of their impls.
    pub(super) in_traits: HashSet<String>,
    /// What each function declares in its body.
    pub(super) inner: HashMap<NodeId, LocalItems>,
}

impl InherentMembers {
    /// The only inherent members that `member` can mean on a value of `owner`.
    pub(super) fn get(&self, owner: NodeId, member: &Ident) -> Option<&[NodeId]> {
        let members = self.members.get(&(owner, name(member)))?;
        (!self.with_deref.contains(&owner)).then_some(members)
    }

    /// Whether the function `id` declares or imports a type named `ident`.
    pub(super) fn is_hidden(&self, id: NodeId, ident: &Ident) -> bool {
        self.inner.get(&id).is_some_and(|inner| inner.hiding.contains(&name(ident)))
    }

    /// Whether `.method()` can mean a trait's method although `owner` has an inherent one. A
    /// trait's method on `self` is preferred to an inherent one on `&self`, and to a private one.
    fn may_be_of_trait(&self, owner: NodeId, method: &Ident) -> bool {
        self.with_adaptors.contains(&owner)
            || self.in_traits.contains(&name(method))
            || is_any(method, &standard::COMMON_METHODS)
    }

    /// What `Self` means throughout the member `id`.
    pub(super) fn self_type(&self, names: &Names, id: NodeId) -> Option<NodeId> {
        self.inner.get(&id).filter(|inner| inner.impls.is_empty() && inner.own.is_empty())?;
        let (ambiguous, variables, found) = Default::default();
        let inference = Inference { names, inherent: self, id, ambiguous, variables, found };
        inference.at_path(&syn::parse_quote!(Self), id)
    }

    /// The receivers in the function `id`.
    pub(super) fn receivers(&self, names: &Names, id: NodeId) -> Receivers {
        let Ok(function) = syn::parse2(names[id].tokens.clone()) else {
            return Receivers::default();
        };
        let mut ambiguous = AmbiguousVariables::default();
        ambiguous.visit_impl_item_fn(&function);
        let (variables, found) = Default::default();
        let mut inference = Inference { names, inherent: self, id, ambiguous, variables, found };
        if !inference.ambiguous.has_scopes {
            inference.visit_impl_item_fn(&function);
        }
        inference.found
    }
}

/// Finds the variables whose name can mean more than one thing in a function.
#[derive(Default)]
struct AmbiguousVariables {
    bound: HashSet<String>,
    ambiguous: HashSet<String>,
    /// Whether an inner item could change what a type's name means.
    has_scopes: bool,
}

impl Visit<'_> for AmbiguousVariables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        if !self.bound.insert(name(&pattern.ident)) {
            self.ambiguous.insert(name(&pattern.ident));
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if !call.path.get_ident().is_some_and(macros::is_standard) {
            self.ambiguous.extend(words(call.tokens.clone()));
        }
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.has_scopes |= !matches!(item, syn::Item::Const(_) | syn::Item::Static(_));
        visit::visit_item(self, item);
    }
}

struct Inference<'a> {
    names: &'a Names,
    inherent: &'a InherentMembers,
    id: NodeId,
    ambiguous: AmbiguousVariables,
    variables: HashMap<String, NodeId>,
    found: Receivers,
}

impl Inference<'_> {
    /// The type that `ty` is or refers to, written in the item `at`.
    fn named(&self, ty: &Type, at: NodeId) -> Option<NodeId> {
        match ty {
            Type::Reference(reference) => self.named(&reference.elem, at),
            Type::Path(ty) if ty.qself.is_none() => self.at_path(&ty.path, at),
            _ => None,
        }
    }

    fn at_path(&self, path: &syn::Path, at: NodeId) -> Option<NodeId> {
        let node = &self.names[at];
        let header = node.parent.and_then(|parent| match &self.names[parent].kind {
            Kind::Impl(header) => Some((parent, header)),
            _ => None,
        });
        if path.is_ident("Self") {
            return header.and_then(|(parent, header)| self.named(&header.self_ty, parent));
        }
        let own = match &node.kind {
            Kind::Impl(header) => header.generics.clone(),
            Kind::Type => syn::parse2::<syn::ItemStruct>(node.tokens.clone()).ok()?.generics,
            Kind::Member if header.is_none() => return None,
            _ => syn::parse2::<ImplItemFn>(node.tokens.clone()).ok()?.sig.generics,
        };
        let outer = header.iter().flat_map(|(_, header)| header.generics.type_params());
        let first = &path.segments[0].ident;
        if own.type_params().chain(outer).any(|it| it.ident == *first)
            || self.inherent.is_hidden(at, first)
        {
            return None;
        }
        let resolution = self.names.resolve(node.scope, &path.into(), Namespace::Type);
        let [only] = resolution.nodes[..] else { return None };
        let is_type = matches!(self.names[only].kind, Kind::Type | Kind::Enum { .. });
        (is_type && resolution.outside.is_none()).then_some(only)
    }

    fn type_of(&self, expr: &Expr) -> Option<NodeId> {
        match expr {
            Expr::Path(variable) => self.variables.get(&name(variable.path.get_ident()?)).copied(),
            Expr::Reference(reference) => self.type_of(&reference.expr),
            Expr::Field(access) => {
                let owner = self.type_of(&access.base)?;
                let item: syn::ItemStruct = syn::parse2(self.names[owner].tokens.clone()).ok()?;
                let wanted = access.member.to_token_stream().to_string();
                let field = item
                    .fields
                    .iter()
                    .find(|it| it.ident.as_ref().is_some_and(|it| *it == wanted))?;
                self.named(&field.ty, owner).filter(|_| !self.inherent.with_deref.contains(&owner))
            }
            Expr::MethodCall(call) => {
                let owner = self.type_of(&call.receiver)?;
                self.result(owner, &call.method)
                    .filter(|_| !self.inherent.may_be_of_trait(owner, &call.method))
            }
            Expr::Call(call) => {
                let Expr::Path(callee) = &*call.func else { return None };
                let mut owner = callee.path.clone();
                let function = owner.segments.pop()?.ident;
                owner.segments.pop_punct()?;
                let owner = self.at_path(&owner, self.id)?;
                // A trait's function is called if the inherent one exists only for other type
                // arguments.
                let may_be_of_trait = self.inherent.in_traits.contains(&name(&function))
                    && !syn::parse2::<syn::ItemStruct>(self.names[owner].tokens.clone()).is_ok_and(
                        |it| it.generics.params.len() == it.generics.lifetimes().count(),
                    );
                self.result(owner, &function).filter(|_| !may_be_of_trait)
            }
            _ => None,
        }
    }

    fn result(&self, owner: NodeId, function: &Ident) -> Option<NodeId> {
        let &[member] = self.inherent.get(owner, function)? else { return None };
        let function: ImplItemFn = syn::parse2(self.names[member].tokens.clone()).ok()?;
        let ReturnType::Type(_, output) = &function.sig.output else { return None };
        self.named(output, member)
    }

    fn bind(&mut self, pattern: &Pat, ty: Option<NodeId>) {
        if let (Pat::Ident(binding), Some(ty)) = (pattern, ty)
            && !self.ambiguous.ambiguous.contains(&name(&binding.ident))
        {
            self.variables.insert(name(&binding.ident), ty);
        }
    }
}

impl Visit<'_> for Inference<'_> {
    fn visit_receiver(&mut self, receiver: &syn::Receiver) {
        if !matches!(receiver.kind, ReceiverKind::Typed(..)) {
            let ty = self.at_path(&syn::parse_quote!(Self), self.id);
            self.variables.extend(ty.map(|ty| ("self".into(), ty)));
        }
    }

    fn visit_pat_type(&mut self, typed: &syn::PatType) {
        self.bind(&typed.pat, self.named(&typed.ty, self.id));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        visit::visit_local(self, local);
        self.bind(&local.pat, local.init.as_ref().and_then(|init| self.type_of(&init.expr)));
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        let ty = self.type_of(&call.receiver);
        // In an expansion, several calls can share one span.
        let entry = self.found.0.entry((call.method.clone(), call.method.span().start()));
        entry.or_insert(ty).take_if(|earlier| Some(*earlier) != ty);
    }
}
