//! Writes functions. All variables are declared at the top, so a `goto` may enter any block.

use super::compact::short_names;
use super::expression::{Scope, local_type_name, type_name};
use super::words::RefusedWords;
use crate::ir::{
    Callee, Dispatch, Expr, Function, FunctionId, Signature, Stmt, Target, label_positions,
};
use crate::liveness::Liveness;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// Holds a library's exports and callbacks, and is the only name that it adds to the global scope.
pub(super) const NAMESPACE: &str = "judge_rust";

/// Well within what C++ compilers must take.
const MAX_NESTING: usize = 60;

pub(crate) fn function_name(id: FunctionId) -> String {
    format!("$function{id}")
}

pub(super) fn prototype(id: FunctionId, signature: &Signature) -> String {
    let params = signature.params.iter().map(|&ty| type_name(ty)).join(", ");
    format!("{} {}({params});", return_type(signature), function_name(id))
}

/// An indirect call is a `switch`, which checks the index and the signature in one go.
pub(super) fn dispatcher(dispatch: &Dispatch, callees: &BTreeMap<u64, FunctionId>) -> String {
    let types = &dispatch.signature.params;
    let names = (0..types.len()).map(|index| format!("$argument{index}")).collect_vec();
    let params = types.iter().zip(&names).map(|(&ty, name)| format!("{} {name},", type_name(ty)));
    let cases = callees.iter().map(|(index, &id)| {
        format!("case {index}: return {}({});", function_name(id), names.join(", "))
    });
    format!(
        "{} {}({} $u64 i) {{ switch (i) {{ {} }} $trap(); }}",
        return_type(&dispatch.signature),
        dispatcher_name(dispatch),
        params.format(" "),
        cases.format("\n"),
    )
}

pub(super) fn definition(id: FunctionId, function: &Function, refused: &RefusedWords) -> String {
    let Function { signature, body } = function;
    let mentions = body.iter().flat_map(|statement| statement.reads().chain(statement.writes()));
    let variables = signature.parameters().chain(mentions).filter(|variable| !variable.is_global());
    let scope = Scope(short_names(variables, 'a', refused));
    let params = signature.parameters().collect_vec();
    let locals = scope.0.keys().filter(|local| !params.contains(local));
    let read_before_set = Liveness::before_each(body)(0);
    let declarations = (locals.sorted_by_key(|local| (local.ty, *local)))
        .chunk_by(|local| local.ty)
        .into_iter()
        .map(|(ty, locals)| {
            let names = locals.map(|&local| {
                let zero = if read_before_set.contains(&local) { " = 0" } else { "" };
                scope.name(local) + zero
            });
            format!("{} {};", local_type_name(ty), names.format(", "))
        })
        .join("\n");
    let params =
        params.iter().map(|&param| format!("{} {}", local_type_name(param.ty), scope.name(param)));
    format!(
        "{} {}({}) {{\n{declarations}\n{}}}",
        return_type(signature),
        function_name(id),
        params.format(", "),
        Writer::new(body, &scope, refused).body(),
    )
}

fn dispatcher_name(Dispatch { table, signature }: &Dispatch) -> String {
    let [params, results] =
        [&signature.params, &signature.results].map(|types| types.iter().format(""));
    format!("$table{table}_{params:?}_{results:?}")
}

fn return_type(signature: &Signature) -> &'static str {
    signature.results.first().map_or("void", |&ty| type_name(ty))
}

/// Finds the forward jumps that can be written as `if` blocks, and where each block ends.
fn if_blocks(body: &[Stmt]) -> HashMap<usize, usize> {
    let positions = label_positions(body);
    let mut blocks = HashMap::new();
    let mut open_ends: Vec<usize> = Vec::new();
    for (at, statement) in body.iter().enumerate() {
        while open_ends.pop_if(|end| *end <= at).is_some() {}
        if let Stmt::JumpIf(_, target) = statement
            && let Some(&end) = positions.get(target)
            && end > at
            && open_ends.last().is_none_or(|&outer_end| end <= outer_end)
            && open_ends.len() < MAX_NESTING
        {
            blocks.insert(at, end);
            open_ends.push(end);
        }
    }
    blocks
}

struct Writer<'a> {
    body: &'a [Stmt],
    scope: &'a Scope,
    if_blocks: HashMap<usize, usize>,
    /// The names of the labels that a `goto` needs.
    labels: HashMap<Target, String>,
}

impl<'a> Writer<'a> {
    fn new(body: &'a [Stmt], scope: &'a Scope, refused: &RefusedWords) -> Self {
        let if_blocks = if_blocks(body);
        let gotos = (body.iter().enumerate())
            .filter(|(at, _)| !if_blocks.contains_key(at))
            .flat_map(|(_, statement)| statement.targets().iter().copied().unique())
            .filter(|&target| target != Target::Trap);
        Self { body, scope, labels: short_names(gotos, 'a', refused), if_blocks }
    }

    fn body(&self) -> String {
        let ends_plainly = self.body.last() == Some(&Stmt::Return(None));
        close(&self.statements(0..self.body.len() - usize::from(ends_plainly)))
    }

    fn statements(&self, Range { start: mut at, end }: Range<usize>) -> Vec<String> {
        let mut statements = Vec::new();
        while at < end {
            if let (Stmt::JumpIf(condition, _), Some(&block_end)) =
                (&self.body[at], self.if_blocks.get(&at))
            {
                statements.push(self.if_block(condition, at + 1..block_end));
                at = block_end;
            } else {
                statements.extend(self.statement(&self.body[at]));
                at += 1;
            }
        }
        statements
    }

    fn if_block(&self, skip_if: &Expr, range: Range<usize>) -> String {
        if let [Stmt::Jump(target)] = self.body[range.clone()] {
            return self.jump_if(skip_if, false, target);
        }
        let condition = self.scope.condition(skip_if, false);
        match &self.statements(range)[..] {
            [only] if !only.ends_with(':') => format!("if ({condition}) {only}"),
            statements => format!("if ({condition}) {{\n{}}}", close(statements)),
        }
    }

    fn statement(&self, statement: &Stmt) -> Option<String> {
        let scope = self.scope;
        Some(match statement {
            Stmt::Set(variable, value) => format!("{};", scope.assignment(*variable, value)),
            Stmt::Call { callee, args, result } => {
                let name = match callee {
                    Callee::Function(id) => function_name(*id),
                    Callee::Indirect(dispatch) => dispatcher_name(dispatch),
                    &(Callee::Instruction(name) | Callee::Host(name)) => name.into(),
                    Callee::Callback(name) => format!("{NAMESPACE}::{name}"),
                };
                let call = format!("{name}({});", scope.values(args));
                match result {
                    Some(result) => format!("{} = {call}", scope.name(*result)),
                    None => call,
                }
            }
            Stmt::Label(label) => format!("{}:", self.labels.get(&Target::Label(*label))?),
            Stmt::Jump(target) => self.jump(*target),
            Stmt::JumpIf(condition, target) => self.jump_if(condition, true, *target),
            Stmt::Switch(index, targets) => self.switch(index, targets),
            Stmt::Return(value) => format!("return {};", scope.values(value.as_slice())),
        })
    }

    fn jump(&self, target: Target) -> String {
        match target {
            Target::Label(_) => format!("goto {};", self.labels[&target]),
            Target::Trap => "$trap();".into(),
        }
    }

    fn jump_if(&self, condition: &Expr, wanted: bool, target: Target) -> String {
        let condition = self.scope.condition(condition, wanted);
        match target {
            Target::Label(_) => format!("$jump_if({condition}, {})", self.labels[&target]),
            Target::Trap => format!("$trap_if({condition})"),
        }
    }

    fn switch(&self, index: &Expr, targets: &[Target]) -> String {
        let &default = targets.last().expect("a switch has a default");
        let mut cases = BTreeMap::<_, String>::new();
        for (value, &target) in targets.iter().enumerate().filter(|&(_, &to)| to != default) {
            *cases.entry(target).or_default() += &format!("case {value}:");
        }
        let cases = cases.into_iter().map(|(target, cases)| cases + &self.jump(target)).join("\n");
        let (index, default) = (self.scope.exact_value(index), self.jump(default));
        format!("switch ({index}) {{ {cases} default: {default} }}")
    }
}

/// Joins the statements of a block, which may not end with a label.
fn close(statements: &[String]) -> String {
    let text = statements.join("\n");
    if text.ends_with(':') { text + ";" } else { text }
}
