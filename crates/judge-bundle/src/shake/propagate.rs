//! Propagates liveness: for each new fact, asserts the facts that follow from it.

use super::facts::Fact;
use super::rules;
use super::shaker::Shaker;
use super::standard::{self, Need};
use crate::model::{Result, SpannedError};
use crate::names::{Kind, Namespace, NodeId, Resolution, ScopeId};
use crate::tokens::name;

impl Shaker<'_> {
    pub(super) fn propagate(&mut self, fact: Fact) -> Result<()> {
        match fact {
            Fact::Live(node) => return self.read(node),
            Fact::HasLiveCode(module) => {
                self.keep_traits_when_called(module, |name| Fact::CalledIn(module, name))
            }
            Fact::MacroPrefix(scope) => {
                self.keep_traits_when_called(scope, Fact::Called);
                for name in self.names.names_in(scope) {
                    self.facts.rule([Fact::InMacro(name.into())], Fact::Named(scope, name.into()));
                }
            }
            Fact::Named(scope, name) => {
                for namespace in Namespace::ALL {
                    let resolution = self.names.in_scope(scope, &name, namespace);
                    self.keep_for_any_use(&resolution, scope)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, id: NodeId) -> Result<()> {
        let node = &self.names[id];
        let mut needs = Vec::from_iter(node.parent);
        match &node.kind {
            Kind::Import(_) => needs.extend(self.names.imported(id).everything()),
            Kind::Impl(header) => {
                let traits = header.trait_.iter().map(|(path, _)| path.into());
                for path in traits {
                    let resolution = self.names.resolve(node.scope, &path, Namespace::Type);
                    needs.extend(resolution.everything());
                }
            }
            Kind::Unloaded => {
                let message = "cannot find the file of a module that a macro declares; \
                               declare the module outside the macro";
                return Err(SpannedError::at(node.span(), message));
            }
            _ => {}
        }
        needs.into_iter().for_each(|node| self.facts.assert(Fact::Live(node)));
        if node.tokens.is_empty() {
            return Ok(());
        }
        self.facts.assert(Fact::HasLiveCode(self.names.module_of(node.scope)));
        self.scan_item(id)
    }

    pub(super) fn keep(&mut self, resolution: &Resolution) {
        resolution.everything().for_each(|node| self.facts.assert(Fact::Live(node)));
    }

    /// Keeps the traits that `scope` can see, and their imports, once a member is `called`.
    fn keep_traits_when_called(&mut self, scope: ScopeId, called: impl Fn(String) -> Fact) {
        let names = &*self.names;
        // Looking up the empty name yields only the glob imports from external crates.
        for bound in names.names_in(scope).into_iter().chain([""]) {
            let resolution = names.in_scope(scope, bound, Namespace::Type);
            let need = match &resolution.outside {
                Some(path) => standard::need(path),
                None if resolution.is_found() => Need::ForCalls(&[]),
                None => Need::Always,
            };
            for &import in &resolution.via {
                match need {
                    Need::ForCalls(methods) if bound != "_" => methods.iter().for_each(|&method| {
                        self.facts.rule([called(method.into())], Fact::Live(import));
                    }),
                    _ => self.facts.assert(Fact::Live(import)),
                }
            }
            for &node in
                resolution.nodes.iter().filter(|&&it| matches!(names[it].kind, Kind::Trait))
            {
                for member in rules::members(names, node) {
                    let condition = names[member].name.as_ref().map(|ident| called(name(ident)));
                    for &needed in resolution.via.iter().chain([&member]) {
                        self.facts.rule(condition.clone(), Fact::Live(needed));
                    }
                }
            }
        }
    }
}
