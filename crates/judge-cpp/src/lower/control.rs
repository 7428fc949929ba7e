//! Turns blocks and branches into labels and jumps.

use super::stack::{Stack, slot};
use crate::ir::{Expr, Label, Op, Signature, Stmt, Target, Type};
use std::collections::BTreeMap;

/// A block, loop or `if` that has begun. The outermost one is the function's body.
struct Frame {
    signature: Signature,
    /// The stack's height below its parameters.
    height: usize,
    /// Where a branch to it goes: the start of a loop, or the end of anything else.
    label: Label,
    is_loop: bool,
    /// Where an `if` goes when its condition fails, until that label is placed.
    otherwise: Option<Label>,
}

#[derive(Default)]
pub(super) struct Control {
    frames: Vec<Frame>,
    labels: Label,
    /// In code that follows a jump, how many blocks have begun there and not ended.
    pub(super) dead_depth: Option<usize>,
}

impl Control {
    pub(super) fn begin_function(&mut self, results: &[Type], stack: &mut Stack) {
        self.begin(Signature { params: Vec::new(), results: results.into() }, false, None, stack);
    }

    pub(super) fn begin_block(&mut self, signature: Signature, stack: &mut Stack) {
        self.begin(signature, false, None, stack);
    }

    pub(super) fn begin_loop(&mut self, signature: Signature, stack: &mut Stack) {
        let label = self.begin(signature, true, None, stack);
        stack.emit(Stmt::Label(label));
    }

    pub(super) fn begin_if(&mut self, signature: Signature, stack: &mut Stack) {
        let condition = stack.pop();
        let otherwise = self.new_label();
        self.begin(signature, false, Some(otherwise), stack);
        stack.emit(jump_unless(condition, otherwise));
    }

    pub(super) fn begin_else(&mut self, stack: &mut Stack) {
        if self.dead_depth.is_none() {
            self.branch(0, stack);
        }
        self.dead_depth = None;
        let frame = self.frames.last_mut().expect("the module was validated");
        stack.body.extend(frame.otherwise.take().map(Stmt::Label));
        stack.reset(frame.height, &frame.signature.params);
    }

    pub(super) fn end(&mut self, stack: &mut Stack) {
        if self.dead_depth.take().is_none() {
            if self.frames.len() == 1 {
                self.jump(0, stack);
            } else {
                stack.spill_all();
            }
        }
        let frame = self.frames.pop().expect("the module was validated");
        stack.body.extend(frame.otherwise.map(Stmt::Label));
        if !frame.is_loop {
            stack.emit(Stmt::Label(frame.label));
        }
        stack.reset(frame.height, &frame.signature.results);
        if self.frames.is_empty() {
            let results = stack.pop_many(stack.height());
            stack.return_with(results);
        }
    }

    pub(super) fn trap(&mut self, stack: &mut Stack) {
        stack.emit(Stmt::Jump(Target::Trap));
        self.dead_depth = Some(0);
    }

    pub(super) fn leave_function(&mut self, stack: &mut Stack) {
        self.branch(self.frames.len() as u32 - 1, stack);
    }

    pub(super) fn branch(&mut self, depth: u32, stack: &mut Stack) {
        self.jump(depth, stack);
        self.dead_depth = Some(0);
    }

    pub(super) fn branch_if(&mut self, depth: u32, stack: &mut Stack) {
        let condition = stack.pop();
        if let Some(target) = self.plain_target(depth) {
            return stack.emit(Stmt::JumpIf(condition, target));
        }
        let not_taken = self.new_label();
        stack.spill_all();
        stack.emit(jump_unless(condition, not_taken));
        self.jump(depth, stack);
        stack.emit(Stmt::Label(not_taken));
    }

    /// The last depth is the default.
    pub(super) fn branch_table(&mut self, depths: &[u32], stack: &mut Stack) {
        let index = stack.pop();
        stack.spill_all();
        let mut trampolines = BTreeMap::new();
        let targets = depths.iter().map(|&depth| {
            self.plain_target(depth).unwrap_or_else(|| {
                Target::Label(*trampolines.entry(depth).or_insert_with(|| self.new_label()))
            })
        });
        stack.emit(Stmt::Switch(index, targets.collect()));
        for (depth, label) in trampolines {
            stack.emit(Stmt::Label(label));
            self.jump(depth, stack);
        }
        self.dead_depth = Some(0);
    }

    fn begin(
        &mut self,
        signature: Signature,
        is_loop: bool,
        otherwise: Option<Label>,
        stack: &mut Stack,
    ) -> Label {
        // Spilled later, an operand would be in its slot on only some paths.
        stack.spill_all();
        let (height, label) = (stack.height() - signature.params.len(), self.new_label());
        self.frames.push(Frame { signature, height, label, is_loop, otherwise });
        label
    }

    /// Moves the top operands into a frame's slots, and jumps to its label.
    fn jump(&self, depth: u32, stack: &mut Stack) {
        let (frame, count) = self.destination(depth);
        if depth as usize == self.frames.len() - 1 {
            // They may read the extra results that returning them overwrites.
            if count > 1 {
                stack.spill_all();
            }
            return stack.return_with(stack.top(count).to_vec());
        }
        // Lowest first, which is safe because no operand reads a slot below its own.
        for (at, value) in (frame.height..).zip(stack.top(count).to_vec()) {
            stack.emit(Stmt::Set(slot(at, value.ty()), value));
        }
        stack.emit(Stmt::Jump(Target::Label(frame.label)));
    }

    /// The target of a branch that carries no operands.
    fn plain_target(&self, depth: u32) -> Option<Target> {
        let (frame, count) = self.destination(depth);
        (count == 0).then_some(Target::Label(frame.label))
    }

    /// The frame that a branch goes to, and how many operands it takes along.
    fn destination(&self, depth: u32) -> (&Frame, usize) {
        let frame = &self.frames[self.frames.len() - 1 - depth as usize];
        let Signature { params, results } = &frame.signature;
        (frame, if frame.is_loop { params.len() } else { results.len() })
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }
}

fn jump_unless(condition: Expr, label: Label) -> Stmt {
    let fails = Expr::Apply { ty: Type::I32, op: Op::IsZero, args: vec![condition] };
    Stmt::JumpIf(fails, Target::Label(label))
}
