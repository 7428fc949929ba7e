//! The macros that a procedural macro's crate declares.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::Item;

use crate::tokens::{Tokens, name, trees, without_invisible_groups, words};

#[derive(Clone)]
pub(crate) struct ProcMacro {
    /// The name under which users call it.
    pub(crate) name: Ident,
    pub(crate) function: Ident,
    pub(crate) kind: ProcMacroKind,
}

#[derive(Clone, PartialEq)]
pub(crate) enum ProcMacroKind {
    Function,
    Attribute,
    /// A derive macro, with the names of its helper attributes.
    Derive(Vec<String>),
}

impl ProcMacro {
    pub(crate) fn of(item: &Item) -> Option<Self> {
        let Item::Fn(item) = item else { return None };
        let function = &item.sig.ident;
        item.attrs.iter().find_map(|attribute| {
            let meta = trees(without_invisible_groups(attribute.meta.to_token_stream()));
            let (called, kind) = match name(meta.ident(0)?).as_str() {
                "proc_macro" => (function.clone(), ProcMacroKind::Function),
                "proc_macro_attribute" => (function.clone(), ProcMacroKind::Attribute),
                "proc_macro_derive" => {
                    let list = trees(meta.group(1)?.stream());
                    let helpers = list.group(3).map(|it| words(it.stream()));
                    (
                        list.ident(0)?.clone(),
                        ProcMacroKind::Derive(helpers.into_iter().flatten().collect()),
                    )
                }
                _ => return None,
            };
            Some(Self { name: called, function: function.clone(), kind })
        })
    }
}
