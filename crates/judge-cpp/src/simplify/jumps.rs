//! Removes needless jumps, labels, and the code that nothing leads to.

use crate::ir::{Stmt, Target, label_positions};
use std::collections::{HashMap, HashSet};

/// Jump threading: sends each jump straight to where it ends up, and drops those to the next statement.
pub(super) fn shorten(body: &mut Vec<Stmt>) {
    let mut destinations = HashMap::new();
    let mut onward = None;
    for statement in body.iter().rev() {
        onward = match *statement {
            Stmt::Jump(target) => Some(*destinations.get(&target).unwrap_or(&target)),
            Stmt::Label(label) => {
                let label = Target::Label(label);
                Some(*destinations.entry(label).or_insert(onward.unwrap_or(label)))
            }
            _ => None,
        };
    }
    for target in body.iter_mut().flat_map(Stmt::targets_mut) {
        *target = *destinations.get(target).unwrap_or(target);
    }

    let mut next_labels = Vec::new();
    body.reverse();
    body.retain(|statement| {
        match statement {
            &Stmt::Label(label) => next_labels.push(Target::Label(label)),
            Stmt::Jump(target) | Stmt::JumpIf(_, target) if next_labels.contains(target) => {
                return false;
            }
            _ => next_labels.clear(),
        }
        true
    });
    body.reverse();
}

pub(super) fn drop_unreachable(body: &mut Vec<Stmt>) {
    let positions = label_positions(body);
    let mut is_reached = vec![false; body.len()];
    let mut used_labels = HashSet::new();
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut is_reached[at], true) {
            used_labels.extend(body[at].targets().iter().copied());
            pending.extend(body[at].targets().iter().filter_map(|target| positions.get(target)));
            pending.extend(body[at].falls_through().then_some(at + 1));
        }
    }
    let mut is_reached = is_reached.into_iter();
    body.retain(|statement| {
        is_reached.next() == Some(true)
            && !matches!(*statement, Stmt::Label(label) if !used_labels.contains(&Target::Label(label)))
    });
}
