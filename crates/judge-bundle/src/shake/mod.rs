//! Removes the code that `main` cannot reach.
//!
//! Liveness is a set of facts, grown from the roots to a fixed point: reading live code asserts
//! facts, and rules such as "this type is live and this name is called" derive more.

mod calls;
mod facts;
mod follow;
mod inner;
mod outermost;
mod provided;
mod prune;
mod receivers;
mod replaceable;
mod rules;
mod scan;
mod shaker;
mod standard;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::facts::{Fact, Facts};
use self::receivers::Inherent;
use self::shaker::Shaker;
use crate::model::{BINARY, Program, Result};
use crate::names::{Names, NodeId};

/// Removes what is dead and returns what is live. Unless `is_thorough`, only the crates of
/// procedural macros, and the imports from them, are dead.
pub(crate) fn shake(
    program: &mut Program,
    names: &mut Names,
    is_thorough: bool,
) -> Result<HashSet<NodeId>> {
    let mut facts = Facts::default();
    let mut inherent = Inherent::default();
    if is_thorough {
        inherent = rules::add_all(names, program, &mut facts);
    } else {
        let is_code = |&node: &NodeId| !is_from_proc_macro(names, program, node);
        names.nodes().filter(is_code).for_each(|node| facts.assert(Fact::Live(node)));
    }
    facts.assert(Fact::Live(names.root_node(BINARY)));
    facts.assert(Fact::Named(names.root(BINARY), "main".into()));

    let (receivers, read_templates, open_templates) = Default::default();
    let mut shaker = Shaker {
        program,
        names,
        facts,
        inherent,
        item: None,
        receivers,
        read_templates,
        open_templates,
    };
    // A call that stays needs its macro, which can bring more calls to life.
    let plan = loop {
        while let Some(fact) = shaker.facts.next() {
            shaker.follow(fact)?;
        }
        let called = shaker.read_templates.iter().map(|&(definition, _)| definition).collect();
        let mut plan = calls::plan(shaker.names, &shaker.facts, &called, is_thorough);
        plan.needs.retain(|&node| !shaker.facts.is_live(node));
        if plan.needs.is_empty() {
            break plan;
        }
        plan.needs.into_iter().for_each(|node| shaker.facts.assert(Fact::Live(node)));
    };
    let mut live = shaker.facts.live();
    live.retain(|&node| !is_from_proc_macro(names, program, node));
    prune::prune(program, names, &live, &plan);
    provided::drop_unused(program, names);
    Ok(live)
}

/// Whether `node` is in a procedural macro's crate or does nothing but import from one, or is in
/// a crate that was never loaded.
fn is_from_proc_macro(names: &Names, program: &Program, node: NodeId) -> bool {
    let is_absent = |node: NodeId| {
        let krate = &program.crates[names[names[node].scope].krate];
        krate.unit.is_proc_macro || krate.file.is_none()
    };
    let imported = names.imported(node).nodes;
    is_absent(node) || (!imported.is_empty() && imported.into_iter().all(is_absent))
}
