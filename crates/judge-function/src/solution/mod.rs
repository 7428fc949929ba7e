//! Reads what a Rust library offers to a judge.
//!
//! This goes by syntax alone. The shim spells out every type that is found here, and the size of
//! every struct, so rustc rejects a misreading.

mod items;
mod scope;

use crate::model::{RustFunction, RustParam, RustStruct, RustType, match_key};
use anyhow::{Result, anyhow};
use items::{Items, Located, is_only_for_tests, is_public};
use itertools::Itertools;
use scope::Scope;
use std::collections::BTreeMap;
use std::path::Path;
use syn::{ImplItem, Item, ItemImpl, ItemStruct, ItemTrait, TraitItem};

pub(crate) struct Solution {
    items: Items,
    /// The functions in the crate's root, and the methods of the state.
    pub(crate) functions: Vec<Offered>,
    /// The one public struct that has an `init`.
    pub(crate) state: Option<RustType>,
    /// The crate's structs, by path.
    pub(crate) structs: BTreeMap<String, RustStruct>,
    /// The methods of each trait, by its path.
    pub(crate) traits: BTreeMap<String, Vec<TraitMethod>>,
}

pub(crate) struct Offered {
    pub(crate) function: RustFunction,
    pub(crate) is_method: bool,
    pub(crate) is_public: bool,
}

pub(crate) struct TraitMethod {
    pub(crate) function: RustFunction,
    pub(crate) has_default: bool,
}

impl Solution {
    pub(crate) fn read(crate_root: &Path) -> Result<Self> {
        let items = Items::read(crate_root)?;
        let (mut functions, mut methods) = (Vec::new(), Vec::new());
        let (mut structs, mut traits) = (BTreeMap::new(), BTreeMap::new());
        let mut public_structs = Vec::new();
        for Located { module, item } in items.iter() {
            let scope = Scope::new(&items, module);
            match item {
                Item::Fn(item) => {
                    let names = items.root_names(module, &item.sig.ident);
                    functions.extend(names.into_iter().map(|name| Offered {
                        function: RustFunction { name, ..scope.function(&item.sig) },
                        is_method: false,
                        is_public: is_public(&item.vis),
                    }));
                }
                Item::Impl(block) if block.trait_.is_none() => {
                    methods.extend(methods_of(block, scope))
                }
                Item::Struct(item) => {
                    let path = items.public_path(module, &item.ident);
                    public_structs.extend(is_public(&item.vis).then(|| path.clone()));
                    structs.insert(path, read_struct(item, scope));
                }
                Item::Trait(item) => {
                    traits.insert(items.public_path(module, &item.ident), read_trait(item, scope));
                }
                _ => {}
            }
        }
        let states = methods.iter().filter(|(owner, method)| {
            matches!(owner, RustType::Struct { path, .. } if public_structs.contains(path))
                && match_key(&method.function.name) == "init"
        });
        let state =
            states.map(|(owner, _)| owner.clone()).dedup().at_most_one().map_err(|all| {
                let names = all.map(|state| format!("`{state}`")).join(" and ");
                anyhow!(
                    "{names} each have an `init`; leave `pub` only on the one that holds the state"
                )
            })?;
        let own_methods = methods.into_iter().filter(|(owner, _)| Some(owner) == state.as_ref());
        functions.extend(own_methods.map(|(_, method)| method));
        Ok(Self { items, functions, state, structs, traits })
    }

    /// The value of a constant expression in the crate's root.
    pub(crate) fn evaluate(&self, expression: &syn::Expr) -> Option<usize> {
        Scope::new(&self.items, &[]).evaluate(expression)
    }
}

/// The methods of an impl, each with the type that it belongs to.
fn methods_of(block: &ItemImpl, scope: Scope) -> Vec<(RustType, Offered)> {
    let owner = scope.resolve(&block.self_ty);
    let methods = block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(method) if !is_only_for_tests(&method.attrs) => Some(Offered {
            function: scope.with_self(&owner).function(&method.sig),
            is_method: true,
            is_public: is_public(&method.vis),
        }),
        _ => None,
    });
    methods.map(|method| (owner.clone(), method)).collect()
}

fn read_struct(item: &ItemStruct, scope: Scope) -> RustStruct {
    let representations = item.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let is_repr_c = representations
        .exactly_one()
        .is_ok_and(|repr| repr.parse_args::<syn::Ident>().is_ok_and(|name| name == "C"));
    let fields = item.fields.iter().enumerate().map(|(index, field)| RustParam {
        name: field.ident.as_ref().map_or_else(|| index.to_string(), ToString::to_string),
        ty: scope.resolve(&field.ty),
    });
    RustStruct { is_repr_c, fields: fields.collect() }
}

fn read_trait(item: &ItemTrait, scope: Scope) -> Vec<TraitMethod> {
    let methods = item.items.iter().filter_map(|item| match item {
        TraitItem::Fn(method) if !is_only_for_tests(&method.attrs) => Some(TraitMethod {
            function: scope.function(&method.sig),
            has_default: method.default.is_some(),
        }),
        _ => None,
    });
    methods.collect()
}
