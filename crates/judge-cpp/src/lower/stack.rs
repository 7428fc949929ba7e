//! The operand stack, holding expressions instead of values.
//!
//! An operand stays an expression until something could change its value. Then it is *spilled*:
//! assigned to the slot for its depth. An operand reads no slot below its own depth.

use crate::ir::{Callee, Expr, Place, Stmt, Type, Variable};

/// Bounds the recursion over expressions, both here and in the C++ compiler.
const MAX_NODES: usize = 100;

#[derive(Default)]
pub(super) struct Stack {
    operands: Vec<Expr>,
    pub(super) body: Vec<Stmt>,
}

pub(super) fn slot(depth: usize, ty: Type) -> Variable {
    Variable { place: Place::Slot(depth), ty }
}

impl Stack {
    pub(super) fn height(&self) -> usize {
        self.operands.len()
    }

    pub(super) fn push(&mut self, operand: Expr) {
        let is_large = operand.nodes().nth(MAX_NODES).is_some();
        self.operands.push(operand);
        if is_large {
            self.spill(self.height() - 1);
        }
    }

    pub(super) fn pop(&mut self) -> Expr {
        self.operands.pop().expect("the module was validated")
    }

    pub(super) fn pop_many(&mut self, count: usize) -> Vec<Expr> {
        self.operands.split_off(self.height() - count)
    }

    pub(super) fn top(&self, count: usize) -> &[Expr] {
        &self.operands[self.height() - count..]
    }

    /// Replaces the operands from `height` up with values that are in their slots.
    pub(super) fn reset(&mut self, height: usize, types: &[Type]) {
        self.operands.truncate(height);
        self.operands.extend((height..).zip(types).map(|(at, &ty)| Expr::Get(slot(at, ty))));
    }

    /// Emits a statement that changes nothing that an operand reads.
    pub(super) fn emit(&mut self, statement: Stmt) {
        self.body.push(statement);
    }

    pub(super) fn set(&mut self, variable: Variable, value: Expr) {
        self.spill_where(self.height(), |operand| operand.reads(variable));
        self.emit(Stmt::Set(variable, value));
    }

    pub(super) fn call(&mut self, callee: Callee, args: Vec<Expr>, results: &[Type]) {
        let height = self.height();
        let result = results.first().map(|&ty| slot(height, ty));
        self.spill_where(height, |operand| {
            operand.reads_shared_state() || result.is_some_and(|result| operand.reads(result))
        });
        self.emit(Stmt::Call { callee, args, result });
        self.operands.extend(result.map(Expr::Get));
        for (index, &ty) in results.iter().enumerate().skip(1) {
            self.push(Expr::Get(Variable { place: Place::Carrier(index), ty }));
        }
    }

    pub(super) fn return_with(&mut self, results: Vec<Expr>) {
        for (index, value) in results.iter().enumerate().skip(1) {
            let variable = Variable { place: Place::Carrier(index), ty: value.ty() };
            self.emit(Stmt::Set(variable, value.clone()));
        }
        self.emit(Stmt::Return(results.into_iter().next()));
    }

    pub(super) fn spill_all(&mut self) {
        self.spill_where(self.height(), |_| true);
    }

    fn spill_where(&mut self, height: usize, is_at_risk: impl Fn(&Expr) -> bool) {
        for depth in 0..height {
            if is_at_risk(&self.operands[depth]) {
                self.spill(depth);
            }
        }
    }

    fn spill(&mut self, depth: usize) {
        // Writing a slot puts the operands below that read it at risk too.
        let mut spilling = vec![slot(depth, self.operands[depth].ty())];
        if self.operands[depth] == Expr::Get(spilling[0]) {
            return;
        }
        for (below, operand) in self.operands[..depth].iter().enumerate().rev() {
            if operand.variables().any(|read| spilling.contains(&read)) {
                spilling.push(slot(below, operand.ty()));
            }
        }
        for variable in spilling.into_iter().rev() {
            if let Place::Slot(depth) = variable.place {
                let value = std::mem::replace(&mut self.operands[depth], Expr::Get(variable));
                self.emit(Stmt::Set(variable, value));
            }
        }
    }
}
