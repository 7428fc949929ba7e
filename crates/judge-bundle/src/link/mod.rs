//! Makes each library a module of the binary, and rewrites every path that this changes.

mod imports;
mod linker;
mod macro_names;
mod paths;
mod walk;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use self::linker::{Context, Linker};
use crate::macros::{Callers, MacroScope};
use crate::model::{BINARY, CrateId, Edition, Part, Program, Result, Unit};
use crate::names::{Kind, Names, Namespace, NodeId};
use crate::tokens::trees;

/// Links `parts` for a compiler that reads them all in `edition`.
pub(crate) fn link(
    parts: &mut [Part],
    program: &Program,
    names: &mut Names,
    live: &HashSet<NodeId>,
    callers: &Callers,
    edition: Edition,
) -> Result<()> {
    let modules = module_names(program, names);
    let with_callbacks = macro_names::with_callbacks(parts, callers);
    for part in &mut *parts {
        let krate = part.krate;
        let mut linker = Linker {
            imported: macro_names::imported(&part.tokens),
            program,
            names,
            callers,
            with_callbacks: &with_callbacks,
            modules: &modules,
            krate,
            source_edition: program.crates[krate].unit.edition,
            edition,
            macros: MacroScope::default(),
            renamed: BTreeSet::new(),
            passed_crates: BTreeMap::new(),
        };
        let scope = linker.names.root(krate);
        let context = Context {
            scope,
            keyword_crate: Some(krate),
            is_template: false,
            is_argument: false,
            imports_followed: 0,
        };
        part.tokens = linker.module(&trees(part.tokens.clone()), context)?;
        part.tokens.extend(linker.exports(live));
        part.module.clone_from(&modules[krate]);
    }
    parts[0].tokens.extend(provided_crates(program, names, edition));
    if macro_names::exports_from_expansion(names, live) {
        let binary = &parts[0].tokens;
        parts[0].tokens =
            quote!(#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths)] #binary);
    }
    Ok(())
}

/// The `extern crate` items for the judge's crates. `#[macro_use]` works only at the root, and
/// edition 2015 needs every crate declared there.
fn provided_crates(program: &Program, names: &Names, edition: Edition) -> TokenStream {
    let sources = program.files().flat_map(|(id, ..)| names.macro_sources(id));
    let with_macros: HashSet<_> = sources.map(|&id| &program.crates[id].unit.name).collect();
    let declare = |unit: &Unit| {
        let name = format_ident!("{}", unit.name);
        let takes_macros =
            with_macros.contains(&unit.name).then(|| quote!(#[macro_use] extern crate #name as _;));
        let is_named = (edition == Edition::E2015).then(|| quote!(extern crate #name;));
        quote!(#takes_macros #is_named)
    };
    program.provided().map(declare).collect()
}

/// A name at the root for each library: if possible, the one that the binary knows it by.
fn module_names(program: &Program, names: &Names) -> Vec<Option<Ident>> {
    let is_binary = |&node: &NodeId| names[names[node].scope].krate == BINARY;
    let scopes = names.nodes().filter(is_binary).filter_map(|node| match names[node].kind {
        Kind::Module(scope) => Some(scope),
        _ => None,
    });
    // `use super::*` would carry a name at the root into the binary's other modules.
    let scopes = scopes.collect_vec();
    let is_bound = |candidate: &str, krate: CrateId| {
        scopes.iter().any(|&scope| {
            let resolution = names.in_scope(scope, candidate, Namespace::Type);
            let is_extern_crate = |&via: &NodeId| names.is_extern_crate(via);
            let is_itself = resolution.nodes == [names.root_node(krate)]
                && (scope != names.root(BINARY) || resolution.via.iter().all(is_extern_crate));
            resolution.is_found() && !is_itself
        })
    };
    let direct = &program.crates[BINARY].unit.dependencies;
    let known_as = |id| direct.iter().find(|(_, direct)| **direct == id).map(|(name, _)| name);
    let libraries = program.files().filter(|&(id, ..)| id != BINARY);

    let mut taken =
        HashSet::from(["std", "core", "alloc", "str", "char", "bool"].map(String::from));
    taken.extend(program.provided().map(|unit| unit.name.clone()));
    let mut modules = vec![None; program.crates.len()];
    for (id, unit, _) in libraries.sorted_by_key(|&(id, ..)| known_as(id).is_none()) {
        let base = known_as(id).unwrap_or(&unit.name);
        let candidates = (1..).map(|n| if n == 1 { base.clone() } else { format!("{base}_{n}") });
        modules[id] = candidates
            .filter(|candidate| !is_bound(candidate, id) && taken.insert(candidate.clone()))
            .find_map(|free| syn::parse_str::<Ident>(&free).ok().filter(|free| free != "gen"))
            .map(|free| format_ident!("{}", free.to_string()));
    }
    modules
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::Edition::{self, *};
    use crate::testing::Sample;

    #[rstest]
    #[case::root("fn f() { m!(crate::f) }", E2021, "m!(crate::kit::f)")]
    #[case::quoted("fn f() { stringify!(crate::f) }", E2021, "stringify!(crate::f)")]
    #[case::visibility("pub(crate) fn f() {}", E2021, "pub(in crate::kit) fn")]
    #[case::export(
        "#[macro_export] macro_rules! m { () => { $crate::f } }",
        E2021,
        "macro_rules! __kit_m { () => { $crate::kit::f } } pub use crate::__kit_m as m;"
    )]
    #[case::relative("mod a {} use {a::*, core::mem};", E2015, "use {self::a::*, std::mem};")]
    #[case::prelude("use Option as O;", E2015, "use std::prelude::v1::Option as O;")]
    #[case::block("fn f() { use std::cmp; use cmp::max; }", E2015, "use std::cmp::max;")]
    fn rewrites_paths(#[case] kit: &str, #[case] to: Edition, #[case] expected: &str) {
        Sample::moved(kit, E2021, to).assert_has(expected);
    }
}
