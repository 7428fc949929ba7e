//! Shrinks functions, above all by cutting the code that only prepares a panic.

mod assignments;
mod jumps;

use crate::ir::{Callee, Expr, Function, FunctionId, Stmt, Target};
use std::collections::{HashMap, HashSet};

/// Simplifies functions together, since a call to one that only traps is a trap itself.
pub(crate) fn all<'a>(functions: impl Iterator<Item = (FunctionId, &'a mut Function)>) {
    let mut functions: Vec<_> = functions.collect();
    let mut trivial = HashMap::new();
    for (_, function) in &mut functions {
        simplify(&mut function.body);
    }
    loop {
        let known = trivial.len();
        for (id, function) in &mut functions {
            if inline_trivial_calls(&mut function.body, &trivial) {
                simplify(&mut function.body);
            }
            match function.body[..] {
                [Stmt::Jump(Target::Trap)] => trivial.insert(*id, Trivial::Traps),
                [Stmt::Return(None)] => trivial.insert(*id, Trivial::DoesNothing),
                _ => {
                    forwarded_to(function).and_then(|to| trivial.insert(*id, Trivial::Forwards(to)))
                }
            };
        }
        if trivial.len() == known {
            return;
        }
    }
}

enum Trivial {
    Traps,
    DoesNothing,
    Forwards(Callee),
}

/// The part of the runtime to which a function only passes its arguments.
fn forwarded_to(Function { signature, body }: &Function) -> Option<Callee> {
    let [Stmt::Call { callee, args, result }, Stmt::Return(value)] = &body[..] else { return None };
    let is_plain = matches!(callee, Callee::Host(_) | Callee::Instruction(_))
        && signature.parameters().map(Expr::Get).eq(args.iter().cloned())
        && result.is_none_or(|result| !result.is_global())
        && result.map(Expr::Get) == *value;
    is_plain.then(|| callee.clone())
}

/// Returns whether it inlined any.
fn inline_trivial_calls(body: &mut Vec<Stmt>, trivial: &HashMap<FunctionId, Trivial>) -> bool {
    let mut found = false;
    body.retain_mut(|statement| {
        let Stmt::Call { callee, .. } = statement else { return true };
        let Callee::Function(id) = callee else { return true };
        let Some(kind) = trivial.get(id) else { return true };
        found = true;
        match kind {
            Trivial::Traps => *statement = Stmt::Jump(Target::Trap),
            Trivial::Forwards(to) => *callee = to.clone(),
            Trivial::DoesNothing => return false,
        }
        true
    });
    found
}

pub(crate) fn simplify(body: &mut Vec<Stmt>) {
    loop {
        let len = body.len();
        trap_early(body);
        jumps::shorten(body);
        jumps::drop_unreachable(body);
        assignments::drop_needless(body);
        if body.len() == len {
            return;
        }
    }
}

/// Traps as soon as a trap is certain, and nothing visible can happen first.
///
/// Calls stay, as they may print or never return; so do loops.
fn trap_early(body: &mut [Stmt]) {
    let mut trapping_targets = HashSet::from([Target::Trap]);
    let mut must_trap = false;
    for statement in body.iter_mut().rev() {
        must_trap = match &*statement {
            &Stmt::Label(label) => {
                if must_trap {
                    trapping_targets.insert(Target::Label(label));
                }
                continue;
            }
            Stmt::Set(..) | Stmt::Call { callee: Callee::Instruction(_), .. } => must_trap,
            Stmt::Call { .. } | Stmt::Return(_) => false,
            jump => {
                (must_trap || !jump.falls_through())
                    && jump.targets().iter().all(|target| trapping_targets.contains(target))
            }
        };
        if must_trap {
            *statement = Stmt::Jump(Target::Trap);
        }
    }
}
