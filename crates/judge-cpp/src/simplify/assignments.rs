//! Removes dead assignments, and copies of a value that is not read again.

use crate::ir::{Expr, Stmt, Variable};
use crate::liveness::Liveness;

pub(super) fn drop_needless(body: &mut Vec<Stmt>) {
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
        let is_source_dead = copied.is_some_and(|source| !liveness.is_in(&live, source));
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
        is_last_use = is_source_dead;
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
