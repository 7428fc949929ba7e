//! Finds which variables may yet be read.

use crate::ir::{Stmt, Target, Variable};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use std::collections::HashMap;

/// Which variables may yet be read, at each label. Globals always may.
pub(crate) struct Liveness {
    numbers: HashMap<Variable, usize>,
    at_labels: HashMap<Target, FixedBitSet>,
}

impl Liveness {
    pub(crate) fn of(body: &[Stmt]) -> Self {
        let mut numbers = HashMap::new();
        for variable in body.iter().flat_map(Stmt::reads) {
            let next = numbers.len();
            numbers.entry(variable).or_insert(next);
        }
        let mut liveness = Self { numbers, at_labels: HashMap::new() };
        let mut is_stable = false;
        while !std::mem::replace(&mut is_stable, true) {
            let mut live = liveness.none();
            for statement in body.iter().rev() {
                liveness.step_back(statement, &mut live);
                if let Stmt::Label(label) = *statement {
                    let before = liveness.at_labels.insert(Target::Label(label), live.clone());
                    is_stable &= before.as_ref() == Some(&live);
                }
            }
        }
        liveness
    }

    pub(crate) fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.numbers.len())
    }

    pub(crate) fn is_in(&self, live: &FixedBitSet, variable: Variable) -> bool {
        variable.is_global() || self.numbers.get(&variable).is_some_and(|&number| live[number])
    }

    /// The local variables that are live before each statement of `body`.
    pub(crate) fn before_each(body: &[Stmt]) -> impl Fn(usize) -> Vec<Variable> + use<> {
        let liveness = Self::of(body);
        let mut live = liveness.none();
        let backwards = body.iter().rev().map(|statement| {
            liveness.step_back(statement, &mut live);
            live.clone()
        });
        let sets = backwards.collect_vec();
        move |at| {
            let live = &sets[sets.len() - 1 - at];
            let locals = liveness.numbers.keys().copied().filter(|variable| !variable.is_global());
            locals.filter(|&local| liveness.is_in(live, local)).sorted().collect()
        }
    }

    /// Turns what is live at the next statement into what is live at this one.
    pub(crate) fn step_back(&self, statement: &Stmt, live: &mut FixedBitSet) {
        if !statement.falls_through() {
            live.clear();
        }
        for there in statement.targets().iter().filter_map(|target| self.at_labels.get(target)) {
            live.union_with(there);
        }
        if let Some(&number) = statement.writes().and_then(|written| self.numbers.get(&written)) {
            live.remove(number);
        }
        live.extend(statement.reads().map(|read| self.numbers[&read]));
    }
}
