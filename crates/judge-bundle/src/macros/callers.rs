//! The call graph of macros, matched by name alone.
//!
//! `cfg`, `env!`, `include_str!` and `crate` in a template belong to the outermost call, not to
//! the definition.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Span, TokenStream};

use super::definition::Definition;
use crate::model::{CrateId, Part};
use crate::tokens::{Tokens, name, trees, walk};

/// A call that is not inside a template.
#[derive(Clone, Copy)]
pub(crate) struct CallSite {
    pub(crate) krate: CrateId,
    pub(crate) span: Span,
}

#[derive(Default)]
pub(crate) struct Callers {
    sites: HashMap<String, Vec<CallSite>>,
    /// For each name, the macros whose templates call it.
    templates: HashMap<String, BTreeSet<String>>,
}

impl Callers {
    pub(crate) fn in_parts(parts: &[Part]) -> Self {
        let mut callers = Self::default();
        parts.iter().for_each(|part| callers.add(part.krate, part.tokens.clone(), None));
        callers
    }

    fn add(&mut self, krate: CrateId, tokens: TokenStream, template_of: Option<&str>) {
        let tokens = trees(tokens);
        let mut at = 0;
        while at < tokens.len() {
            if let Some(definition) = Definition::at(&tokens, at) {
                let owner = definition.name.map(name);
                self.add(krate, definition.rules.stream(), template_of.or(owner.as_deref()));
                at = definition.end;
                continue;
            }
            if let Some(group) = tokens.group(at) {
                self.add(krate, group.stream(), template_of);
            } else if let Some(callee) = tokens.ident(at) {
                let alias = tokens.ident(at + 2).filter(|_| tokens.is_word(at + 1, "as"));
                let is_call = tokens.arguments(at + 1).is_some();
                let through = alias.map(name).or(template_of.filter(|_| is_call).map(String::from));
                if let Some(outer) = through {
                    self.templates.entry(name(callee)).or_default().insert(outer);
                } else if is_call {
                    let site = CallSite { krate, span: callee.span() };
                    self.sites.entry(name(callee)).or_default().push(site);
                }
            }
            at += 1;
        }
    }

    /// `name`, and every macro whose expansion can call it.
    pub(crate) fn leading_to(&self, name: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            if found.insert(name.to_owned()) {
                pending.extend(self.templates.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        found
    }

    /// The macros in `tokens` whose rules pass `test`, and every macro that can call one of them.
    pub(crate) fn leading_to_any(
        &self,
        tokens: TokenStream,
        test: impl Fn(TokenStream) -> bool,
    ) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        walk(tokens, &mut |tokens, at| {
            if let Some(Definition { name: Some(ident), rules, .. }) = Definition::at(tokens, at)
                && test(rules.stream())
            {
                found.extend(self.leading_to(&name(ident)));
            }
        });
        found
    }

    /// The calls that lead to a macro that `krate` defines.
    pub(crate) fn of(&self, definition: &Definition, krate: CrateId) -> Vec<CallSite> {
        let names = definition.name.iter().flat_map(|ident| self.leading_to(&name(ident)));
        let sites = names.filter_map(|name| self.sites.get(&name)).flatten();
        sites.filter(|site| definition.is_exported || site.krate == krate).copied().collect()
    }
}
