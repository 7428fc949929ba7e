//! Validates a module and reads its sections.

mod segment;
mod symbols;

pub(crate) use segment::Segment;
pub(crate) use symbols::Symbols;

use crate::error::{Reason, Result};
use crate::ir::{Expr, FunctionId, Signature, Type};
use std::collections::BTreeMap;
use symbols::LinkerSections;
use wasmparser::{
    ConstExpr, DataKind, Element, ElementItems, ElementKind, ExternalKind, FuncType, FunctionBody,
    Import, Operator, Parser, Payload, TableInit, TypeRef, ValType, Validator, WasmFeatures,
};

const PAGE_BYTES: u64 = 1 << 16;
const MAX_PAGES: u64 = 1 << 16;

/// What may be declared. Instructions are refused later, and only if the program reaches them.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .union(WasmFeatures::FUNCTION_REFERENCES)
    .union(WasmFeatures::MEMORY64)
    .difference(WasmFeatures::SIMD);

#[derive(Default)]
pub(crate) struct Module<'a> {
    types: Vec<FuncType>,
    function_types: Vec<u32>,
    /// The imported functions, which have the first numbers.
    pub(crate) imports: Vec<Import<'a>>,
    /// The functions that the module defines, which are numbered after the imports.
    pub(crate) bodies: Vec<FunctionBody<'a>>,
    pub(crate) exports: BTreeMap<&'a str, FunctionId>,
    pub(crate) start: Option<FunctionId>,
    /// Initial values; `None` for a reference.
    globals: Vec<Option<Expr>>,
    pub(crate) tables: Vec<Table>,
    pub(crate) memory: Memory,
    pub(crate) segments: Vec<Segment<'a>>,
    /// The linker's symbols, if it left its relocations.
    pub(crate) symbols: Option<Symbols>,
}

pub(crate) struct Table {
    len: u64,
    pub(crate) entries: BTreeMap<u64, FunctionId>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Memory {
    pub(crate) pages: u64,
    pub(crate) max_pages: u64,
    pub(crate) is_64_bit: bool,
}

impl Memory {
    pub(crate) fn address_type(self) -> Type {
        if self.is_64_bit { Type::I64 } else { Type::I32 }
    }
}

impl<'a> Module<'a> {
    pub(crate) fn parse(wasm: &'a [u8]) -> Result<Self> {
        if !wasm.starts_with(b"\0asm") {
            return Err(Reason::Invalid("it lacks the WebAssembly header".into()));
        }
        Validator::new_with_features(FEATURES).validate_all(wasm)?;
        let mut module = Self::default();
        let mut linker = LinkerSections::default();
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            linker.note(&payload);
            module.read(payload)?;
        }
        module.symbols = linker.resolve(&module.segments)?;
        Ok(module)
    }

    /// Whether an address can be a C++ pointer: it is wide enough, and the linker has marked every
    /// address of a static.
    pub(crate) fn has_pointers(&self) -> bool {
        self.memory.is_64_bit && self.symbols.is_some()
    }

    pub(crate) fn main(&self) -> Result<FunctionId> {
        let main = *self.exports.get("main").ok_or(Reason::NoMain)?;
        let Signature { params, results } = self.signature(main)?;
        let is_like_c =
            results.len() <= 1 && params.iter().chain(&results).all(|ty| !ty.is_float());
        if is_like_c { Ok(main) } else { Err(Reason::NoMain) }
    }

    pub(crate) fn signature(&self, function: FunctionId) -> Result<Signature> {
        self.signature_of_type(self.function_types[function as usize])
    }

    pub(crate) fn signature_of_type(&self, index: u32) -> Result<Signature> {
        let convert =
            |types: &[ValType]| -> Result<_> { types.iter().copied().map(value_type).collect() };
        let ty = &self.types[index as usize];
        Ok(Signature { params: convert(ty.params())?, results: convert(ty.results())? })
    }

    pub(crate) fn global(&self, index: u32) -> Result<&Expr> {
        self.globals[index as usize].as_ref().ok_or_else(reference_values)
    }

    fn read(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => {
                self.types =
                    types.into_iter_err_on_gc_types().collect::<wasmparser::Result<_>>()?;
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else {
                        return Err(Reason::unsupported("imported memories, tables or globals"));
                    };
                    self.function_types.push(ty);
                    self.imports.push(import);
                }
            }
            Payload::FunctionSection(types) => {
                for ty in types {
                    self.function_types.push(ty?);
                }
            }
            Payload::TableSection(tables) => {
                for table in tables {
                    let table = table?;
                    if let TableInit::Expr(_) = table.init {
                        return Err(Reason::unsupported("tables with a default entry"));
                    }
                    self.tables.push(Table { len: table.ty.initial, entries: BTreeMap::new() });
                }
            }
            Payload::MemorySection(memories) => {
                for memory in memories {
                    let memory = memory?;
                    let (pages, is_64_bit) = (memory.initial, memory.memory64);
                    if pages > MAX_PAGES {
                        return Err(Reason::unsupported("more than 4 GiB of statics"));
                    }
                    let max_pages = memory.maximum.unwrap_or(MAX_PAGES).min(MAX_PAGES);
                    self.memory = Memory { pages, max_pages, is_64_bit };
                }
            }
            Payload::GlobalSection(globals) => {
                for global in globals {
                    self.globals.push(constant(&first_operator(&global?.init_expr)?));
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let export = export?;
                    if export.kind == ExternalKind::Func {
                        self.exports.insert(export.name, export.index);
                    }
                }
            }
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(elements) => {
                for element in elements {
                    self.fill_table(element?)?;
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    self.add_segment(&segment?)?;
                }
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            _ => {}
        }
        Ok(())
    }

    fn fill_table(&mut self, element: Element) -> Result<()> {
        let ElementKind::Active { table_index, offset_expr } = element.kind else { return Ok(()) };
        let functions: Vec<_> = match element.items {
            ElementItems::Functions(functions) => {
                functions.into_iter().map(|function| Ok(Some(function?))).collect::<Result<_>>()?
            }
            ElementItems::Expressions(_, items) => (items.into_iter())
                .map(|item| match first_operator(&item?)? {
                    Operator::RefFunc { function_index } => Ok(Some(function_index)),
                    _ => Ok(None),
                })
                .collect::<Result<_>>()?,
        };
        let table = &mut self.tables[table_index.unwrap_or(0) as usize];
        let start = placement(&offset_expr, functions.len(), table.len)?;
        for (index, function) in (start..).zip(functions) {
            match function {
                Some(function) => table.entries.insert(index, function),
                None => table.entries.remove(&index),
            };
        }
        Ok(())
    }

    fn add_segment(&mut self, segment: &wasmparser::Data<'a>) -> Result<()> {
        if let DataKind::Active { offset_expr, .. } = &segment.kind {
            let bytes = segment.data;
            let address = placement(offset_expr, bytes.len(), self.memory.pages * PAGE_BYTES)?;
            let position = segment.range.end - bytes.len() as u64;
            self.segments.push(Segment { address, bytes, position });
        }
        Ok(())
    }
}

pub(crate) fn value_type(ty: ValType) -> Result<Type> {
    match ty {
        ValType::I32 => Ok(Type::I32),
        ValType::I64 => Ok(Type::I64),
        ValType::F32 => Ok(Type::F32),
        ValType::F64 => Ok(Type::F64),
        ValType::V128 => Err(Reason::unsupported("SIMD")),
        ValType::Ref(_) => Err(reference_values()),
    }
}

pub(crate) fn constant(operator: &Operator) -> Option<Expr> {
    Some(match *operator {
        Operator::I32Const { value } => Expr::constant(Type::I32, value.cast_unsigned().into()),
        Operator::I64Const { value } => Expr::constant(Type::I64, value.cast_unsigned()),
        Operator::F32Const { value } => Expr::constant(Type::F32, value.bits().into()),
        Operator::F64Const { value } => Expr::constant(Type::F64, value.bits()),
        _ => return None,
    })
}

fn reference_values() -> Reason {
    Reason::unsupported("reference values")
}

/// The only operator of a constant expression, since extended ones are refused.
fn first_operator<'a>(expr: &ConstExpr<'a>) -> Result<Operator<'a>> {
    Ok(expr.get_operators_reader().read()?)
}

/// Where a segment of `len` items starts, in a table or memory that has `room`.
fn placement(offset: &ConstExpr, len: usize, room: u64) -> Result<u64> {
    match constant(&first_operator(offset)?) {
        Some(Expr::Const { bits: start, .. }) if start.saturating_add(len as u64) <= room => {
            Ok(start)
        }
        _ => Err(Reason::Invalid("a segment does not fit its table or memory".into())),
    }
}
