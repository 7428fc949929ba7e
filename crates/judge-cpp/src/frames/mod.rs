//! Keeps the frames of recursive functions on Rust's own stack, instead of the judge's.
//!
//! C++ has no portable way to ask for a larger stack, but Rust's is on the heap and a thread gets
//! one of the size that it asks for. Afterwards no function calls itself, even indirectly.

mod merge;

use crate::ir::{Callee, Expr, FunctionId, Place, Stmt};
use crate::program::Program;
use crate::substitutes::SWAP_STACK;
use std::collections::{BTreeMap, BTreeSet};

/// Does nothing to a program that starts no thread, as a real call is shorter and faster.
pub(crate) fn keep_on_heap(program: &mut Program, main: FunctionId) {
    let mut statements = program.functions.values().flat_map(|function| &function.body);
    if !statements.any(|it| matches!(it, Stmt::Call { callee: Callee::Host(SWAP_STACK), .. })) {
        return;
    }
    let calls = call_graph(program);
    let tabled = program.dispatches.values().flat_map(BTreeMap::values).copied();
    let tabled: BTreeSet<_> = tabled.chain([main]).collect();
    let first_free_id = program.functions.keys().last().map_or(0, |id| id + 1);
    for (id, cycle) in (first_free_id..).zip(cycles(&calls)) {
        let outsiders = calls.iter().filter(|(caller, _)| !cycle.contains(caller));
        let called = outsiders.flat_map(|(_, callees)| callees).chain(&tabled);
        let entrances = called.copied().filter(|callee| cycle.contains(callee)).collect();
        merge::into_one(program, id, &cycle, &entrances);
    }
    for statement in program.functions.values().flat_map(|function| &function.body) {
        let mentions = statement.reads().chain(statement.writes());
        let carriers = mentions.filter(|variable| matches!(variable.place, Place::Carrier(_)));
        program.globals.extend(carriers.map(|carrier| (carrier, Expr::constant(carrier.ty, 0))));
    }
}

type CallGraph = BTreeMap<FunctionId, BTreeSet<FunctionId>>;

fn call_graph(program: &Program) -> CallGraph {
    let callees = |statement: &Stmt| match statement {
        Stmt::Call { callee: Callee::Function(id), .. } => vec![*id],
        Stmt::Call { callee: Callee::Indirect(dispatch), .. } => {
            program.dispatches[dispatch].values().copied().collect()
        }
        _ => Vec::new(),
    };
    let functions = program.functions.iter();
    functions
        .map(|(&id, function)| (id, function.body.iter().flat_map(callees).collect()))
        .collect()
}

/// The groups of functions that can all lead to each other.
fn cycles(calls: &CallGraph) -> BTreeSet<BTreeSet<FunctionId>> {
    let reached_from = |start| {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(caller) = pending.pop() {
            pending.extend(calls[&caller].iter().filter(|&&callee| reached.insert(callee)));
        }
        reached
    };
    let reach: CallGraph = calls.keys().map(|&id| (id, reached_from(id))).collect();
    let groups = reach.iter().map(|(id, reached)| {
        reached.iter().copied().filter(|other| reach[other].contains(id)).collect::<BTreeSet<_>>()
    });
    groups.filter(|group| !group.is_empty()).collect()
}
