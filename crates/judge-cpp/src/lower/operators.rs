//! The meaning of each numeric and memory instruction.

use crate::ir::Binary::*;
use crate::ir::Relation::*;
use crate::ir::Sign::{Signed, Unsigned};
use crate::ir::Type::{self, F32, F64, I32, I64};
use crate::ir::{Binary, CppType, Op, Sign};
use wasmparser::{MemArg, Operator};

pub(super) enum Meaning {
    /// Pops this many operands and pushes a value.
    Pure(Type, Op, usize),
    /// Like `Pure`, then passes the value through a function of the runtime.
    Wrapped(Type, Op, usize, &'static str),
    /// An integer division, and the function that does it when it may trap.
    Divide(Type, Binary, Sign, &'static str),
    /// Pops this many operands and calls the runtime, which may trap or write to memory.
    Effect(Option<Type>, &'static str, usize),
    Load(Type, &'static str, CppType, MemArg),
    Store(&'static str, MemArg),
}

/// Says what a simple operator does. `address` is the type of the memory's addresses.
pub(super) fn meaning(operator: &Operator, address: Type) -> Option<Meaning> {
    integer(operator).or(float(operator)).or(conversion(operator)).or(memory(operator, address))
}

fn integer(operator: &Operator) -> Option<Meaning> {
    use Operator::*;
    let compare = |relation, sign| Meaning::Pure(I32, Op::Compare(relation, sign), 2);
    Some(match operator {
        I32Eqz | I64Eqz => Meaning::Pure(I32, Op::IsZero, 1),
        I32Eq | I64Eq => compare(Eq, Unsigned),
        I32Ne | I64Ne => compare(Ne, Unsigned),
        I32LtS | I64LtS => compare(Lt, Signed),
        I32LtU | I64LtU => compare(Lt, Unsigned),
        I32LeS | I64LeS => compare(Le, Signed),
        I32LeU | I64LeU => compare(Le, Unsigned),
        I32GtS | I64GtS => compare(Gt, Signed),
        I32GtU | I64GtU => compare(Gt, Unsigned),
        I32GeS | I64GeS => compare(Ge, Signed),
        I32GeU | I64GeU => compare(Ge, Unsigned),

        I32Add => binary(I32, Add),
        I32Sub => binary(I32, Sub),
        I32Mul => binary(I32, Mul),
        I32And => binary(I32, And),
        I32Or => binary(I32, Or),
        I32Xor => binary(I32, Xor),
        I32Shl => binary(I32, Shl),
        I32ShrU => binary(I32, Shr),
        I32ShrS => Meaning::Pure(I32, Op::Binary(Shr, Signed), 2),
        I32DivS => Meaning::Divide(I32, Div, Signed, "$divide<$i32>"),
        I32DivU => Meaning::Divide(I32, Div, Unsigned, "$divide<$u32>"),
        I32RemS => Meaning::Divide(I32, Rem, Signed, "$remainder<$i32>"),
        I32RemU => Meaning::Divide(I32, Rem, Unsigned, "$remainder<$u32>"),
        I32Rotl => call(I32, "$rotate_left<$u32>", 2),
        I32Rotr => call(I32, "$rotate_right<$u32>", 2),
        I32Clz => call(I32, "$leading_zeros32", 1),
        I32Ctz => call(I32, "$trailing_zeros32", 1),
        I32Popcnt => call(I32, "$count_ones32", 1),

        I64Add => binary(I64, Add),
        I64Sub => binary(I64, Sub),
        I64Mul => binary(I64, Mul),
        I64And => binary(I64, And),
        I64Or => binary(I64, Or),
        I64Xor => binary(I64, Xor),
        I64Shl => binary(I64, Shl),
        I64ShrU => binary(I64, Shr),
        I64ShrS => Meaning::Pure(I64, Op::Binary(Shr, Signed), 2),
        I64DivS => Meaning::Divide(I64, Div, Signed, "$divide<$i64>"),
        I64DivU => Meaning::Divide(I64, Div, Unsigned, "$divide<$u64>"),
        I64RemS => Meaning::Divide(I64, Rem, Signed, "$remainder<$i64>"),
        I64RemU => Meaning::Divide(I64, Rem, Unsigned, "$remainder<$u64>"),
        I64Rotl => call(I64, "$rotate_left<$u64>", 2),
        I64Rotr => call(I64, "$rotate_right<$u64>", 2),
        I64Clz => call(I64, "$leading_zeros64", 1),
        I64Ctz => call(I64, "$trailing_zeros64", 1),
        I64Popcnt => call(I64, "$count_ones64", 1),
        _ => return None,
    })
}

fn float(operator: &Operator) -> Option<Meaning> {
    use Operator::*;
    let compare = |relation| Meaning::Pure(I32, Op::Compare(relation, Unsigned), 2);
    let rounded = |ty, op| Meaning::Wrapped(ty, Op::Binary(op, Unsigned), 2, "$rounded");
    Some(match operator {
        F32Eq | F64Eq => compare(Eq),
        F32Ne | F64Ne => compare(Ne),
        F32Lt | F64Lt => compare(Lt),
        F32Le | F64Le => compare(Le),
        F32Gt | F64Gt => compare(Gt),
        F32Ge | F64Ge => compare(Ge),

        F32Add => binary(F32, Add),
        F32Sub => binary(F32, Sub),
        F32Mul => rounded(F32, Mul),
        F32Div => rounded(F32, Div),
        F32Neg => call(F32, "$negate", 1),
        F32Abs => call(F32, "std::fabs", 1),
        F32Ceil => call(F32, "std::ceil", 1),
        F32Floor => call(F32, "std::floor", 1),
        F32Trunc => call(F32, "std::trunc", 1),
        F32Nearest => call(F32, "std::rint", 1),
        F32Sqrt => call(F32, "std::sqrt", 1),
        F32Min => call(F32, "$min", 2),
        F32Max => call(F32, "$max", 2),
        F32Copysign => call(F32, "std::copysign", 2),

        F64Add => binary(F64, Add),
        F64Sub => binary(F64, Sub),
        F64Mul => rounded(F64, Mul),
        F64Div => rounded(F64, Div),
        F64Neg => call(F64, "$negate", 1),
        F64Abs => call(F64, "std::fabs", 1),
        F64Ceil => call(F64, "std::ceil", 1),
        F64Floor => call(F64, "std::floor", 1),
        F64Trunc => call(F64, "std::trunc", 1),
        F64Nearest => call(F64, "std::rint", 1),
        F64Sqrt => call(F64, "std::sqrt", 1),
        F64Min => call(F64, "$min", 2),
        F64Max => call(F64, "$max", 2),
        F64Copysign => call(F64, "std::copysign", 2),
        _ => return None,
    })
}

fn conversion(operator: &Operator) -> Option<Meaning> {
    use Operator::*;
    let signed = |ty, name| Meaning::Pure(ty, Op::Runtime(name, CppType::Signed), 1);
    let truncate = |ty, name| Meaning::Effect(Some(ty), name, 1);
    let convert = |ty, from, to| Meaning::Wrapped(ty, Op::Runtime(from, CppType::Exact), 1, to);
    Some(match operator {
        I32WrapI64 => call(I32, "$u32", 1),
        I64ExtendI32U => Meaning::Pure(I64, Op::Widen, 1),
        I64ExtendI32S | I64Extend32S => signed(I64, "$i32"),
        I32Extend8S => signed(I32, "$i8"),
        I32Extend16S => signed(I32, "$i16"),
        I64Extend8S => signed(I64, "$i8"),
        I64Extend16S => signed(I64, "$i16"),

        I32TruncF32S | I32TruncF64S => truncate(I32, "$truncate<$i32>"),
        I32TruncF32U | I32TruncF64U => truncate(I32, "$truncate<$u32>"),
        I64TruncF32S | I64TruncF64S => truncate(I64, "$truncate<$i64>"),
        I64TruncF32U | I64TruncF64U => truncate(I64, "$truncate<$u64>"),
        I32TruncSatF32S | I32TruncSatF64S => signed(I32, "$saturate<$i32>"),
        I32TruncSatF32U | I32TruncSatF64U => call(I32, "$saturate<$u32>", 1),
        I64TruncSatF32S | I64TruncSatF64S => signed(I64, "$saturate<$i64>"),
        I64TruncSatF32U | I64TruncSatF64U => call(I64, "$saturate<$u64>", 1),

        F32ConvertI32S => convert(F32, "$i32", "$f32"),
        F32ConvertI32U => convert(F32, "$u32", "$f32"),
        F32ConvertI64S => convert(F32, "$i64", "$f32"),
        F32ConvertI64U => convert(F32, "$u64", "$f32"),
        F64ConvertI32S => convert(F64, "$i32", "$f64"),
        F64ConvertI32U => convert(F64, "$u32", "$f64"),
        F64ConvertI64S => convert(F64, "$i64", "$f64"),
        F64ConvertI64U => convert(F64, "$u64", "$f64"),
        F32DemoteF64 => call(F32, "$f32", 1),
        F64PromoteF32 => call(F64, "$f64", 1),

        I32ReinterpretF32 => call(I32, "$f32_to_bits", 1),
        I64ReinterpretF64 => call(I64, "$f64_to_bits", 1),
        F32ReinterpretI32 => call(F32, "$f32_from_bits", 1),
        F64ReinterpretI64 => call(F64, "$f64_from_bits", 1),
        _ => return None,
    })
}

fn memory(operator: &Operator, address: Type) -> Option<Meaning> {
    use CppType::{Exact, NonNegative, Signed};
    use Meaning::{Effect, Load, Store};
    use Operator::*;
    Some(match *operator {
        I32Load { memarg } => Load(I32, "$load_u32", Exact, memarg),
        I64Load { memarg } => Load(I64, "$load_u64", Exact, memarg),
        F32Load { memarg } => Load(F32, "$load_f32", Exact, memarg),
        F64Load { memarg } => Load(F64, "$load_f64", Exact, memarg),
        I32Load8S { memarg } => Load(I32, "$load_i8", Signed, memarg),
        I32Load8U { memarg } => Load(I32, "$load_u8", NonNegative, memarg),
        I32Load16S { memarg } => Load(I32, "$load_i16", Signed, memarg),
        I32Load16U { memarg } => Load(I32, "$load_u16", NonNegative, memarg),
        I64Load8S { memarg } => Load(I64, "$load_i8", Signed, memarg),
        I64Load8U { memarg } => Load(I64, "$load_u8", NonNegative, memarg),
        I64Load16S { memarg } => Load(I64, "$load_i16", Signed, memarg),
        I64Load16U { memarg } => Load(I64, "$load_u16", NonNegative, memarg),
        I64Load32S { memarg } => Load(I64, "$load_i32", Signed, memarg),
        I64Load32U { memarg } => Load(I64, "$load_u32", NonNegative, memarg),

        I32Store8 { memarg } | I64Store8 { memarg } => Store("$store_u8", memarg),
        I32Store16 { memarg } | I64Store16 { memarg } => Store("$store_u16", memarg),
        I32Store { memarg } | I64Store32 { memarg } => Store("$store_u32", memarg),
        I64Store { memarg } => Store("$store_u64", memarg),
        F32Store { memarg } => Store("$store_f32", memarg),
        F64Store { memarg } => Store("$store_f64", memarg),

        MemorySize { .. } => Meaning::Pure(address, Op::Load("$memory_size", Exact), 0),
        MemoryGrow { .. } => Effect(Some(address), "$memory_grow", 1),
        MemoryCopy { .. } => Effect(None, "$memory_copy", 3),
        MemoryFill { .. } => Effect(None, "$memory_fill", 3),
        _ => return None,
    })
}

fn binary(ty: Type, op: Binary) -> Meaning {
    Meaning::Pure(ty, Op::Binary(op, Unsigned), 2)
}

fn call(ty: Type, name: &'static str, operands: usize) -> Meaning {
    Meaning::Pure(ty, Op::Runtime(name, CppType::Exact), operands)
}

/// Names an instruction, and the proposal that it comes from.
pub(super) fn describe(operator: &Operator) -> String {
    macro_rules! name {
        ($(@$proposal:ident $op:ident $({ $($fields:tt)* })? => $visit:ident ($($arity:tt)*))*) => {
            match operator {
                $(Operator::$op { .. } => (stringify!($visit), stringify!($proposal)),)*
                _ => ("visit_v128", "simd"),
            }
        };
    }
    let (visitor, proposal) = wasmparser::for_each_visit_operator!(name);
    let instruction = visitor.trim_start_matches("visit_").replacen('_', ".", 1);
    format!("the instruction `{instruction}` ({})", proposal.replace('_', " "))
}
