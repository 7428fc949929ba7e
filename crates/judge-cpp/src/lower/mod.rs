//! Lowers a function's instructions to statements.

mod control;
mod operators;
mod stack;

use crate::error::{Reason, Result};
use crate::ir::{
    Binary, Callee, CppType, Dispatch, Expr, Op, Place, Pointee, Relation, Sign, Signature, Stmt,
    Type, Variable,
};
use crate::wasm::{self, Module};
use control::Control;
use operators::Meaning;
use stack::Stack;
use std::iter;
use wasmparser::{BlockType, FunctionBody, MemArg, Operator};

/// A function that calls no other may use this much below the stack pointer without moving it.
const RED_ZONE_BYTES: u64 = 128;

pub(crate) fn lower(
    module: &Module,
    signature: &Signature,
    body: &FunctionBody,
) -> Result<Vec<Stmt>> {
    let mut locals = signature.params.clone();
    for group in body.get_locals_reader()? {
        let (count, ty) = group?;
        locals.extend(iter::repeat_n(wasm::value_type(ty)?, count as usize));
    }
    let mut lowering =
        Lowering { module, locals, stack: Stack::default(), control: Control::default() };
    lowering.control.begin_function(&signature.results, &mut lowering.stack);
    let mut reader = body.get_operators_reader()?;
    while !reader.eof() {
        let (operator, start) = reader.read_with_offset()?;
        if !lowering.skips(&operator) {
            let positions = start..reader.original_position();
            let pointee =
                module.symbols.as_ref().and_then(|symbols| symbols.pointee_in_code(positions));
            lowering.instruction(&operator, pointee)?;
        }
    }
    Ok(lowering.stack.body)
}

struct Lowering<'a> {
    module: &'a Module<'a>,
    locals: Vec<Type>,
    stack: Stack,
    control: Control,
}

impl Lowering<'_> {
    /// Skips the dead code that follows a jump, up to the end of its block or arm.
    fn skips(&mut self, operator: &Operator) -> bool {
        let Some(depth) = &mut self.control.dead_depth else { return false };
        match operator {
            Operator::End | Operator::Else if *depth == 0 => return false,
            Operator::End => *depth -= 1,
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => *depth += 1,
            _ => {}
        }
        true
    }

    fn instruction(&mut self, operator: &Operator, pointee: Option<Pointee>) -> Result<()> {
        use Operator::*;
        let Self { module, stack, control, locals } = self;
        let local = |index| Variable { place: Place::Local(index), ty: locals[index as usize] };
        let address_type = module.memory.address_type();
        match *operator {
            Nop => {}
            Unreachable => control.trap(stack),
            Block { blockty } => control.begin_block(block_signature(module, blockty)?, stack),
            Loop { blockty } => control.begin_loop(block_signature(module, blockty)?, stack),
            If { blockty } => control.begin_if(block_signature(module, blockty)?, stack),
            Else => control.begin_else(stack),
            End => control.end(stack),
            Br { relative_depth } => control.branch(relative_depth, stack),
            BrIf { relative_depth } => control.branch_if(relative_depth, stack),
            BrTable { ref targets } => {
                let depths = targets.targets().chain([Ok(targets.default())]);
                control.branch_table(&depths.collect::<wasmparser::Result<Vec<_>>>()?, stack);
            }
            Return => control.leave_function(stack),
            Call { function_index } => {
                let signature = module.signature(function_index)?;
                let args = stack.pop_many(signature.params.len());
                stack.call(Callee::Function(function_index), args, &signature.results);
            }
            CallIndirect { type_index, table_index } => {
                let signature = module.signature_of_type(type_index)?;
                let args = stack.pop_many(signature.params.len() + 1);
                let dispatch = Dispatch { table: table_index, signature: signature.clone() };
                stack.call(Callee::Indirect(dispatch), args, &signature.results);
            }
            Drop => drop(stack.pop()),
            Select | TypedSelect { .. } => {
                let args = stack.pop_many(3);
                stack.push(Expr::Apply { ty: args[0].ty(), op: Op::Select, args });
            }
            LocalGet { local_index } => stack.push(Expr::Get(local(local_index))),
            LocalSet { local_index } | LocalTee { local_index } => {
                let value = stack.pop();
                stack.set(local(local_index), value);
                if let LocalTee { .. } = operator {
                    stack.push(Expr::Get(local(local_index)));
                }
            }
            GlobalGet { global_index } => stack.push(Expr::Get(global(module, global_index)?)),
            GlobalSet { global_index } => self.set_global(global_index)?,
            MemorySize { .. } | MemoryGrow { .. } if module.has_pointers() => {
                return Err(Reason::Unsupported(operators::describe(operator)));
            }
            _ => match (wasm::constant(operator), operators::meaning(operator, address_type)) {
                (Some(Expr::Const { ty, bits, .. }), _) => {
                    stack.push(relocated_constant(module, ty, bits, pointee));
                }
                (_, Some(meaning)) => self.compute(meaning, pointee),
                _ => return Err(Reason::Unsupported(operators::describe(operator))),
            },
        }
        Ok(())
    }

    fn compute(&mut self, meaning: Meaning, pointee: Option<Pointee>) {
        let Self { module, stack, .. } = self;
        match meaning {
            Meaning::Pure(ty, op, count) => {
                let args = stack.pop_many(count);
                stack.push(Expr::Apply { ty, op, args });
            }
            Meaning::Wrapped(ty, op, count, name) => {
                let args = vec![Expr::Apply { ty, op, args: stack.pop_many(count) }];
                stack.push(Expr::Apply { ty, op: Op::Runtime(name, CppType::Exact), args });
            }
            Meaning::Divide(ty, op, sign, checked) => {
                let args = stack.pop_many(2);
                if args[1].integer().is_some_and(|divisor| divisor > 0) {
                    stack.push(Expr::Apply { ty, op: Op::Binary(op, sign), args });
                } else {
                    stack.call(Callee::Instruction(checked), args, &[ty]);
                }
            }
            Meaning::Effect(result, name, count) => {
                let args = stack.pop_many(count);
                stack.call(Callee::Instruction(name), args, result.as_slice());
            }
            Meaning::Load(ty, name, cpp_type, at) => {
                let args = vec![address(module, stack.pop(), at, pointee)];
                stack.push(Expr::Apply { ty, op: Op::Load(name, cpp_type), args });
            }
            Meaning::Store(name, at) => {
                let value = stack.pop();
                let args = vec![address(module, stack.pop(), at, pointee), value];
                stack.call(Callee::Instruction(name), args, &[]);
            }
        }
    }

    fn set_global(&mut self, index: u32) -> Result<()> {
        let (variable, value) = (global(self.module, index)?, self.stack.pop());
        let frees_a_frame = matches!(&value, Expr::Apply { op: Op::Binary(Binary::Add, _), args, .. }
            if args[1].integer().is_some_and(|size| size > 0));
        self.stack.set(variable, value);
        let stack_pointer = self.module.symbols.as_ref().and_then(|symbols| symbols.stack_pointer);
        if stack_pointer != Some(index) || frees_a_frame {
            return Ok(());
        }
        if variable == Variable::STACK {
            self.stack.emit(Stmt::check_stack(variable));
        } else if let &Expr::Const { bits: top @ RED_ZONE_BYTES.., .. } =
            self.module.global(index)?
        {
            let callee = Callee::Instruction("$out_of_stack_if");
            self.stack.emit(Stmt::Call {
                callee,
                args: vec![overflows(variable, top)],
                result: None,
            });
        }
        Ok(())
    }
}

/// The stack runs down from `top` to address 0, where the pointer wraps around.
fn overflows(stack_pointer: Variable, top: u64) -> Expr {
    let room =
        Expr::Get(stack_pointer).with(Op::Binary(Binary::Sub, Sign::Unsigned), RED_ZONE_BYTES);
    room.with(Op::Compare(Relation::Gt, Sign::Unsigned), top - RED_ZONE_BYTES)
}

/// Makes a constant. Where addresses are C++ pointers, a static's address is an offset into the
/// array of statics.
fn relocated_constant(module: &Module, ty: Type, bits: u64, pointee: Option<Pointee>) -> Expr {
    let is_relative = module.has_pointers() && matches!(pointee, Some(Pointee::Data(_)));
    let constant = Expr::Const { ty, bits, pointee };
    let op = Op::Runtime("$static", CppType::Exact);
    if is_relative { Expr::Apply { ty, op, args: vec![constant] } } else { constant }
}

fn address(module: &Module, base: Expr, at: MemArg, pointee: Option<Pointee>) -> Expr {
    let offset = relocated_constant(module, Type::I64, at.offset, pointee);
    if module.has_pointers() {
        base.offset_by(offset)
    } else {
        Expr::Apply { ty: Type::I64, op: Op::Address, args: vec![base, offset] }
    }
}

fn global(module: &Module, index: u32) -> Result<Variable> {
    let ty = module.global(index)?.ty();
    let is_stack = module.symbols.as_ref().is_some_and(|it| it.stack_pointer == Some(index));
    let place = if is_stack && module.has_pointers() { Place::Stack } else { Place::Global(index) };
    Ok(Variable { place, ty })
}

fn block_signature(module: &Module, ty: BlockType) -> Result<Signature> {
    let results = match ty {
        BlockType::Empty => Vec::new(),
        BlockType::Type(ty) => vec![wasm::value_type(ty)?],
        BlockType::FuncType(index) => return module.signature_of_type(index),
    };
    Ok(Signature { params: Vec::new(), results })
}
