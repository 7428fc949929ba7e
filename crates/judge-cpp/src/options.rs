//! What a caller may choose about the file.

use std::ops::RangeInclusive;

const DEFAULT_STACK_BYTES: u64 = 256 << 20;

/// What the stack may shrink to under a cap on address space.
const LEAST_STACK_BYTES: u64 = 16 << 20;

/// The largest stack to ask for. No system gives this much, and multiples of it cannot overflow.
const MOST_STACK_BYTES: u64 = 1 << 48;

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
    /// How much stack the main thread gets, counted as a native build would use it. The default is
    /// 256 MiB. Only what is used takes memory.
    pub stack_bytes: Option<u64>,
    /// The size of the judge's own stack, if it is known. Unless that is at least `stack_bytes`,
    /// recursion keeps its frames on the heap.
    pub judge_stack_bytes: Option<u64>,
    /// Whether [`translate_library`](crate::translate_library) refuses code that can print, for a
    /// judge that allows no I/O function.
    pub refuses_printing: bool,
}

impl Options {
    /// Whether calls may nest on the judge's stack.
    pub(crate) fn judges_stack_suffices(&self) -> bool {
        self.judge_stack_bytes.is_some_and(|bytes| bytes >= self.wanted_stack_bytes())
    }

    /// How many bytes the file allocates for Rust's stack, depending on the address space it finds.
    pub(crate) fn stack_allocation(&self) -> RangeInclusive<u64> {
        // A frame on the heap can be larger than the native one.
        LEAST_STACK_BYTES..=(2 * self.wanted_stack_bytes()).max(LEAST_STACK_BYTES)
    }

    fn wanted_stack_bytes(&self) -> u64 {
        self.stack_bytes.unwrap_or(DEFAULT_STACK_BYTES).min(MOST_STACK_BYTES)
    }
}
