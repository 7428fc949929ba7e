//! Keeps the frames of recursive functions on Rust's own stack, instead of the judge's.
//!
//! C++ has no portable way to ask for a larger stack, but Rust's is on the heap, and as large as we
//! choose. Real calls are left only where the judge's stack is sure to do.

mod merge;
mod saving;

use crate::ir::{Callee, Expr, FunctionId, Place, Stmt, Variable};
use crate::options::Options;
use crate::program::Program;
use crate::substitutes::SWAP_STACK;
use crate::wasm::Module;
use std::collections::{BTreeMap, BTreeSet};

/// Moves the frames of recursive functions to the heap. `roots` are the functions that are called
/// from outside the module.
pub(crate) fn keep_on_heap(
    program: &mut Program,
    module: &Module,
    roots: &[FunctionId],
    options: &Options,
) {
    let Some(symbols) = module.symbols.as_ref().filter(|_| module.has_pointers()) else { return };
    // A thread may ask for more stack than the judge has.
    let has_room = options.judges_stack_suffices() && !program.calls_host(SWAP_STACK);
    let is_shallow = |&id: &FunctionId| {
        let names = symbols.names(id);
        !names.is_empty() && names.iter().all(|name| recurses_shallowly(name))
    };
    let calls = call_graph(program);
    let called_from_outside = program.dispatches.values().flat_map(BTreeMap::values);
    let called_from_outside: BTreeSet<_> = called_from_outside.chain(roots).copied().collect();
    let mut moved = cycles(&calls);
    moved.retain(|cycle| !cycle.iter().all(is_shallow));
    moved.retain(|cycle| !(has_room && has_small_frames(program, &calls, cycle)));
    let first_free_id = program.functions.keys().last().map_or(0, |id| id + 1);
    for (id, cycle) in (first_free_id..).zip(moved) {
        let outsiders = calls.iter().filter(|(caller, _)| !cycle.contains(caller));
        let called = outsiders.flat_map(|(_, callees)| callees).chain(&called_from_outside);
        let entry_points = called.copied().filter(|callee| cycle.contains(callee)).collect();
        merge::into_one(program, id, &cycle, &entry_points);
    }
    for statement in program.functions.values().flat_map(|function| &function.body) {
        let mentions = statement.reads().chain(statement.writes());
        let carriers = mentions.filter(|variable| matches!(variable.place, Place::Carrier(_)));
        program.globals.extend(carriers.map(|carrier| (carrier, Expr::constant(carrier.ty, 0))));
    }
}

/// Whether real calls take about as much memory as they do natively; they are also faster. g++ would
/// inline any other callee into each frame, and locals on Rust's stack would make a second frame.
fn has_small_frames(program: &Program, calls: &CallGraph, cycle: &BTreeSet<FunctionId>) -> bool {
    cycle.iter().all(|id| {
        let mut statements = program.functions[id].body.iter();
        calls[id].is_subset(cycle) && statements.all(|it| it.writes() != Some(Variable::STACK))
    })
}

/// Whether a function is part of std's sorts, or formats or writes only std's own types. These
/// recurse a few calls deep whatever the input. Other parts of std may not, such as dropping a list.
fn recurses_shallowly(name: &str) -> bool {
    /// The types that hide the type of what they hold, so that a program can nest them to any
    /// depth.
    const ERASED_TYPES: [&str; 3] = ["dyn ", "core::fmt::Arguments", "std::io::error::Error as "];

    let paths = name.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | ':'));
    let mut crates = paths.filter_map(|path| Some(path.split_once("::")?.0));
    name.starts_with("core::slice::sort::")
        || (name.contains("core::fmt::") || name.contains("std::io::"))
            && crates.all(|name| matches!(name, "" | "core" | "alloc" | "std"))
            && !ERASED_TYPES.iter().any(|erased| name.contains(erased))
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

/// The groups of mutually recursive functions: the strongly connected components with a call inside.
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

#[cfg(test)]
#[rstest::rstest]
#[case("core::slice::sort::stable::drift::sort::<i64, app::main::{closure#0}>", true)]
#[case("<core::fmt::Formatter>::pad_integral::write_prefix", true)]
#[case("<alloc::string::String as core::fmt::Write>::write_fmt", true)]
#[case("<alloc::boxed::Box<app::Tree> as core::fmt::Display>::fmt", false)]
#[case("core::ptr::drop_in_place::<alloc::boxed::Box<dyn core::any::Any>>", false)]
#[case("<(u64, alloc::boxed::Box<dyn core::fmt::Debug>) as core::fmt::Debug>::fmt", false)]
#[case("<alloc::boxed::Box<dyn std::io::Read> as std::io::Read>::read", false)]
#[case("<core::fmt::Arguments as core::fmt::Display>::fmt", false)]
#[case("<std::io::error::Error as core::fmt::Display>::fmt", false)]
#[case("app::walk::<std::io::stdio::Stdout>", false)]
fn only_stds_own_recursion_counts_as_shallow(#[case] name: &str, #[case] is_shallow: bool) {
    assert_eq!(recurses_shallowly(name), is_shallow);
}
