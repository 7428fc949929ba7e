//! The intermediate representation between WebAssembly and C++: flat lists of statements over pure
//! expression trees.
//!
//! A name that starts with `$` is defined in `cpp/runtime`.

use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Type {
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    pub(crate) params: Vec<Type>,
    pub(crate) results: Vec<Type>,
}

impl Signature {
    pub(crate) fn parameters(&self) -> impl Iterator<Item = Variable> {
        (0..).zip(&self.params).map(|(index, &ty)| Variable { place: Place::Local(index), ty })
    }

    /// The body of a function that only passes its arguments on.
    pub(crate) fn forward_to(&self, callee: Callee) -> Vec<Stmt> {
        let args = self.parameters().map(Expr::Get).collect();
        let result = self.results.first().map(|&ty| Variable { place: Place::Slot(0), ty });
        vec![Stmt::Call { callee, args, result }, Stmt::Return(result.map(Expr::Get))]
    }

    pub(crate) fn extra_results(&self) -> impl Iterator<Item = Variable> {
        let results = self.results.iter().enumerate().skip(1);
        results.map(|(index, &ty)| Variable { place: Place::Carrier(index), ty })
    }
}

pub(crate) type FunctionId = u32;
pub(crate) type Label = usize;

/// What a constant points at, according to the linker's relocations.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pointee {
    Data(Range<u64>),
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variable {
    pub(crate) place: Place,
    pub(crate) ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    /// Parameters come first.
    Local(u32),
    /// Holds the operand at this depth of the WebAssembly stack, when it cannot stay an expression.
    Slot(usize),
    /// A local that no WebAssembly instruction uses.
    Temporary(usize),
    /// A local that holds the address of a frame on the heap.
    Frame,
    Global(u32),
    /// A global that passes a value between functions, such as a second or later result.
    Carrier(usize),
    /// The top of Rust's stack, where addresses are pointers.
    Stack,
}

impl Variable {
    pub(crate) const STACK: Self = Self { place: Place::Stack, ty: Type::I64 };

    pub(crate) fn is_global(self) -> bool {
        matches!(self.place, Place::Global(_) | Place::Carrier(_) | Place::Stack)
    }
}

/// A computation that has no effect and cannot trap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Const { ty: Type, bits: u64, pointee: Option<Pointee> },
    Get(Variable),
    Apply { ty: Type, op: Op, args: Vec<Expr> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Binary(Binary, Sign),
    Compare(Relation, Sign),
    IsZero,
    /// Extends 32 bits to 64, with zeros.
    Widen,
    /// Takes the two choices, then the condition.
    Select,
    /// A base plus an offset in linear memory, which does not wrap around. Only the runtime's
    /// macros take one.
    Address,
    Runtime(&'static str, CppType),
    /// Like `Runtime`, but the value depends on the memory.
    Load(&'static str, CppType),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Relation {
    /// The relation that holds between integers exactly when this one does not. With floats, NaN
    /// fails both.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }
}

/// How integer operands are read. Floats count as unsigned: neither needs a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
}

/// How the C++ type of a value relates to the unsigned or float type that stands for its [`Type`].
///
/// Converting to that type always gives the right value, so most casts can be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CppType {
    Exact,
    /// Another type, and never negative. For `I32`, it promotes to `int`.
    NonNegative,
    /// A signed type. For `I32`, it promotes to `int`.
    Signed,
}

impl Expr {
    pub(crate) fn constant(ty: Type, bits: u64) -> Self {
        Self::Const { ty, bits, pointee: None }
    }

    /// `self`, an integer, combined with a constant of its type.
    pub(crate) fn with(self, op: Op, bits: u64) -> Self {
        let ty = if let Op::Compare(..) = op { Type::I32 } else { self.ty() };
        let constant = Self::constant(self.ty(), bits);
        Self::Apply { ty, op, args: vec![self, constant] }
    }

    /// The sum of a pointer and an offset, without a needless zero.
    pub(crate) fn offset_by(self, offset: Self) -> Self {
        let zero = Self::constant(Type::I64, 0);
        match [self, offset] {
            [only, other] | [other, only] if other == zero => only,
            args => {
                let op = Op::Binary(Binary::Add, Sign::Unsigned);
                Self::Apply { ty: Type::I64, op, args: args.into() }
            }
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match *self {
            Self::Const { ty, .. } | Self::Apply { ty, .. } | Self::Get(Variable { ty, .. }) => ty,
        }
    }

    /// The value of an integer constant, read as signed.
    pub(crate) fn integer(&self) -> Option<i64> {
        match *self {
            Self::Const { ty: Type::I32, bits, .. } => Some((bits as i32).into()),
            Self::Const { ty: Type::I64, bits, .. } => Some(bits as i64),
            _ => None,
        }
    }

    pub(crate) fn args(&self) -> &[Self] {
        match self {
            Self::Apply { args, .. } => args,
            _ => &[],
        }
    }

    /// This expression and all those inside it.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.args())))
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable> {
        self.nodes().filter_map(|node| match node {
            Self::Get(variable) => Some(*variable),
            _ => None,
        })
    }

    pub(crate) fn reads(&self, variable: Variable) -> bool {
        self.variables().any(|read| read == variable)
    }

    /// Whether a call can change its value.
    pub(crate) fn reads_shared_state(&self) -> bool {
        self.nodes().any(|node| match node {
            Self::Const { .. } => false,
            Self::Get(variable) => variable.is_global(),
            Self::Apply { op, .. } => matches!(op, Op::Load(..)),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stmt {
    Set(Variable, Expr),
    Call {
        callee: Callee,
        args: Vec<Expr>,
        result: Option<Variable>,
    },
    Label(Label),
    Jump(Target),
    JumpIf(Expr, Target),
    /// The last target is the default.
    Switch(Expr, Vec<Target>),
    Return(Option<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Callee {
    Function(FunctionId),
    /// The last argument is the index in the table.
    Indirect(Dispatch),
    /// A store or another instruction. It may trap or write to memory, but does nothing else.
    Instruction(&'static str),
    /// Something that the outside can see, such as output, or that changes more than memory.
    Host(&'static str),
    /// A function that a library's caller defines. It may call back into the library.
    Callback(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dispatch {
    pub(crate) table: u32,
    pub(crate) signature: Signature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Target {
    Label(Label),
    /// Ends the program as a panic does.
    Trap,
}

impl Stmt {
    /// Ends the program if `top`, which equals [`Variable::STACK`], is past the stack's end.
    pub(crate) fn check_stack(top: Variable) -> Self {
        let args = vec![Expr::Get(top)];
        Self::Call { callee: Callee::Instruction("$check_stack"), args, result: None }
    }

    pub(crate) fn operands(&self) -> &[Expr] {
        match self {
            Self::Set(_, value) | Self::JumpIf(value, _) | Self::Switch(value, _) => {
                std::slice::from_ref(value)
            }
            Self::Call { args, .. } => args,
            Self::Return(value) => value.as_slice(),
            Self::Label(_) | Self::Jump(_) => &[],
        }
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = Variable> {
        self.operands().iter().flat_map(Expr::variables)
    }

    pub(crate) fn writes(&self) -> Option<Variable> {
        match *self {
            Self::Set(variable, _) => Some(variable),
            Self::Call { result, .. } => result,
            _ => None,
        }
    }

    pub(crate) fn targets(&self) -> &[Target] {
        match self {
            Self::Jump(target) | Self::JumpIf(_, target) => std::slice::from_ref(target),
            Self::Switch(_, targets) => targets,
            _ => &[],
        }
    }

    pub(crate) fn targets_mut(&mut self) -> &mut [Target] {
        match self {
            Self::Jump(target) | Self::JumpIf(_, target) => std::slice::from_mut(target),
            Self::Switch(_, targets) => targets,
            _ => &mut [],
        }
    }

    pub(crate) fn falls_through(&self) -> bool {
        !matches!(self, Self::Jump(_) | Self::Switch(..) | Self::Return(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) signature: Signature,
    /// The statements, of which the last does not fall through.
    pub(crate) body: Vec<Stmt>,
}

/// Where each label stands in a body.
pub(crate) fn label_positions(body: &[Stmt]) -> HashMap<Target, usize> {
    let labels = body.iter().enumerate().filter_map(|(at, statement)| match *statement {
        Stmt::Label(label) => Some((Target::Label(label), at)),
        _ => None,
    });
    labels.collect()
}
