//! Expands the macro calls in item position, to learn what they define and implement.
//!
//! The syntax trees are not changed here. The shaker decides which expansions replace their calls.

use std::mem;
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Item;

use super::collector::{Call, Collector, Position};
use super::graph::{Expansion, Kind, Outcome};
use super::place::Place;
use super::resolution::{Namespace, NodeId, Path, Resolution};
use crate::macros::{self, MacroScope, SourceRange};
use crate::model::nesting;
use crate::tokens::{Tokens, name, trees, walk};

/// Beyond these limits a call is left opaque, and so is kept.
const MAX_DEPTH: usize = 512;
const MAX_EXPANSIONS: usize = 100_000;
/// How many tokens expansions may add, beyond those of their arguments.
const MAX_GROWTH: isize = 100_000;

type Rule = Option<(NodeId, usize)>;

impl Collector<'_> {
    pub(super) fn call(&mut self, mac: &syn::Macro, position: Position, place: Place) {
        // The real kind is set once the call is expanded.
        let node = self.names.add(place, Kind::List, None, quote!());
        let mut call =
            Call { node, mac: mac.clone(), position, place, macros: MacroScope::default() };
        let resolution = self.callee(&call);
        if resolution.nodes.is_empty() {
            call.macros.clone_from(&self.macros);
            self.pending.push(call);
        } else {
            self.expand(&call, resolution);
        }
    }

    /// Expands the deferred calls, in rounds. A call's macro may come from an import that only
    /// another call's expansion provides.
    pub(super) fn expand_pending(&mut self) {
        let mut is_last_resort = false;
        loop {
            self.names.resolve_globs(None);
            if self.pending.is_empty() {
                return;
            }
            let mut is_stuck = true;
            for mut call in mem::take(&mut self.pending) {
                self.macros = mem::take(&mut call.macros);
                let mut resolution = self.callee(&call);
                if resolution.nodes.is_empty() && !is_last_resort {
                    call.macros = mem::take(&mut self.macros);
                    self.pending.push(call);
                    continue;
                }
                if let (true, Some(ident)) =
                    (resolution.nodes.is_empty(), call.mac.path.get_ident())
                {
                    // Another deferred call may have defined the macro.
                    let krate = self.names[call.place.scope].krate;
                    resolution.nodes.extend(self.names.macros_named(krate, &name(ident)));
                }
                self.expand(&call, resolution);
                is_stuck = false;
            }
            is_last_resort = is_stuck;
        }
    }

    fn callee(&self, call: &Call) -> Resolution {
        let mut resolution = Resolution::default();
        let bare_name = call.mac.path.get_ident();
        for candidate in bare_name.into_iter().flat_map(|ident| self.macros.all_named(ident)) {
            resolution.nodes.push(candidate.node);
            if candidate.is_certain {
                break;
            }
        }
        if resolution.nodes.is_empty() {
            return self.names.resolve(
                call.place.scope,
                &Path::from(&call.mac.path),
                Namespace::Macro,
            );
        }
        resolution
    }

    fn expand(&mut self, call: &Call, callee: Resolution) {
        let arguments = &call.mac.tokens;
        let is_thread_local = call.mac.path.segments.iter().any(|it| it.ident == "thread_local");
        let expansions: Option<Vec<_>> = match callee.nodes[..] {
            [] if is_thread_local => {
                let is_closed = arguments.to_string().ends_with(';');
                Some(vec![(None, if is_closed { arguments.clone() } else { quote!(#arguments;) })])
            }
            [] => None,
            _ => callee.nodes.iter().map(|&node| self.expansion(node, call)).collect(),
        };
        let parse = |(rule, tokens)| self.parse(rule, tokens, call);
        let outcomes =
            expansions.and_then(|all| all.into_iter().map(parse).collect::<Option<Vec<_>>>());
        let Some(outcomes) = outcomes else {
            self.names.nodes[call.node.0].kind = Kind::Opaque;
            self.names.nodes[call.node.0].tokens = call.mac.to_token_stream();
            self.names.scopes[call.place.scope.0].is_incomplete = true;
            return;
        };
        let needs = callee.everything().collect();
        let expansion = Rc::new(Expansion { needs, arguments: arguments.clone(), outcomes });
        self.names.nodes[call.node.0].kind = Kind::Call(Rc::clone(&expansion));
        let is_certain = call.place.is_certain && expansion.outcomes.len() == 1;
        let place =
            Place { depth: call.place.depth + 1, is_certain, ..call.place.inside(call.node) };
        for item in expansion.outcomes.iter().flat_map(|outcome| &outcome.file.items) {
            match (call.position, item) {
                (Position::Trait, Item::Trait(wrapper)) => {
                    wrapper.items.iter().for_each(|member| self.trait_member(member, place));
                }
                (Position::Impl, Item::Impl(wrapper)) => {
                    wrapper.items.iter().for_each(|member| self.impl_member(member, place));
                }
                _ => self.item(item, place),
            }
        }
    }

    fn expansion(&mut self, definition: NodeId, call: &Call) -> Option<(Rule, TokenStream)> {
        let Kind::Macro { expander, .. } = &self.names[definition].kind else { return None };
        self.expansions += 1;
        if call.place.depth >= MAX_DEPTH || self.expansions > MAX_EXPANSIONS {
            return None;
        }
        let (rule, expansion) = expander.apply(call.mac.tokens.clone())?;
        let mut growth = 0;
        walk(expansion.clone(), &mut |_, _| growth += 1);
        if growth > MAX_GROWTH {
            walk(call.mac.tokens.clone(), &mut |_, _| growth -= 1);
        }
        (growth <= MAX_GROWTH && nesting::check(expansion.clone()).is_ok())
            .then_some((Some((definition, rule)), expansion))
    }

    fn parse(&self, rule: Rule, tokens: TokenStream, call: &Call) -> Option<Outcome> {
        let cfg = &self.program.crates[self.names[call.place.scope].krate].unit.cfg;
        let selects = tokens.clone().into_iter().any(|token| [token].is_word(0, "cfg_select"));
        let items = if selects { macros::select(tokens.clone(), cfg) } else { tokens.clone() };
        let wrapped = match call.position {
            Position::Item => items,
            Position::Trait => quote!(trait Wrapper { #items }),
            Position::Impl => quote!(impl Wrapper { #items }),
        };
        let mut file = syn::parse2(wrapped).ok()?;
        let removed = cfg.strip_expansion(&mut file);
        let removed = removed.into_iter().filter_map(|it| SourceRange::of(&trees(it))).collect();
        Some(Outcome { rule, tokens, file, removed })
    }
}
