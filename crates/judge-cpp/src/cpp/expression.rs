//! Writes expressions, with only the casts and brackets that C++ needs.

use crate::ir::{Binary, CppType, Expr, Op, Place, Relation, Sign, Type, Variable};
use itertools::Itertools;
use std::collections::HashMap;

/// C++'s levels, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Conditional,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Sum,
    Product,
    Unary,
}

struct Code {
    text: String,
    precedence: Precedence,
    cpp_type: CppType,
}

impl Code {
    fn unary(text: String, cpp_type: CppType) -> Self {
        Self { text, precedence: Precedence::Unary, cpp_type }
    }

    fn infix(self, symbol: &str, right: Self, precedence: Precedence, cpp_type: CppType) -> Self {
        let (left_is_loose, right_is_loose) =
            (self.precedence < precedence, right.precedence <= precedence);
        let (left, right) = (self.bracketed(left_is_loose), right.bracketed(right_is_loose));
        Self { text: format!("{left} {symbol} {right}"), precedence, cpp_type }
    }

    /// Its text, for a place that takes nothing looser than `precedence`.
    fn at(self, precedence: Precedence) -> String {
        let is_loose = self.precedence < precedence;
        self.bracketed(is_loose)
    }

    fn bracketed(self, is_needed: bool) -> String {
        if is_needed { format!("({})", self.text) } else { self.text }
    }

    fn exact(self, ty: Type) -> Self {
        match self.cpp_type {
            CppType::Exact => self,
            _ => Self::unary(format!("{}({})", type_name(ty), self.text), CppType::Exact),
        }
    }

    /// Casts the value if need be, so that it is not negative, whatever it is converted to.
    fn unsigned(self, ty: Type) -> Self {
        if self.cpp_type == CppType::Signed { self.exact(ty) } else { self }
    }

    fn signed(self, ty: Type) -> Self {
        match ty {
            Type::I32 if self.cpp_type != CppType::Exact => self,
            Type::I32 => Self::unary(format!("$i32({})", self.text), CppType::Signed),
            _ => Self::unary(format!("$i64({})", self.text), CppType::Signed),
        }
    }
}

pub(super) fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::I32 => "$u32",
        Type::I64 => "$u64",
        Type::F32 => "$f32",
        Type::F64 => "$f64",
    }
}

/// The type of a parameter or local, which stays out of memory even without optimisation.
pub(super) fn local_type_name(ty: Type) -> String {
    type_name(ty).replace('$', "$local_")
}

pub(crate) fn carrier_name(index: usize, ty: Type) -> String {
    format!("$carrier{index}_{ty:?}")
}

/// The names of a function's variables.
#[derive(Default)]
pub(super) struct Scope(pub(super) HashMap<Variable, String>);

impl Scope {
    pub(super) fn name(&self, variable: Variable) -> String {
        match variable.place {
            Place::Global(index) => format!("$global{index}"),
            Place::Carrier(index) => carrier_name(index, variable.ty),
            Place::Stack => "$stack".into(),
            Place::Local(_) | Place::Slot(_) | Place::Temporary(_) | Place::Frame => {
                self.0[&variable].clone()
            }
        }
    }

    /// Writes an expression for a place that converts it to its type, such as an argument.
    pub(super) fn value(&self, expr: &Expr) -> String {
        self.code(expr).text
    }

    pub(super) fn exact_value(&self, expr: &Expr) -> String {
        self.code(expr).exact(expr.ty()).text
    }

    pub(super) fn values(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.value(expr)).join(", ")
    }

    /// Tests whether the truth of `expr` is `wanted`.
    pub(super) fn condition(&self, expr: &Expr, wanted: bool) -> String {
        match (expr, expr.args()) {
            // A condition need not be 0 or 1, so `x != 0` is just `x`.
            (
                Expr::Apply {
                    op: Op::Compare(relation @ (Relation::Eq | Relation::Ne), _), ..
                },
                [value, zero],
            ) if *zero == Expr::constant(value.ty(), 0) && !value.ty().is_float() => {
                self.test(value, wanted == (*relation == Relation::Ne)).text
            }
            _ => self.test(expr, wanted).text,
        }
    }

    pub(super) fn assignment(&self, variable: Variable, value: &Expr) -> String {
        let name = self.name(variable);
        match value {
            Expr::Apply { op: Op::Binary(op, Sign::Unsigned), args, .. }
                if args[0] == Expr::Get(variable) =>
            {
                let (op, right) = self.right_operand(*op, &args[1]);
                match (op, right.text.as_str()) {
                    (Binary::Add, "1") => format!("{name}++"),
                    (Binary::Sub, "1") => format!("{name}--"),
                    (_, right) => format!("{name} {}= {right}", spelling(op).0),
                }
            }
            _ => format!("{name} = {}", self.value(value)),
        }
    }

    fn code(&self, expr: &Expr) -> Code {
        let (ty, op, args) = match *expr {
            Expr::Const { ty, bits, .. } => return constant(ty, bits),
            Expr::Get(variable) => return Code::unary(self.name(variable), CppType::Exact),
            Expr::Apply { ty, op, ref args } => (ty, op, &args[..]),
        };
        match op {
            Op::Binary(op, sign) => self.binary(ty, op, sign, args),
            Op::Compare(relation, sign) => self.compare(relation, sign, args),
            Op::IsZero => match &args[0] {
                comparison @ Expr::Apply { op: Op::Compare(..), .. } => {
                    self.test(comparison, false)
                }
                other => not(self.code(other)),
            },
            Op::Widen => {
                Code { cpp_type: CppType::NonNegative, ..self.code(&args[0]).unsigned(Type::I32) }
            }
            Op::Select => self.select(ty, &args[0], &args[1], &args[2]),
            Op::Address => {
                let base = self.code(&args[0]).unsigned(args[0].ty()).at(Precedence::Product);
                let text = match (base.as_str(), self.value(&args[1])) {
                    ("0", offset) => offset,
                    (_, offset) if offset == "0" => base,
                    (_, offset) => format!("{base} + {offset}"),
                };
                Code { text, precedence: Precedence::Sum, cpp_type: CppType::NonNegative }
            }
            Op::Runtime(name, cpp_type) | Op::Load(name, cpp_type) => {
                Code::unary(format!("{name}({})", self.values(args)), cpp_type)
            }
        }
    }

    fn test(&self, expr: &Expr, wanted: bool) -> Code {
        match (expr, expr.args()) {
            (Expr::Apply { op: Op::IsZero, .. }, [operand]) => self.test(operand, !wanted),
            _ if wanted => self.code(expr),
            (&Expr::Apply { op: Op::Compare(relation, sign), .. }, args)
                if !args[0].ty().is_float() =>
            {
                self.compare(relation.opposite(), sign, args)
            }
            _ => not(self.code(expr)),
        }
    }

    fn select(&self, ty: Type, yes: &Expr, no: &Expr, condition: &Expr) -> Code {
        let is_min_or_max = matches!(condition, Expr::Apply { op: Op::Compare(..), args, .. }
            if args.contains(yes) && args.contains(no));
        let name = if no.args().is_empty() { "$select_macro" } else { "$select" };
        let (yes, no, condition) = (self.code(yes), self.code(no), self.test(condition, true));
        // The compiler does those without a branch by itself.
        if is_min_or_max || ty.is_float() {
            let (yes, no, cpp_type) = balance(yes, no, ty);
            let text = format!("{} ? {} : {}", condition.at(Precedence::Or), yes.text, no.text);
            return Code { text, precedence: Precedence::Conditional, cpp_type };
        }
        let text = format!("{name}{}({}, {}, {})", ty.bits(), yes.text, no.text, condition.text);
        Code::unary(text, CppType::Exact)
    }

    fn binary(&self, ty: Type, op: Binary, sign: Sign, args: &[Expr]) -> Code {
        let (left, (op, right)) = (self.code(&args[0]), self.right_operand(op, &args[1]));
        // `x * 8` is shorter than `x << 3`, and needs no brackets in a sum.
        if let (Binary::Shl, Some(count @ 1..=6)) = (op, args[1].integer())
            && left.precedence >= Precedence::Product
        {
            return left.exact(ty).infix(
                "*",
                constant(ty, 1 << count),
                Precedence::Product,
                CppType::Exact,
            );
        }
        let (left, right, cpp_type) = match (op, sign) {
            // The right operand is a count or a positive constant.
            (_, Sign::Signed) => (left.signed(ty), right, CppType::Signed),
            (Binary::Shl | Binary::Shr, _) => (left.exact(ty), right, CppType::Exact),
            (Binary::And | Binary::Or | Binary::Xor, _) => balance(left, right, ty),
            _ if right.cpp_type == CppType::Exact => (left, right, CppType::Exact),
            _ => (left.exact(ty), right, CppType::Exact),
        };
        let (symbol, precedence) = spelling(op);
        left.infix(symbol, right, precedence, cpp_type)
    }

    /// Keeps a shift's count in range, and turns the sum with a negative number into a difference.
    fn right_operand(&self, op: Binary, operand: &Expr) -> (Binary, Code) {
        let ty = operand.ty();
        let mask = u64::from(ty.bits() - 1);
        match (op, operand.integer()) {
            (Binary::Shl | Binary::Shr, Some(count)) => (op, constant(ty, count as u64 & mask)),
            (Binary::Shl | Binary::Shr, None) => {
                let count = self.code(operand);
                (op, count.infix("&", constant(ty, mask), Precedence::And, CppType::NonNegative))
            }
            (Binary::Add, Some(addend @ ..0)) => (Binary::Sub, constant(ty, addend.unsigned_abs())),
            _ => (op, self.code(operand)),
        }
    }

    fn compare(&self, relation: Relation, sign: Sign, args: &[Expr]) -> Code {
        let (ty, left, right) = (args[0].ty(), self.code(&args[0]), self.code(&args[1]));
        let (left, right) = match sign {
            Sign::Signed if args[1].integer().is_some() && right.cpp_type != CppType::Exact => {
                (left.signed(ty), right)
            }
            Sign::Signed => (left.signed(ty), right.signed(ty)),
            Sign::Unsigned => {
                let (left, right, _) = balance(left, right, ty);
                (left, right)
            }
        };
        let (symbol, precedence) = match relation {
            Relation::Eq => ("==", Precedence::Equality),
            Relation::Ne => ("!=", Precedence::Equality),
            Relation::Lt => ("<", Precedence::Relational),
            Relation::Le => ("<=", Precedence::Relational),
            Relation::Gt => (">", Precedence::Relational),
            Relation::Ge => (">=", Precedence::Relational),
        };
        left.infix(symbol, right, precedence, CppType::NonNegative)
    }
}

/// Casts an operand if C++'s usual conversions would otherwise change the value of either.
fn balance(left: Code, right: Code, ty: Type) -> (Code, Code, CppType) {
    match (left.cpp_type, right.cpp_type) {
        (CppType::NonNegative, CppType::NonNegative) => (left, right, CppType::NonNegative),
        (_, CppType::Exact) => (left, right, CppType::Exact),
        _ => (left.exact(ty), right, CppType::Exact),
    }
}

fn not(operand: Code) -> Code {
    Code::unary(format!("!{}", operand.at(Precedence::Unary)), CppType::NonNegative)
}

fn spelling(op: Binary) -> (&'static str, Precedence) {
    match op {
        Binary::Add => ("+", Precedence::Sum),
        Binary::Sub => ("-", Precedence::Sum),
        Binary::Mul => ("*", Precedence::Product),
        Binary::Div => ("/", Precedence::Product),
        Binary::Rem => ("%", Precedence::Product),
        Binary::And => ("&", Precedence::And),
        Binary::Or => ("|", Precedence::Or),
        Binary::Xor => ("^", Precedence::Xor),
        Binary::Shl => ("<<", Precedence::Shift),
        Binary::Shr => (">>", Precedence::Shift),
    }
}

fn constant(ty: Type, bits: u64) -> Code {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    let integer = |value: i64| {
        (value.to_string(), if value < 0 { CppType::Signed } else { CppType::NonNegative })
    };
    let (text, cpp_type) = match ty {
        // C++ has no literal for the least signed value.
        Type::I32 if bits == 1 << 31 => (format!("{bits}u"), CppType::Exact),
        Type::I64 if bits == 1 << 63 => (format!("{bits}ull"), CppType::Exact),
        Type::I32 => integer((bits as i32).into()),
        Type::I64 => integer(bits as i64),
        Type::F32 if single.is_finite() => (format!("{single:e}f"), CppType::Exact),
        Type::F64 if double.is_finite() => (format!("{double:e}"), CppType::Exact),
        Type::F32 => (format!("$f32_from_bits({bits}u)"), CppType::Exact),
        Type::F64 => (format!("$f64_from_bits({bits}u)"), CppType::Exact),
    };
    Code::unary(text, cpp_type)
}
