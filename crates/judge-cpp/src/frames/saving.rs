//! Chooses what a recursive call saves in its frame. Less takes less memory and less time.

use crate::ir::{Callee, Expr, Function, FunctionId, Place, Stmt, Target, Variable};
use crate::liveness::Liveness;
use crate::substitutes::SWAP_STACK;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A larger expression costs more to compute again than to save.
const MAX_RECOMPUTED_NODES: usize = 3;

/// How the variables that a caller still needs get their values back after a call.
#[derive(Default)]
pub(super) struct Restore {
    pub(super) saved: Vec<Variable>,
    /// Assignments that compute the others, once the saved ones are back and the frame is gone.
    pub(super) recomputed: Vec<Stmt>,
}

/// The variables to which a recursion can give a new value. The rest need no saving, such as a
/// graph that every call only passes on.
pub(super) fn overwritten_in(members: &BTreeMap<FunctionId, &Function>) -> HashSet<Variable> {
    let mut overwritten = HashSet::new();
    for Function { signature, body } in members.values() {
        // These are set to zero on entry.
        let read_before_set = Liveness::before_each(body)(0).into_iter();
        overwritten.extend(read_before_set.filter(|it| !signature.parameters().contains(it)));
        for statement in body {
            overwritten.extend(statement.writes());
            let args = match statement {
                Stmt::Call { callee: Callee::Indirect(_), args, .. } => args,
                Stmt::Call { callee: Callee::Function(id), args, .. }
                    if members.contains_key(id) =>
                {
                    args
                }
                _ => continue,
            };
            for (index, arg) in (0..).zip(args) {
                let param = Variable { place: Place::Local(index), ty: arg.ty() };
                overwritten.extend((*arg != Expr::Get(param)).then_some(param));
            }
        }
    }
    overwritten
}

/// The plan for each call in `body`, by its position.
pub(super) fn plan(body: &[Stmt], overwritten: &HashSet<Variable>) -> HashMap<usize, Restore> {
    let live_before = Liveness::before_each(body);
    let mut plans = HashMap::new();
    for (at, known) in known_at_calls(body) {
        let mut saved = live_before(at + 1);
        saved.retain(|&it| Some(it) != body[at].writes() && overwritten.contains(&it));
        let mut recomputed = Vec::new();
        for (variable, value) in known {
            let is_restored =
                |it| it == Variable::STACK || saved.contains(&it) || !overwritten.contains(&it);
            if saved.contains(&variable) && value.variables().all(is_restored) {
                saved.retain(|&it| it != variable);
                // Those chosen earlier may read this one.
                recomputed.insert(0, Stmt::Set(variable, value));
            }
        }
        plans.insert(at, Restore { saved, recomputed });
    }
    plans
}

/// Variables that equal a cheap expression on every path to some place: its available expressions.
type Known = BTreeMap<Variable, Expr>;

fn known_at_calls(body: &[Stmt]) -> HashMap<usize, Known> {
    let mut at_labels = HashMap::<Target, Known>::new();
    loop {
        let (before, mut at_calls) = (at_labels.clone(), HashMap::new());
        let mut arrive = |target, known: &Known| {
            let there = at_labels.entry(target).or_insert_with(|| known.clone());
            there.retain(|variable, value| known.get(variable) == Some(value));
            there.clone()
        };
        // `None` where no path is known to lead yet.
        let mut current = Some(Known::new());
        for (at, statement) in body.iter().enumerate() {
            if let Stmt::Label(label) = *statement {
                let label = Target::Label(label);
                let arriving = current.as_ref().or(before.get(&label));
                current = arriving.map(|known| arrive(label, known));
            }
            let Some(known) = &mut current else { continue };
            if let Stmt::Call { .. } = statement {
                at_calls.insert(at, known.clone());
            }
            step(statement, known);
            statement.targets().iter().for_each(|&target| drop(arrive(target, known)));
            current.take_if(|_| !statement.falls_through());
        }
        if at_labels == before {
            return at_calls;
        }
    }
}

/// Turns what is known before a statement into what is known after it.
fn step(statement: &Stmt, known: &mut Known) {
    let written = match statement {
        Stmt::Call { callee: Callee::Host(SWAP_STACK), .. } => Some(Variable::STACK),
        _ => statement.writes(),
    };
    let Some(written) = written else { return };
    known.retain(|&variable, value| variable != written && !value.reads(written));
    match *statement {
        // A function keeps the address of its own frame in a local.
        Stmt::Set(Variable::STACK, Expr::Get(frame)) => {
            known.insert(frame, Expr::Get(Variable::STACK));
        }
        Stmt::Set(_, ref value) if is_cheap(value) && !value.reads(written) => {
            known.insert(written, value.clone());
        }
        _ => {}
    }
}

fn is_cheap(value: &Expr) -> bool {
    value.nodes().count() <= MAX_RECOMPUTED_NODES && !value.reads_shared_state()
}
