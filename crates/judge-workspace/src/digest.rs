//! Tells whether contents have changed. A new release may hash anew, which only makes it careful.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

pub fn of(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// `None` for what cannot be read.
pub fn of_file(path: &Path) -> Option<u64> {
    std::fs::read(path).ok().map(|bytes| of(&bytes))
}
