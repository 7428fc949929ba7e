//! Makes each library a module of the binary, and rewrites every path that this changes.

mod imports;
mod macro_names;
mod paths;

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::Edition;
use crate::cargo::{BINARY, CrateId};
use crate::error::Result;
use crate::load::Program;
use crate::macros::{Callers, Definition};
use crate::names::{Kind, Names, Namespace, NodeId, ScopeId};
use crate::pipeline::Part;
use crate::tokens::{PathRun, Tokens, regroup, trees};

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
            names,
            callers,

            with_callbacks: &with_callbacks,
            modules: &modules,
            krate,
            source_edition: program.crates[krate].unit.edition,
            edition,
            textual: Vec::new(),
            renamed: BTreeSet::new(),
        };
        let scope = linker.names.root(krate);
        let context =
            Context { scope, home: Some(krate), is_template: false, is_argument: false, hops: 0 };
        part.tokens = linker.stream(&trees(part.tokens.clone()), context)?;
        part.tokens.extend(linker.exports(live));
        part.module.clone_from(&modules[krate]);
    }
    if macro_names::exports_from_expansion(names, live) {
        let binary = &parts[0].tokens;
        parts[0].tokens =
            quote!(#![allow(macro_expanded_macro_exports_accessed_by_absolute_paths)] #binary);
    }
    Ok(())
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
            let meaning = names.in_scope(scope, candidate, Namespace::Type);
            let is_extern_crate = |&via: &NodeId| names.is_extern_crate(via);
            let is_itself = meaning.nodes == [names.root_node(krate)]
                && (scope != names.root(BINARY) || meaning.via.iter().all(is_extern_crate));
            meaning.is_found() && !is_itself
        })
    };
    let direct = &program.crates[BINARY].unit.dependencies;
    let known_as = |id| direct.iter().find(|(_, direct)| **direct == id).map(|(name, _)| name);
    let libraries = program.files().filter(|&(id, ..)| id != BINARY);

    let mut taken =
        HashSet::from(["std", "core", "alloc", "str", "char", "bool"].map(String::from));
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

struct Linker<'a> {
    names: &'a mut Names,
    callers: &'a Callers,

    /// The macros that take the name of another macro, and call it.
    with_callbacks: &'a HashSet<String>,
    /// The module that each library becomes.
    modules: &'a [Option<Ident>],
    krate: CrateId,
    source_edition: Edition,
    edition: Edition,
    /// The words that follow `use` somewhere in the crate.
    imported: HashSet<String>,
    /// The macros in textual scope, each with its new name if it has one.
    textual: Vec<(String, Option<Ident>)>,
    /// The exported macros that were given a new name.
    renamed: BTreeSet<String>,
}

#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// The crate that `crate` means: in an exported macro, the caller, if there is just one.
    home: Option<CrateId>,
    is_template: bool,
    is_argument: bool,
    /// How many imports of a block were followed to get here.
    hops: usize,
}

impl Linker<'_> {
    fn stream(&mut self, tokens: &[TokenTree], context: Context) -> Result<TokenStream> {
        let mut linked = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            at = self.step(tokens, at, context, &mut linked)?;
        }
        Ok(linked.into_iter().collect())
    }

    /// Links what starts at `at`, and returns where that ends.
    fn step(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        context: Context,
        linked: &mut Vec<TokenTree>,
    ) -> Result<usize> {
        if let Some(definition) = Definition::at(tokens, at) {
            self.definition(&tokens[at..definition.end], &definition, context, linked)?;
            return Ok(definition.end);
        }
        if let Some((ident, body)) = tokens.module(at) {
            let scope = self.names.enter_module(context.scope, ident, body);
            let contents = trees(body.stream());
            let outer_macros = self.textual.len();
            let body = regroup(body, self.stream(&contents, Context { scope, ..context })?);
            let attributes = tokens.attributes_before(tokens.visibility_before(at));
            let inner =
                contents.group(2).filter(|_| contents.is_op(1, "!")).map(|it| trees(it.stream()));
            if !attributes
                .into_iter()
                .map(|it| it.1)
                .chain(inner)
                .any(|it| it.is_word(0, "macro_use"))
            {
                self.textual.truncate(outer_macros);
            }
            linked.extend([tokens[at].clone(), ident.clone().into(), body]);
            return Ok(at + 3);
        }
        let is_variable = tokens.is_op(at.wrapping_sub(1), "$");
        if !is_variable && tokens.is_word(at, "extern") && tokens.is_word(at + 1, "crate") {
            let end = tokens.statement_end(at);
            return Ok(end + usize::from(self.extern_crate(&tokens[at..end], context, linked)));
        }
        if !is_variable && tokens.is_word(at, "use") && !tokens.is_op(at + 1, "<") {
            let end = tokens.statement_end(at);
            linked.push(tokens[at].clone());
            linked.extend(self.use_tree(&tokens[at + 1..end], context)?);
            return Ok(end);
        }
        if tokens.is_word(at, "pub")
            && let Some(group) = tokens.delimited(at + 1, Delimiter::Parenthesis)
            && let Some(restriction) = self.restriction(group, context)?
        {
            linked.extend([tokens[at].clone(), regroup(group, restriction)]);
            return Ok(at + 2);
        }
        if let Some(run) = PathRun::at(tokens, at) {
            linked.extend(self.path(tokens, at, &run, context)?);
            let Some(arguments) = tokens.arguments(run.end) else { return Ok(run.end) };
            linked.push(tokens[run.end].clone());
            linked.push(match run.last() {
                callee if callee == "stringify" => arguments.clone().into(),
                callee => {
                    let arguments = self.rename_callbacks(callee, arguments);
                    self.group(&arguments, Context { is_argument: true, ..context })?
                }
            });
            return Ok(run.end + 2);
        }
        linked.push(match tokens.group(at) {
            Some(group) => self.group(group, context)?,
            None => tokens[at].clone(),
        });
        Ok(at + 1)
    }

    fn group(&mut self, group: &Group, mut context: Context) -> Result<TokenTree> {
        let tokens = trees(group.stream());
        if group.delimiter() == Delimiter::Brace || context.is_template || context.is_argument {
            context.scope = self.names.enter_block(context.scope, &tokens);
        }
        let outer_macros = self.textual.len();
        let contents = self.stream(&tokens, context)?;
        // What a macro is given to define usually outlives the call.
        if !context.is_argument {
            self.textual.truncate(outer_macros);
        }
        Ok(regroup(group, contents))
    }

    /// The path of a crate's root in the bundle.
    fn root_path(&self, krate: CrateId) -> TokenStream {
        let module = self.modules[krate].iter();
        quote!(crate #(:: #module)*)
    }

    /// The innermost scope around `scope` that gives `ident` a meaning.
    fn binder(&self, scope: ScopeId, ident: &Ident, namespaces: &[Namespace]) -> Option<ScopeId> {
        let is_bound = |scope, namespace| self.names.binds(scope, ident, namespace).is_found();
        self.names.lexical(scope).find(|&scope| namespaces.iter().any(|&it| is_bound(scope, it)))
    }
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
