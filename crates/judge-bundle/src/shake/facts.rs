//! The facts of the reachability analysis, and rules that derive a fact once all their conditions
//! hold.

use std::collections::{HashMap, HashSet};

use crate::names::{NodeId, ScopeId};

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) enum Fact {
    /// The node stays in the bundle.
    Live(NodeId),
    /// The module has live code, so the traits in its scope may be needed.
    HasLiveCode(ScopeId),
    /// Live code has `.name()` or `Type::name`.
    Called(String),
    /// The same, on a type that is not known.
    CalledOnAny(String),
    /// The same, in this module.
    CalledIn(ScopeId, String),
    /// Live code names the trait, so its members can be called where it is not in scope.
    TraitNamed(NodeId),
    /// The word occurs in the arguments or the template of a live macro.
    InMacro(String),
    /// A macro could use the scope as a path's prefix, before any `InMacro` word.
    MacroPrefix(ScopeId),
    /// The name is used in the scope, in some namespace.
    Named(ScopeId, String),
}

#[derive(Default)]
pub(super) struct Facts {
    known: HashSet<Fact>,
    fresh: Vec<Fact>,
    /// How many conditions each rule still waits for, and its conclusion.
    rules: Vec<(usize, Fact)>,
    waiting: HashMap<Fact, Vec<usize>>,
}

impl Facts {
    pub(super) fn assert(&mut self, fact: Fact) {
        let mut pending = vec![fact];
        while let Some(fact) = pending.pop() {
            if self.known.contains(&fact) {
                continue;
            }
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                let (missing, conclusion) = &mut self.rules[rule];
                *missing -= 1;
                if *missing == 0 {
                    pending.push(conclusion.clone());
                }
            }
            self.known.insert(fact.clone());
            self.fresh.push(fact);
        }
    }

    pub(super) fn rule(&mut self, conditions: impl IntoIterator<Item = Fact>, conclusion: Fact) {
        let mut missing = 0;
        for condition in conditions.into_iter().filter(|fact| !self.known.contains(fact)) {
            self.waiting.entry(condition).or_default().push(self.rules.len());
            missing += 1;
        }
        if missing == 0 { self.assert(conclusion) } else { self.rules.push((missing, conclusion)) }
    }

    /// The next fact whose consequences have not been propagated yet.
    pub(super) fn next(&mut self) -> Option<Fact> {
        self.fresh.pop()
    }

    pub(super) fn is_live(&self, node: NodeId) -> bool {
        self.known.contains(&Fact::Live(node))
    }

    pub(super) fn live(self) -> HashSet<NodeId> {
        let node = |fact| if let Fact::Live(node) = fact { Some(node) } else { None };
        self.known.into_iter().filter_map(node).collect()
    }
}
