//! A case's snapshot: every byte of a run, in a file that insta reads and writes too.
//!
//! After insta's header comes `exit STATUS`, and then each stream in one of two forms:
//!
//! - `stdout "TEXT"` for each line, escaped. Format version 1 has only this one.
//! - `stdout line=N bytes=N xxh3=HASH "START"` for each block of a large stream.

mod render;
mod stored;
#[cfg(test)]
mod tests;

pub use render::{file, text, transcript};
pub use stored::{Change, Snapshot, Stream, StreamChange, is_of_a_case, orphans};
