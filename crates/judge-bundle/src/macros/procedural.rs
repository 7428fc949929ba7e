//! The macros that a procedural macro's crate declares.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::Item;

use crate::tokens::{Tokens, name, trees, unseal, words};

#[derive(Clone)]
pub(crate) struct Entry {
    /// What users call it.
    pub(crate) name: Ident,
    pub(crate) function: Ident,
    pub(crate) form: Form,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Form {
    Function,
    Attribute,
    /// With the names of the attributes that only it reads.
    Derive(Vec<String>),
}

impl Entry {
    pub(crate) fn of(item: &Item) -> Option<Self> {
        let Item::Fn(item) = item else { return None };
        let function = &item.sig.ident;
        item.attrs.iter().find_map(|attribute| {
            let meta = trees(unseal(attribute.meta.to_token_stream()));
            let (called, form) = match name(meta.ident(0)?).as_str() {
                "proc_macro" => (function.clone(), Form::Function),
                "proc_macro_attribute" => (function.clone(), Form::Attribute),
                "proc_macro_derive" => {
                    let list = trees(meta.group(1)?.stream());
                    let helpers = list.group(3).map(|it| words(it.stream()));
                    (list.ident(0)?.clone(), Form::Derive(helpers.into_iter().flatten().collect()))
                }
                _ => return None,
            };
            Some(Self { name: called, function: function.clone(), form })
        })
    }
}
