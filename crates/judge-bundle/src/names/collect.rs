//! Builds the nodes and scopes from the syntax trees.

use std::rc::Rc;

use proc_macro2::Ident;
use quote::{ToTokens, quote};
use syn::{ForeignItem, ImplItem, Item, TraitItem};

use super::collector::{Candidate, Collector, Position};
use super::graph::{Binding, CrateNames, Kind, Names, dollar_crate};
use super::place::{Place, has};
use crate::macros::{Expander, MacroScope, ProcMacro, SourceRange, replace_dollar_crate};
use crate::model::{CrateId, Program};
use crate::tokens::{name, trees};

impl Names {
    pub(crate) fn of(program: &Program) -> Self {
        let mut names = Self::default();
        for (id, krate) in program.crates.iter().enumerate() {
            let root = names.add_scope(id, None);
            let node = names.add(Place::within(root), Kind::Module(root), None, quote!());
            names.scopes[root.0].module = Some(node);
            let standard = ["std", "core", "alloc"].map(|name| (name.to_owned(), None));
            let own = krate.unit.dependencies.iter().map(|(name, &id)| (name.clone(), Some(id)));
            let externs = standard.into_iter().chain(own).collect();
            let (edition, macro_sources, macros) = (krate.unit.edition, vec![], Default::default());
            let provided_as = krate.unit.provided.as_ref().map(|_| krate.unit.name.clone());
            names.crates.push(CrateNames {
                root,
                edition,
                provided_as,
                externs,
                macro_sources,
                macros,
            });
        }
        let mut collector = Collector {
            names,
            program,
            macros: MacroScope::default(),
            pending: Vec::new(),
            expansions: 0,
        };
        for (id, unit, file) in program.files() {
            let parent = Some(collector.names.root_node(id));
            let place = Place { parent, ..Place::within(collector.names.root(id)) };
            collector.macros = MacroScope::default();
            for item in &file.items {
                if unit.is_proc_macro {
                    collector.proc_macro(item, place)
                } else {
                    collector.item(item, place)
                }
            }
        }
        collector.expand_pending();
        collector.names
    }
}

impl Collector<'_> {
    pub(super) fn item(&mut self, item: &Item, place: Place) {
        self.with_source_range(item, place, Self::add_item);
    }

    pub(super) fn trait_member(&mut self, member: &TraitItem, place: Place) {
        self.with_source_range(member, place, Self::add_trait_member);
    }

    pub(super) fn impl_member(&mut self, member: &ImplItem, place: Place) {
        self.with_source_range(member, place, Self::add_impl_member);
    }

    /// Adds the node of `item`, and notes where it is written if a macro made it.
    fn with_source_range<T: ToTokens>(
        &mut self,
        item: &T,
        place: Place,
        add: fn(&mut Self, &T, Place),
    ) {
        let node = self.names.nodes.len();
        add(self, item, place);
        if place.depth > 0 {
            self.names.nodes[node].source_range = SourceRange::of(&trees(item.to_token_stream()));
        }
    }

    fn add_item(&mut self, item: &Item, place: Place) {
        let (kind, attributes, vis, ident) = match item {
            Item::Const(it) => (Kind::Value, &it.attrs, &it.vis, &it.ident),
            Item::Static(it) => (Kind::Value, &it.attrs, &it.vis, &it.ident),
            Item::Fn(it) => (Kind::Value, &it.attrs, &it.vis, &it.sig.ident),
            Item::Struct(it) => (Kind::Type, &it.attrs, &it.vis, &it.ident),
            Item::Union(it) => (Kind::Type, &it.attrs, &it.vis, &it.ident),
            Item::Type(it) => (Kind::Alias(it.clone().into()), &it.attrs, &it.vis, &it.ident),
            Item::Enum(it) => {
                let variants = it.variants.iter().map(|variant| name(&variant.ident)).collect();
                (Kind::Enum { variants }, &it.attrs, &it.vis, &it.ident)
            }
            Item::Mod(it) => return self.module(it, place),
            Item::Trait(it) => return self.trait_(it, place),
            Item::Impl(it) => return self.impl_(it, place),
            Item::ForeignMod(it) => return self.foreign(it, place),
            Item::ExternCrate(it) => return self.names.add_extern_crate(it, place),
            Item::Use(it) => {
                let list = self.names.add(place, Kind::List, None, quote!());
                return self.names.add_imports(it, place.inside(list));
            }
            Item::Macro(it) => {
                let place = place.under(&it.attrs);
                return match &it.ident {
                    Some(ident) => self.macro_rules(ident, it, place),
                    None => self.call(&it.mac, Position::Item, place),
                };
            }
            other => return self.opaque(other, place),
        };
        self.names.define(place.under(attributes), kind, ident, vis, item.to_token_stream());
    }

    fn opaque(&mut self, item: &impl ToTokens, place: Place) {
        self.names.add(place, Kind::Opaque, None, item.to_token_stream());
    }

    fn module(&mut self, module: &syn::ItemMod, place: Place) {
        let own = place.under(&module.attrs);
        let attributes = &module.attrs;
        let tokens = quote!(#(#attributes)*);
        let node = self.names.define(own, Kind::Unloaded, &module.ident, &module.vis, tokens);
        let Some((_, items)) = &module.content else { return };
        let inner = Place { scope: self.names.open_module(node), is_certain: true, ..place };
        let start = self.macros.enter();
        items.iter().for_each(|item| self.item(item, inner.inside(node)));
        if has(attributes, "macro_use") {
            self.macros.defined_since(start).for_each(|it| it.is_certain &= own.is_certain);
        } else {
            self.macros.leave(start);
        }
    }

    fn trait_(&mut self, item: &syn::ItemTrait, place: Place) {
        let syn::ItemTrait { attrs, generics, supertraits, .. } = item;
        let bounds = &generics.where_clause;
        let header = quote!(#(#attrs)* #generics, #supertraits #bounds);
        let node =
            self.names.define(place.under(attrs), Kind::Trait, &item.ident, &item.vis, header);
        item.items.iter().for_each(|member| self.trait_member(member, place.inside(node)));
    }

    fn add_trait_member(&mut self, member: &TraitItem, place: Place) {
        let (kind, ident) = match member {
            TraitItem::Const(it) => (Kind::Member, &it.ident),
            TraitItem::Fn(it) => (Kind::Member, &it.sig.ident),
            TraitItem::Type(it) => (Kind::AssociatedType, &it.ident),
            TraitItem::Macro(it) => return self.call(&it.mac, Position::Trait, place),
            other => return self.opaque(other, place),
        };
        self.names.add(place, kind, Some(ident), member.to_token_stream());
    }

    fn impl_(&mut self, item: &syn::ItemImpl, place: Place) {
        let header = syn::ItemImpl {
            attrs: item.attrs.clone(),
            modifiers: item.modifiers.clone(),
            generics: item.generics.clone(),
            trait_: item.trait_.clone(),
            self_ty: item.self_ty.clone(),
            items: Vec::new(),
            ..*item
        };
        let syn::ItemImpl { attrs, generics, self_ty, trait_, .. } = &header;
        // The trait's bare name is left out of the impl's tokens. It is in scope here anyway, and
        // scanning it would count as using the trait in a bound.
        let trait_ = trait_.as_ref().map(|(path, _)| match path.segments.first() {
            Some(only) if path.segments.len() == 1 => only.arguments.to_token_stream(),
            _ => path.to_token_stream(),
        });
        let bounds = &generics.where_clause;
        let tokens = quote!(#(#attrs)* #generics, #trait_, #self_ty #bounds);
        let node = self.names.add(place, Kind::Impl(header.into()), None, tokens);
        item.items.iter().for_each(|member| self.impl_member(member, place.inside(node)));
    }

    fn add_impl_member(&mut self, member: &ImplItem, place: Place) {
        let (kind, ident) = match member {
            ImplItem::Const(it) => (Kind::Member, &it.ident),
            ImplItem::Fn(it) => (Kind::Member, &it.sig.ident),
            ImplItem::Type(it) => (Kind::AssociatedType, &it.ident),
            ImplItem::Macro(it) => return self.call(&it.mac, Position::Impl, place),
            other => return self.opaque(other, place),
        };
        self.names.add(place, kind, Some(ident), member.to_token_stream());
    }

    fn foreign(&mut self, block: &syn::ItemForeignMod, place: Place) {
        let list = self.names.add(place, Kind::List, None, quote!());
        let place = place.under(&block.attrs).inside(list);
        for item in &block.items {
            let (attributes, vis, ident) = match item {
                ForeignItem::Fn(it) => (&it.attrs, &it.vis, &it.sig.ident),
                ForeignItem::Static(it) => (&it.attrs, &it.vis, &it.ident),
                other => {
                    self.opaque(other, place);
                    continue;
                }
            };
            self.names.define(
                place.under(attributes),
                Kind::Value,
                ident,
                vis,
                item.to_token_stream(),
            );
        }
    }

    fn macro_rules(&mut self, ident: &Ident, item: &syn::ItemMacro, place: Place) {
        let krate: CrateId = self.names[place.scope].krate;
        let rules = replace_dollar_crate(item.mac.tokens.clone(), &dollar_crate(krate));
        let is_exported = has(&item.attrs, "macro_export");
        let kind = Kind::Macro {
            expander: Rc::new(Expander::new(rules, self.names.edition(place.scope))),
            is_exported,
        };
        let node = self.names.add(place, kind, Some(ident), quote!());
        self.names.crates[krate].macros.entry(name(ident)).or_default().push(node);
        self.macros.define(ident, Candidate { node, is_certain: place.is_certain });
        if is_exported {
            let binding = Binding { node, private_to: None, is_certain: place.is_certain };
            self.names.bind(self.names.root(krate), name(ident), binding);
        }
    }

    fn proc_macro(&mut self, item: &Item, place: Place) {
        if let Some(declaration) = ProcMacro::of(item) {
            let (ident, public) =
                (declaration.name.clone(), syn::Visibility::Public(Default::default()));
            self.names.define(place, Kind::ProcMacro(declaration), &ident, &public, quote!());
        }
    }
}
