//! Reads what the linker knows: the names of functions, and which numbers are pointers.

use super::segment::Segment;
use crate::error::{Reason, Result};
use crate::ir::{FunctionId, Pointee};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use wasmparser::{
    CustomSectionReader, KnownCustom, Linking, Payload, RelocationEntry, RelocationType, SymbolInfo,
};

#[derive(Default)]
pub(crate) struct Symbols {
    /// Demangled. Functions with the same code may have been merged, so one can have several.
    names: HashMap<FunctionId, Vec<String>>,
    /// The demangled names of the statics, by address. Constants have none.
    statics: HashMap<u64, String>,
    /// What the constants in the code point at, by their position in the module.
    code_pointers: BTreeMap<u64, Pointee>,
    /// What the pointers in the data point at, by their address in memory.
    data_pointers: BTreeMap<u64, Pointee>,
    /// The global that holds the top of Rust's stack.
    pub(crate) stack_pointer: Option<u32>,
    /// The most that any static asks for, as a power of two.
    pub(crate) alignment_bits: u32,
}

impl Symbols {
    pub(crate) fn names(&self, function: FunctionId) -> &[String] {
        self.names.get(&function).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn static_at(&self, address: u64) -> Option<&str> {
        self.statics.get(&address).map(String::as_str)
    }

    /// What the instruction at these positions points at.
    pub(crate) fn pointee_in_code(&self, positions: Range<u64>) -> Option<Pointee> {
        self.code_pointers.range(positions).next().map(|(_, pointee)| pointee.clone())
    }

    /// The pointers at these addresses: where each is, and what it points at.
    pub(crate) fn pointers_in_data(
        &self,
        addresses: Range<u64>,
    ) -> impl Iterator<Item = (u64, &Pointee)> {
        self.data_pointers.range(addresses).map(|(&address, pointee)| (address, pointee))
    }
}

/// Gathers the sections that [`Symbols`] come from.
#[derive(Default)]
pub(super) struct LinkerSections<'a> {
    custom: Vec<CustomSectionReader<'a>>,
    code_start: u64,
    data_start: u64,
}

impl<'a> LinkerSections<'a> {
    pub(super) fn note(&mut self, payload: &Payload<'a>) {
        match payload {
            Payload::CustomSection(section) => self.custom.push(section.clone()),
            Payload::CodeSectionStart { unchecked_range: range, .. } => {
                self.code_start = range.start
            }
            Payload::DataSection(section) => self.data_start = section.range().start,
            _ => {}
        }
    }

    pub(super) fn resolve(&self, segments: &[Segment]) -> Result<Option<Symbols>> {
        let (table, alignment_bits) = self.linking()?;
        // Only a module with no data, such as a library of pure arithmetic, can need no relocation.
        if table.is_empty() || self.section("reloc.CODE").is_none() && !segments.is_empty() {
            return Ok(None);
        }
        let mut symbols = Symbols { alignment_bits, ..Symbols::default() };
        for symbol in &table {
            match *symbol {
                SymbolInfo::Func { index, name: Some(name), .. } => {
                    let name = format!("{:#}", rustc_demangle::demangle(name));
                    symbols.names.entry(index).or_default().push(name);
                }
                SymbolInfo::Data { name, symbol: Some(place), .. } if place.size > 0 => {
                    if let (Ok(name), Some(segment)) =
                        (rustc_demangle::try_demangle(name), segments.get(place.index as usize))
                    {
                        let address = segment.address + u64::from(place.offset);
                        symbols.statics.insert(address, format!("{name:#}"));
                    }
                }
                SymbolInfo::Global { index, name: Some("__stack_pointer"), .. } => {
                    symbols.stack_pointer = Some(index);
                }
                _ => {}
            }
        }
        for entry in self.relocations("reloc.CODE")? {
            if let Some(pointee) = pointee(&entry, &table, segments)? {
                symbols.code_pointers.insert(self.code_start + u64::from(entry.offset), pointee);
            }
        }
        for entry in self.relocations("reloc.DATA")? {
            if let Some(pointee) = pointee(&entry, &table, segments)? {
                let position = self.data_start + u64::from(entry.offset);
                let segment = segments.iter().rfind(|segment| segment.position <= position);
                let segment = segment.ok_or_else(malformed)?;
                symbols
                    .data_pointers
                    .insert(segment.address + (position - segment.position), pointee);
            }
        }
        Ok(Some(symbols))
    }

    fn section(&self, name: &str) -> Option<KnownCustom<'a>> {
        self.custom.iter().find(|section| section.name() == name).map(|section| section.as_known())
    }

    /// The symbols, and the largest alignment of a segment.
    fn linking(&self) -> Result<(Vec<SymbolInfo<'a>>, u32)> {
        let (mut symbols, mut alignment_bits) = (Vec::new(), 0);
        let Some(KnownCustom::Linking(linking)) = self.section("linking") else {
            return Ok((symbols, alignment_bits));
        };
        for subsection in linking {
            match subsection? {
                Linking::SymbolTable(table) => {
                    symbols = table.into_iter().collect::<wasmparser::Result<_>>()?;
                }
                Linking::SegmentInfo(segments) => {
                    for segment in segments {
                        alignment_bits = alignment_bits.max(segment?.alignment);
                    }
                }
                _ => {}
            }
        }
        if alignment_bits < u32::BITS { Ok((symbols, alignment_bits)) } else { Err(malformed()) }
    }

    fn relocations(&self, name: &str) -> Result<Vec<RelocationEntry>> {
        match self.section(name) {
            Some(KnownCustom::Reloc(section)) => {
                Ok(section.entries().into_iter().collect::<wasmparser::Result<_>>()?)
            }
            Some(_) => Err(malformed()),
            None => Ok(Vec::new()),
        }
    }
}

fn pointee(
    entry: &RelocationEntry,
    table: &[SymbolInfo],
    data: &[Segment],
) -> Result<Option<Pointee>> {
    use RelocationType::*;
    match entry.ty {
        TableIndexSleb | TableIndexI32 | MemoryAddrLeb | MemoryAddrSleb | MemoryAddrI32 => {}
        TableIndexSleb64 | TableIndexI64 | MemoryAddrLeb64 | MemoryAddrSleb64 | MemoryAddrI64 => {}
        _ => return Ok(None),
    }
    Ok(match *table.get(entry.index as usize).ok_or_else(malformed)? {
        SymbolInfo::Func { index, .. } => Some(Pointee::Function(index)),
        // A bare address, such as the start of the heap, is in no segment.
        SymbolInfo::Data { symbol: Some(symbol), .. } => {
            data.get(symbol.index as usize).map(|segment| {
                let start = segment.address + u64::from(symbol.offset);
                Pointee::Data(start..start + u64::from(symbol.size))
            })
        }
        _ => None,
    })
}

fn malformed() -> Reason {
    Reason::Invalid("a relocation points nowhere".into())
}
