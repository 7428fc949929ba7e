//! `#[macro_export]` puts a macro at the root, which all the crates now share. So a library's
//! exported macro gets a name of its own there, and its old name back in the library's module.

use std::collections::HashSet;

use itertools::Itertools;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::linker::{Context, Linker};
use crate::macros::{self, Callers, Definition};
use crate::model::{BINARY, CrateId, Edition, Part, Result};
use crate::names::{Kind, Names, Namespace, NodeId, Path};
use crate::tokens::{self, Tokens, find, name, regroup, respan, stream, trees, walk};

/// The names in imports such as `use name;`, which may refer to a macro in textual scope.
pub(super) fn imported(tokens: &TokenStream) -> HashSet<String> {
    let mut imported = HashSet::new();
    walk(tokens.clone(), &mut |tokens, at| {
        if tokens.is_word(at, "use") && !tokens.is_op(at + 2, "::") {
            imported.extend(tokens::words(stream(&tokens[at + 1..tokens.len().min(at + 2)])));
        }
    });
    imported
}

/// Whether a macro defines an exported macro. rustc denies paths to that within the same crate.
pub(super) fn exports_from_expansion(names: &Names, live: &HashSet<NodeId>) -> bool {
    let mut expanded = live.iter().map(|&node| &names[node]).filter(|node| node.is_expanded);
    expanded.any(|node| matches!(node.kind, Kind::Macro { is_exported: true, .. }))
}

pub(super) fn with_callbacks(parts: &[Part], callers: &Callers) -> HashSet<String> {
    let calls_variable =
        |tokens: &[TokenTree], at| tokens.is_op(at, "$") && tokens.arguments(at + 2).is_some();
    let has_callback = |rules| find(rules, calls_variable).is_some();
    parts
        .iter()
        .flat_map(|part| callers.leading_to_any(part.tokens.clone(), has_callback))
        .collect()
}

impl Linker<'_> {
    /// `arguments`, with the new name of each macro that is passed to `callee` as a lone word.
    pub(super) fn rename_callbacks(&self, callee: &Ident, arguments: &Group) -> Group {
        if !self.with_callbacks.contains(&name(callee)) {
            return arguments.clone();
        }
        let mut tokens = trees(arguments.stream());
        for at in 0..tokens.len() {
            let is_lone =
                (at == 0 || tokens.is_op(at - 1, ",")) && tokens.arguments(at + 1).is_none();
            if let Some(word) = tokens.ident(at).filter(|_| is_lone)
                && let Some(Some(new_name)) = self.macros.get(word)
            {
                tokens[at] = Ident::new(&new_name.to_string(), word.span()).into();
            }
        }
        let mut renamed = Group::new(arguments.delimiter(), stream(&tokens));
        renamed.set_span(arguments.span());
        renamed
    }

    /// Links the definition that `tokens` are, whose attributes are already in `linked`.
    pub(super) fn definition(
        &mut self,
        tokens: &[TokenTree],
        definition: &Definition,
        context: Context,
        linked: &mut Vec<TokenTree>,
    ) -> Result<()> {
        let mut opening = tokens[..tokens.len() - 1].to_vec();
        if let Some(ident) = definition.name {
            let new_name = self.new_name(ident, definition.is_exported);
            if let Some(new_name) = &new_name {
                opening[2] = new_name.clone().into();
                if definition.is_exported {
                    self.renamed.insert(name(ident));
                } else {
                    linked.extend(quote!(#[macro_export]));
                }
            }
            self.macros.define(ident, new_name);
        }
        let callers = self.callers.of(definition, self.krate);
        let keyword_crate = match callers.iter().map(|site| site.krate).dedup().at_most_one() {
            Ok(caller) => caller.or(context.keyword_crate),
            Err(_) => None,
        };
        let rules = macros::map_templates(definition.rules.stream(), |template| {
            let template = trees(template);
            let scope = self.names.enter_block(context.scope, &template);
            self.stream(
                &template,
                Context {
                    scope,
                    keyword_crate,
                    is_template: true,
                    is_argument: false,
                    imports_followed: 0,
                },
            )
        })?;
        linked.extend(opening);
        linked.push(regroup(definition.rules, rules));
        Ok(())
    }

    fn new_name(&self, ident: &Ident, is_exported: bool) -> Option<Ident> {
        let mut new_name = if is_exported {
            self.exported_name(self.krate, &name(ident))?
        } else if self.edition == Edition::E2015 && self.imported.contains(&name(ident)) {
            // Edition 2015 can import a macro only if it is exported.
            let mut same_named = self.names.macros_named(self.krate, &name(ident)).iter();
            let at =
                |&node: &NodeId| (self.names[node].span().file(), self.names[node].span().start());
            let index = same_named
                .position(|node| at(node) == (ident.span().file(), ident.span().start()))?;
            format_ident!("__{}_{}_{index}", name(ident), self.krate)
        } else {
            return None;
        };
        new_name.set_span(ident.span());
        Some(new_name)
    }

    /// The new name of a macro that a library exports. The binary's macros keep their names.
    fn exported_name(&self, krate: CrateId, name: &str) -> Option<Ident> {
        Some(format_ident!("__{}_{name}", self.modules[krate].as_ref()?, span = Span::call_site()))
    }

    /// The path for a macro called by its bare name, if that name no longer finds it.
    pub(super) fn bare_macro(&self, ident: &Ident, context: Context) -> Option<TokenStream> {
        let wanted = name(ident);
        if let Some(new_name) = self.macros.get(ident) {
            return new_name.as_ref().map(|new_name| quote!(crate::#new_name));
        }
        // A template can call a macro that is defined after it.
        if let Some(&own) = self.names.macros_named(self.krate, &wanted).last()
            && context.is_template
            && let Kind::Macro { is_exported, .. } = self.names[own].kind
        {
            let new_name = self.new_name(self.names[own].name.as_ref()?, is_exported)?;
            return Some(quote!(crate::#new_name));
        }
        if self.binding_scope(context.scope, ident, &[Namespace::Macro]).is_some() {
            return None;
        }
        // What is left comes from `#[macro_use] extern crate`, here or in the caller.
        let path = Path { is_global: true, segments: vec![ident.clone()] };
        let mut roots =
            [self.krate].into_iter().chain(context.keyword_crate).map(|it| self.names.root(it));
        let found =
            roots.find_map(|root| self.names.resolve(root, &path, Namespace::Macro).nodes.pop())?;
        let module = self.root_path(self.names[self.names[found].scope].krate);
        let original = self.names[found].name.as_ref()?;
        Some(respan(quote!(#module::#original), ident.span()))
    }

    /// The imports that give a library's exported macros their old paths.
    pub(super) fn exports(&self, live: &HashSet<NodeId>) -> TokenStream {
        let is_export = |&node: &NodeId| {
            matches!(self.names[node].kind, Kind::Macro { is_exported: true, .. })
                && self.names[self.names[node].scope].krate == self.krate
                && self.krate != BINARY
                && live.contains(&node)
        };
        let exported =
            self.names.nodes().filter(is_export).filter_map(|it| self.names[it].name.clone());
        let imports = exported.unique().map(|ident| {
            // A macro whose name is an argument of another macro was not renamed.
            match self.exported_name(self.krate, &name(&ident)) {
                Some(new) if self.renamed.contains(&name(&ident)) => {
                    quote!(pub use crate::#new as #ident;)
                }
                _ => quote!(pub use crate::#ident;),
            }
        });
        respan(imports.collect(), Span::call_site())
    }
}
