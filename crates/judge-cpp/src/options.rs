//! What a caller may choose about the file.

use std::ops::RangeInclusive;

const MIB: u64 = 1 << 20;

/// On a judge with less stack than this, recursion keeps its frames on the heap.
const LARGE_STACK: u64 = 64 * MIB;

/// The stack of a file that does not rely on the judge's: as much as a usual memory limit.
const HEAP_STACK: u64 = 256 * MIB;

/// The same under a cap on address space, where even unused stack is lost to the heap.
const CAPPED_STACK: u64 = 24 * MIB;

/// What the stack may shrink to under a cap that the file only finds when it runs.
const LEAST_STACK: u64 = 16 * MIB;

/// How to write the C++ file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The problem's name, for the header comment. What cannot stand there becomes `_`.
    pub title: String,
    /// Licence notices, which the header comment carries in the same way.
    pub notices: String,
    /// Words that must not appear in the file, even inside other words.
    pub refused_words: Vec<String>,
    /// Whether to add `#pragma GCC optimize("O3")`, which lets g++ vectorise loops as rustc does.
    pub optimize_pragma: bool,
    /// The size of the judge's stack, if it is known. Unless that is 64 MiB or more, recursion
    /// keeps its frames on the heap.
    pub judge_stack_bytes: Option<u64>,
    /// Whether the judge caps the address space, so that reserving a large stack would starve the
    /// heap.
    pub caps_address_space: bool,
    /// Whether [`translate_library`](crate::translate_library) refuses code that can print, for a
    /// judge that allows no I/O function.
    pub refuses_printing: bool,
}

impl Options {
    /// The stack that the file's main thread has, counted as a native build would use it.
    pub fn stack_bytes(&self) -> u64 {
        match self.large_judge_stack() {
            Some(bytes) => bytes,
            None if self.caps_address_space => CAPPED_STACK,
            None => HEAP_STACK,
        }
    }

    /// The judge's stack, if calls may nest on it.
    pub(crate) fn large_judge_stack(&self) -> Option<u64> {
        self.judge_stack_bytes.filter(|&bytes| bytes >= LARGE_STACK && !self.caps_address_space)
    }

    /// How many bytes the file allocates for Rust's stack, depending on the address space it finds.
    pub(crate) fn stack_allocation(&self) -> RangeInclusive<u64> {
        // A frame on the heap can be larger than the native one.
        let factor = if self.large_judge_stack().is_some() { 1 } else { 2 };
        let most = self.stack_bytes() * factor;
        if self.caps_address_space { most..=most } else { LEAST_STACK..=most }
    }
}
