//! Removes the code that `main` cannot reach.
//!
//! This is tree shaking, done as a fixed-point computation. Scanning live code asserts facts, and
//! rules such as "this type is live and this name is called" derive more.

mod calls;
mod facts;
mod local_items;
mod outermost;
mod propagate;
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
use self::receivers::InherentMembers;
use self::shaker::Shaker;
use crate::model::{BINARY, Program, Result};
use crate::names::{Names, NodeId};

/// Removes what is dead and returns what is live. Unless `removes_dead_code`, only the crates of
/// procedural macros, and the imports from them, are dead.
pub(crate) fn shake(
    program: &mut Program,
    names: &mut Names,
    removes_dead_code: bool,
) -> Result<HashSet<NodeId>> {
    let mut facts = Facts::default();
    let mut inherent = InherentMembers::default();
    if removes_dead_code {
        inherent = rules::add_all(names, program, &mut facts);
    } else {
        let is_code = |&node: &NodeId| !is_never_bundled(names, program, node);
        names.nodes().filter(is_code).for_each(|node| facts.assert(Fact::Live(node)));
    }
    facts.assert(Fact::Live(names.root_node(BINARY)));
    facts.assert(Fact::Named(names.root(BINARY), "main".into()));

    let (receivers, read_templates, template_stack) = Default::default();
    let mut shaker = Shaker {
        program,
        names,
        facts,
        inherent,
        item: None,
        receivers,
        read_templates,
        template_stack,
    };
    // A call that stays needs its macro, which can make more calls live.
    let plan = loop {
        while let Some(fact) = shaker.facts.next() {
            shaker.propagate(fact)?;
        }
        let called = shaker.read_templates.iter().map(|&(definition, _)| definition).collect();
        let mut plan = calls::plan(shaker.names, &shaker.facts, &called, removes_dead_code);
        plan.needs.retain(|&node| !shaker.facts.is_live(node));
        if plan.needs.is_empty() {
            break plan;
        }
        plan.needs.into_iter().for_each(|node| shaker.facts.assert(Fact::Live(node)));
    };
    let mut live = shaker.facts.live();
    live.retain(|&node| !is_never_bundled(names, program, node));
    prune::prune(program, names, &live, &plan);
    provided::drop_unused(program, names);
    Ok(live)
}

/// Whether `node` is in a procedural macro's crate or does nothing but import from one, or is in
/// a crate that was never loaded.
fn is_never_bundled(names: &Names, program: &Program, node: NodeId) -> bool {
    let is_absent = |node: NodeId| {
        let krate = &program.crates[names[names[node].scope].krate];
        krate.unit.is_proc_macro || krate.file.is_none()
    };
    let imported = names.imported(node).nodes;
    is_absent(node) || (!imported.is_empty() && imported.into_iter().all(is_absent))
}
