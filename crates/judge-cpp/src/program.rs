//! Finds the functions, table entries and data that a program can reach once panics are cut.

use crate::error::Result;
use crate::ir::{
    Callee, Dispatch, Expr, Function, FunctionId, Place, Pointee, Signature, Stmt, Variable,
};
use crate::wasm::{Memory, Module, Segment};
use crate::{lower, simplify, substitutes};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

/// The module from which a library imports the functions that its caller defines.
pub(crate) const CALLBACK_MODULE: &str = "judge-callback";

/// The part of a module that goes into the file.
#[derive(Default)]
pub(crate) struct Program {
    pub(crate) functions: BTreeMap<FunctionId, Function>,
    pub(crate) start: Option<FunctionId>,
    /// For each kind of indirect call, the table entries that it can go to.
    pub(crate) dispatches: BTreeMap<Dispatch, BTreeMap<u64, FunctionId>>,
    /// The functions that a library's caller must define.
    pub(crate) callbacks: BTreeMap<String, Signature>,
    /// The globals that are used, with their initial values.
    pub(crate) globals: BTreeMap<Variable, Expr>,
    pub(crate) memory: Memory,
    pub(crate) data: Data,
    /// How to place the statics, if addresses are C++ pointers rather than places in one growing
    /// memory.
    pub(crate) pointers: Option<Pointers>,
}

/// What it takes to put the statics in a C++ array.
pub(crate) struct Pointers {
    pub(crate) alignment: u64,
    /// The part of the data that has pointers to data.
    pub(crate) span: Range<u64>,
    /// The address of a table, after the statics, with one byte per byte of `span`: 1 where a
    /// pointer starts. Unlike a list of addresses, it packs well for a repeated array.
    pub(crate) marks: u64,
}

/// The memory's initial contents, with zeros for whatever is not reached.
#[derive(Default)]
pub(crate) struct Data {
    pub(crate) start: u64,
    pub(crate) bytes: Vec<u8>,
}

impl Program {
    pub(crate) fn reached_from(module: &Module, roots: &[FunctionId]) -> Result<Self> {
        Self::with_replacements(module, roots, |_| None)
    }

    /// Like [`Self::reached_from`], but uses the function that `replacement` gives, where it gives one.
    pub(crate) fn with_replacements(
        module: &Module,
        roots: &[FunctionId],
        replacement: impl Fn(FunctionId) -> Option<Function>,
    ) -> Result<Self> {
        let define = |id| replacement(id).map_or_else(|| define(module, id), Ok);
        let count = module.imports.len() + module.bodies.len();
        let mut functions: BTreeMap<_, _> = (0..).take(count).map(|id| (id, define(id))).collect();
        simplify::all(functions.iter_mut().filter_map(|(&id, f)| Some((id, f.as_mut().ok()?))));
        let mut search = Search {
            module,
            program: Self { start: module.start, memory: module.memory, ..Self::default() },
            pending: roots.iter().copied().chain(module.start).collect(),
            pointed_at: BTreeSet::new(),
            objects: HashSet::new(),
        };
        while !search.pending.is_empty() {
            while let Some(id) = search.pending.pop() {
                if let Some(function) = functions.remove(&id) {
                    search.add(id, function?)?;
                }
            }
            search.follow_indirect_calls();
        }
        search.copy_data();
        search.program.pointers = search.mark_pointers();
        Ok(search.program)
    }

    /// Whether any function calls this one of the runtime.
    pub(crate) fn calls_host(&self, name: &str) -> bool {
        let mut statements = self.functions.values().flat_map(|function| &function.body);
        statements
            .any(|it| matches!(it, Stmt::Call { callee: Callee::Host(host), .. } if *host == name))
    }
}

/// Lowers a function, or gives its substitute. An error counts only if the function is reached.
fn define(module: &Module, id: FunctionId) -> Result<Function> {
    let signature = module.signature(id)?;
    let Some(index) = (id as usize).checked_sub(module.imports.len()) else {
        let body = match &module.imports[id as usize] {
            import if import.module == CALLBACK_MODULE => {
                signature.forward_to(Callee::Callback(import.name.into()))
            }
            import => substitutes::for_import(import, &signature)?,
        };
        return Ok(Function { signature, body });
    };
    for name in module.symbols.iter().flat_map(|symbols| symbols.names(id)) {
        if let Some(body) = substitutes::for_symbol(name, &signature, module.memory) {
            return Ok(Function { signature, body });
        }
    }
    let body = lower::lower(module, &signature, &module.bodies[index])?;
    Ok(Function { signature, body })
}

/// A reachability search. Without relocations any number may be a pointer, so then all data and
/// table entries count as reached.
struct Search<'a> {
    module: &'a Module<'a>,
    program: Program,
    pending: Vec<FunctionId>,
    /// The functions whose address is in reached code or data.
    pointed_at: BTreeSet<FunctionId>,
    /// The addresses of reached statics and constants.
    objects: HashSet<Range<u64>>,
}

impl Search<'_> {
    fn add(&mut self, id: FunctionId, function: Function) -> Result<()> {
        for statement in &function.body {
            match statement {
                Stmt::Call { callee: Callee::Function(id), .. } => self.pending.push(*id),
                Stmt::Call { callee: Callee::Callback(name), .. } => {
                    // Only the import's own function calls it directly.
                    self.program.callbacks.insert(name.clone(), function.signature.clone());
                }
                Stmt::Call { callee: Callee::Indirect(dispatch), .. } => {
                    self.add_extra_results(&dispatch.signature);
                    self.program.dispatches.entry(dispatch.clone()).or_default();
                }
                _ => {}
            }
            for variable in statement.reads().chain(statement.writes()) {
                if let Place::Global(index) = variable.place {
                    self.program.globals.insert(variable, self.module.global(index)?.clone());
                }
            }
            for node in statement.operands().iter().flat_map(Expr::nodes) {
                if let Expr::Const { pointee: Some(pointee), .. } = node {
                    self.follow(pointee);
                }
            }
        }
        self.add_extra_results(&function.signature);
        self.program.functions.insert(id, function);
        Ok(())
    }

    fn add_extra_results(&mut self, signature: &Signature) {
        let globals =
            signature.extra_results().map(|result| (result, Expr::constant(result.ty, 0)));
        self.program.globals.extend(globals);
    }

    fn follow(&mut self, pointee: &Pointee) {
        let Some(symbols) = &self.module.symbols else { return };
        let mut pointees = vec![pointee];
        while let Some(pointee) = pointees.pop() {
            match pointee {
                Pointee::Function(id) => drop(self.pointed_at.insert(*id)),
                Pointee::Data(addresses) => {
                    if self.objects.insert(addresses.clone()) {
                        pointees.extend(
                            symbols.pointers_in_data(addresses.clone()).map(|(_, pointee)| pointee),
                        );
                    }
                }
            }
        }
    }

    fn follow_indirect_calls(&mut self) {
        let module = self.module;
        for (dispatch, callees) in &mut self.program.dispatches {
            for (&index, &id) in &module.tables[dispatch.table as usize].entries {
                let is_callable = (module.symbols.is_none() || self.pointed_at.contains(&id))
                    && module.signature(id).is_ok_and(|signature| signature == dispatch.signature);
                if is_callable && callees.insert(index, id).is_none() {
                    self.pending.push(id);
                }
            }
        }
    }

    fn mark_pointers(&mut self) -> Option<Pointers> {
        let symbols = self.module.symbols.as_ref().filter(|_| self.module.has_pointers())?;
        let pointees =
            self.objects.iter().flat_map(|object| symbols.pointers_in_data(object.clone()));
        let places =
            pointees.filter(|(_, pointee)| matches!(pointee, Pointee::Data(_))).map(|(at, _)| at);
        let Data { start, bytes } = &mut self.program.data;
        let marks = *start + bytes.len() as u64;
        let places: BTreeSet<_> = places.filter(|at| (*start..marks).contains(at)).collect();
        let span = places.first().zip(places.last()).map_or(0..0, |(&from, &to)| from..to + 1);
        let first_mark = bytes.len();
        bytes.resize(first_mark + (span.end - span.start) as usize, 0);
        places.iter().for_each(|at| bytes[first_mark + (at - span.start) as usize] = 1);
        Some(Pointers { alignment: 1 << symbols.alignment_bits, span, marks })
    }

    fn copy_data(&mut self) {
        if self.module.symbols.is_none() {
            self.objects.insert(0..u64::MAX);
        }
        let segments = &self.module.segments;
        let start = segments.iter().map(|segment| segment.address).min().unwrap_or(0);
        let end = segments.iter().map(Segment::end).max().unwrap_or(0);
        let mut bytes = vec![0; (end - start) as usize];
        for segment in segments {
            for object in &self.objects {
                let (from, to) = (object.start.max(segment.address), object.end.min(segment.end()));
                if from < to {
                    let counted_from = |origin| (from - origin) as usize..(to - origin) as usize;
                    bytes[counted_from(start)]
                        .copy_from_slice(&segment.bytes[counted_from(segment.address)]);
                }
            }
        }
        self.program.data = Data { start, bytes };
    }
}
