//! Removes assignments whose value is never read, or only passed on.

use crate::ir::{Expr, Stmt, Target, Variable};
use fixedbitset::FixedBitSet;
use std::collections::HashMap;

pub(super) fn drop_needless_assignments(body: &mut Vec<Stmt>) {
    let liveness = Liveness::of(body);
    let mut live = liveness.none();
    let mut kept: Vec<Stmt> = Vec::with_capacity(body.len());
    // Whether the last kept statement copies a variable that is not read again.
    let mut is_last_use = false;
    for mut statement in body.drain(..).rev() {
        match &mut statement {
            Stmt::Set(variable, value)
                if !liveness.is_in(&live, *variable) || *value == Expr::Get(*variable) =>
            {
                continue;
            }
            Stmt::Call { result, .. } => {
                result.take_if(|result| !liveness.is_in(&live, *result));
            }
            _ => {}
        }
        let (written, copied) = (statement.writes(), copy_source(&statement));
        let ends_a_life = copied.is_some_and(|source| !liveness.is_in(&live, source));
        liveness.step_back(&statement, &mut live);
        if is_last_use
            && let Some(&Stmt::Set(destination, Expr::Get(source))) = kept.last()
            && written == Some(source)
            && let Stmt::Set(variable, _) | Stmt::Call { result: Some(variable), .. } =
                &mut statement
        {
            *variable = destination;
            kept.pop();
        }
        is_last_use = ends_a_life;
        kept.push(statement);
    }
    body.extend(kept.into_iter().rev());
}

fn copy_source(statement: &Stmt) -> Option<Variable> {
    match *statement {
        Stmt::Set(_, Expr::Get(source)) => Some(source),
        _ => None,
    }
}

/// Which variables may yet be read, at each label. Globals always may.
struct Liveness {
    numbers: HashMap<Variable, usize>,
    at_labels: HashMap<Target, FixedBitSet>,
}

impl Liveness {
    fn of(body: &[Stmt]) -> Self {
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

    fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.numbers.len())
    }

    fn is_in(&self, live: &FixedBitSet, variable: Variable) -> bool {
        variable.is_global() || self.numbers.get(&variable).is_some_and(|&number| live[number])
    }

    /// Turns what is live at the next statement into what is live at this one.
    fn step_back(&self, statement: &Stmt, live: &mut FixedBitSet) {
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
