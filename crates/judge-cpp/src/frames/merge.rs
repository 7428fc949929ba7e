//! Merges mutually recursive functions into one, in which calls and returns are jumps.
//!
//! The functions share their variables. A call pushes a frame, with the number of its return site
//! and the variables that are still needed, and jumps to the callee's start. A return jumps to the
//! site that the top frame names, which pops that frame.

use super::saving::{self, Restore};
use crate::ir::Binary::{Add, Sub};
use crate::ir::Sign::Unsigned;
use crate::ir::{
    Callee, CppType, Expr, Function, FunctionId, Label, Op, Place, Relation, Signature, Stmt,
    Target, Type, Variable,
};
use crate::liveness::Liveness;
use crate::program::Program;
use crate::simplify;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Rust's own frames lie between ours, and need this alignment.
const STACK_ALIGNMENT: u64 = 16;

/// The frame that is being pushed or popped. Unlike the global stack pointer, it stays in a
/// register without optimisation.
const FRAME: Variable = Variable { place: Place::Frame, ty: Type::I64 };

/// Adds the function `id`, which does the work of all in `cycle`. The `entry_points`, which other
/// code calls, become wrappers around it. The other members are removed.
pub(super) fn into_one(
    program: &mut Program,
    id: FunctionId,
    cycle: &BTreeSet<FunctionId>,
    entry_points: &BTreeSet<FunctionId>,
) {
    let members: BTreeMap<_, _> = cycle.iter().map(|&id| (id, &program.functions[&id])).collect();
    let overwritten = saving::overwritten_in(&members);
    let starts = cycle.iter().copied().zip(0..).collect();
    let (returning, labels) = (cycle.len(), cycle.len() + 1);
    let mut merger =
        Merger { program, starts, returning, labels, return_sites: Vec::new(), body: Vec::new() };
    merger.enter(entry_points.iter().map(|id| (*id, &members[id].signature)));
    members.iter().for_each(|(&id, member)| merger.add(id, member, &overwritten));
    let body = merger.finish();

    program.functions.retain(|id, _| entry_points.contains(id) || !cycle.contains(id));
    for (number, entry_point) in (0..).zip(entry_points) {
        let function = program.functions.get_mut(entry_point).expect("it was retained");
        function.body = call_merged(id, number, &function.signature);
    }
    let signature = Signature { params: vec![Type::I32], results: Vec::new() };
    program.functions.insert(id, Function { signature, body });
}

fn call_merged(merged: FunctionId, entry_point: u64, signature: &Signature) -> Vec<Stmt> {
    let pass_arguments = (signature.parameters().enumerate())
        .map(|(index, param)| Stmt::Set(carrier(index, param.ty), Expr::Get(param)));
    let args = vec![Expr::constant(Type::I32, entry_point)];
    let call = Stmt::Call { callee: Callee::Function(merged), args, result: None };
    let result = signature.results.first().map(|&ty| Expr::Get(carrier(0, ty)));
    pass_arguments.chain([call, Stmt::Return(result)]).collect()
}

struct Merger<'a> {
    program: &'a Program,
    starts: BTreeMap<FunctionId, Label>,
    /// Where every return goes first.
    returning: Label,
    labels: Label,
    /// Where each call goes on after it returns, by the number in its frame.
    return_sites: Vec<Target>,
    body: Vec<Stmt>,
}

impl Merger<'_> {
    /// Calls the member whose number is the merged function's argument, and then returns.
    fn enter<'s>(&mut self, entry_points: impl Iterator<Item = (FunctionId, &'s Signature)>) {
        let entry_points =
            entry_points.map(|entry_point| (self.new_label(), entry_point)).collect_vec();
        let targets = entry_points.iter().map(|&(label, _)| Target::Label(label)).collect();
        let number = Variable { place: Place::Local(0), ty: Type::I32 };
        self.body.push(Stmt::Switch(Expr::Get(number), targets));
        for (label, (id, signature)) in entry_points {
            self.body.push(Stmt::Label(label));
            let types = signature.params.iter().enumerate();
            let args = types.map(|(index, &ty)| Expr::Get(carrier(index, ty))).collect_vec();
            let result = signature.results.first().map(|&ty| carrier(0, ty));
            let start = Stmt::Jump(Target::Label(self.starts[&id]));
            self.call(&args, result, &Restore::default(), vec![start]);
            self.body.push(Stmt::Return(None));
        }
    }

    fn add(
        &mut self,
        id: FunctionId,
        Function { signature, body }: &Function,
        overwritten: &HashSet<Variable>,
    ) {
        let (live_before, plans) = (Liveness::before_each(body), saving::plan(body, overwritten));
        self.body.push(Stmt::Label(self.starts[&id]));
        let unset = live_before(0).into_iter().filter(|it| !signature.parameters().contains(it));
        self.body.extend(unset.map(|local| Stmt::Set(local, Expr::constant(local.ty, 0))));
        let mut labels = HashMap::new();
        for (at, statement) in body.iter().enumerate() {
            let mut statement = statement.clone();
            let mut rename = |label: &mut Label| {
                *label = *labels.entry(*label).or_insert_with(|| self.new_label());
            };
            if let Stmt::Label(label) = &mut statement {
                rename(label);
            }
            for target in statement.targets_mut() {
                if let Target::Label(label) = target {
                    rename(label);
                }
            }
            match statement {
                Stmt::Return(value) => {
                    self.body.extend(value.map(|value| Stmt::Set(returned(value.ty()), value)));
                    self.body.push(Stmt::Jump(Target::Label(self.returning)));
                }
                Stmt::Call { callee, args, result } => {
                    self.add_call(callee, args, result, &plans[&at]);
                }
                other => self.body.push(other),
            }
        }
    }

    fn add_call(
        &mut self,
        callee: Callee,
        mut args: Vec<Expr>,
        result: Option<Variable>,
        restore: &Restore,
    ) {
        let start = |id| self.starts.get(id).copied().map(Target::Label);
        let members: Vec<_> = match &callee {
            Callee::Function(id) if self.starts.contains_key(id) => {
                return self.call(
                    &args,
                    result,
                    restore,
                    start(id).map(Stmt::Jump).into_iter().collect(),
                );
            }
            Callee::Indirect(dispatch) => (self.program.dispatches[dispatch].iter())
                .filter_map(|(&index, id)| Some((index, start(id)?)))
                .collect(),
            _ => Vec::new(),
        };
        let Some((&(_, last), others)) = members.split_last() else {
            return self.body.push(Stmt::Call { callee, args, result });
        };
        // Only some entries of the table are members; the others get a real call.
        let entry = args.pop().expect("an indirect call has an index");
        let index = temporary(args.len() + 1, entry.ty());
        let jump_if = |value, target| {
            Stmt::JumpIf(Expr::Get(index).with(Op::Compare(Relation::Eq, Unsigned), value), target)
        };
        let (inside, after) = (self.new_label(), self.new_label());
        self.body.push(Stmt::Set(index, entry));
        self.body.extend(members.iter().map(|&(value, _)| jump_if(value, Target::Label(inside))));
        let with_index = args.iter().cloned().chain([Expr::Get(index)]).collect();
        self.body.push(Stmt::Call { callee, args: with_index, result });
        self.body.extend([Stmt::Jump(Target::Label(after)), Stmt::Label(inside)]);
        let jumps = others.iter().map(|&(value, start)| jump_if(value, start));
        self.call(&args, result, restore, jumps.chain([Stmt::Jump(last)]).collect());
        self.body.push(Stmt::Label(after));
    }

    fn call(
        &mut self,
        args: &[Expr],
        result: Option<Variable>,
        restore: &Restore,
        jumps: Vec<Stmt>,
    ) {
        // An argument goes through a temporary if setting its parameter early would change a later
        // argument, or if the push would change its own value.
        let (mut direct, mut waiting) = (Vec::new(), Vec::new());
        for (index, arg) in args.iter().enumerate() {
            let param = Variable { place: Place::Local(index as u32), ty: arg.ty() };
            if args[index + 1..].iter().any(|later| later.reads(param))
                || arg.reads(Variable::STACK)
            {
                let temporary = temporary(index + 1, param.ty);
                self.body.push(Stmt::Set(temporary, arg.clone()));
                waiting.push(Stmt::Set(param, Expr::Get(temporary)));
            } else {
                direct.push(Stmt::Set(param, arg.clone()));
            }
        }

        let (slots, size) = lay_out(&restore.saved);
        let moved = |from, op| Expr::Get(from).with(Op::Binary(op, Unsigned), size);
        let (site, number) = (self.new_label(), self.return_sites.len() as u64);
        self.return_sites.push(Target::Label(site));
        self.body.push(Stmt::Set(FRAME, moved(Variable::STACK, Sub)));
        self.body.extend([Stmt::Set(Variable::STACK, Expr::Get(FRAME)), Stmt::check_stack(FRAME)]);
        self.body.push(store(0, Expr::constant(Type::I32, number)));
        self.body.extend(slots.iter().map(|&(at, variable)| store(at, Expr::Get(variable))));
        self.body.extend(direct.into_iter().chain(waiting).chain(jumps));

        self.body.push(Stmt::Label(site));
        self.body.extend(slots.iter().map(|&(at, it)| Stmt::Set(it, load(at, it.ty))));
        self.body.push(Stmt::Set(Variable::STACK, moved(FRAME, Add)));
        self.body.extend(restore.recomputed.iter().cloned());
        self.body.extend(result.map(|result| Stmt::Set(result, Expr::Get(returned(result.ty)))));
    }

    fn finish(mut self) -> Vec<Stmt> {
        self.body.push(Stmt::Label(self.returning));
        self.body.push(Stmt::Set(FRAME, Expr::Get(Variable::STACK)));
        self.body.push(Stmt::Switch(load(0, Type::I32), self.return_sites));
        simplify::simplify(&mut self.body);
        self.body
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }
}

/// Each variable's offset, after the number of the return site, and the frame's size.
fn lay_out(variables: &[Variable]) -> (Vec<(u64, Variable)>, u64) {
    let mut end = 4_u64;
    let narrow_first = variables.iter().sorted_by_key(|variable| variable.ty.bits());
    let slots = narrow_first.map(|&variable| {
        let size = u64::from(variable.ty.bits() / 8);
        end = end.next_multiple_of(size) + size;
        (end - size, variable)
    });
    (slots.collect(), end.next_multiple_of(STACK_ALIGNMENT))
}

fn carrier(index: usize, ty: Type) -> Variable {
    Variable { place: Place::Carrier(index), ty }
}

fn temporary(index: usize, ty: Type) -> Variable {
    Variable { place: Place::Temporary(index), ty }
}

/// Holds a result on its way to the caller.
fn returned(ty: Type) -> Variable {
    temporary(0, ty)
}

fn in_frame(offset: u64) -> Expr {
    Expr::Get(FRAME).offset_by(Expr::constant(Type::I64, offset))
}

/// The runtime's load and store for a type.
fn accessors(ty: Type) -> (&'static str, &'static str) {
    match ty {
        Type::I32 => ("$load_u32", "$store_u32"),
        Type::I64 => ("$load_u64", "$store_u64"),
        Type::F32 => ("$load_f32", "$store_f32"),
        Type::F64 => ("$load_f64", "$store_f64"),
    }
}

fn load(offset: u64, ty: Type) -> Expr {
    Expr::Apply { ty, op: Op::Load(accessors(ty).0, CppType::Exact), args: vec![in_frame(offset)] }
}

fn store(offset: u64, value: Expr) -> Stmt {
    let callee = Callee::Instruction(accessors(value.ty()).1);
    Stmt::Call { callee, args: vec![in_frame(offset), value], result: None }
}
