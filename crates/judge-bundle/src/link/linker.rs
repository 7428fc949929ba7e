//! The state of linking one crate.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::macros::{Callers, MacroScope};
use crate::model::{CrateId, Edition, Program};
use crate::names::{Names, Namespace, ScopeId};

pub(super) struct Linker<'a> {
    pub(super) program: &'a Program,
    pub(super) names: &'a mut Names,
    pub(super) callers: &'a Callers,
    /// The macros that take the name of another macro, and call it.
    pub(super) with_callbacks: &'a HashSet<String>,
    /// The module that each library becomes.
    pub(super) modules: &'a [Option<Ident>],
    pub(super) krate: CrateId,
    pub(super) source_edition: Edition,
    pub(super) edition: Edition,
    /// The words that follow `use` somewhere in the crate.
    pub(super) imported: HashSet<String>,
    /// The macros in textual scope, each with its new name if it has one.
    pub(super) macros: MacroScope<Option<Ident>>,
    /// The exported macros that were given a new name.
    pub(super) renamed: BTreeSet<String>,
    /// The crates whose bare names are given to macros in the current module.
    pub(super) passed_crates: BTreeMap<String, CrateId>,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) scope: ScopeId,
    /// The crate that `crate` means: in an exported macro, the caller, if there is just one.
    pub(super) keyword_crate: Option<CrateId>,
    pub(super) is_template: bool,
    pub(super) is_argument: bool,
    /// How many imports of a block were followed to get here.
    pub(super) imports_followed: usize,
}

impl Linker<'_> {
    /// The path of a crate's root in the bundle.
    pub(super) fn root_path(&self, krate: CrateId) -> TokenStream {
        if let Some(name) = self.provided_name(krate) {
            return quote!(::#name);
        }
        let module = self.modules[krate].iter();
        quote!(crate #(:: #module)*)
    }

    /// What the judge calls the crate, if it has it.
    pub(super) fn provided_name(&self, krate: CrateId) -> Option<Ident> {
        let unit = &self.program.crates[krate].unit;
        unit.provided.as_ref().map(|_| format_ident!("{}", unit.name))
    }

    /// The innermost scope around `scope` that binds `ident`.
    pub(super) fn binding_scope(
        &self,
        scope: ScopeId,
        ident: &Ident,
        namespaces: &[Namespace],
    ) -> Option<ScopeId> {
        let is_bound = |scope, namespace| self.names.binds(scope, ident, namespace).is_found();
        self.names.lexical(scope).find(|&scope| namespaces.iter().any(|&it| is_bound(scope, it)))
    }
}
