//! The functions that are not translated, but cut, replaced by C++ or refused.

mod builtins;
mod imports;

pub(crate) use imports::{MARKS, SWAP_STACK, for_import, has_note, provides_all_imports};

use crate::ir::{Callee, Signature, Stmt};
use crate::wasm::Memory;

/// The body to use instead of the one that a function with this demangled name has.
pub(crate) fn for_symbol(name: &str, signature: &Signature, memory: Memory) -> Option<Vec<Stmt>> {
    let function = builtins::function(name, signature, memory.address_type())?;
    Some(signature.forward_to(Callee::Instruction(function)))
}
