//! Tells whether contents have changed. Snapshots store these values, so the hash never changes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The 64-bit XXH3 digest of `bytes`.
pub fn of(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// The digest of a file's contents, or `None` if it cannot be read.
pub fn of_file(path: &Path) -> Option<u64> {
    // Opening a named pipe would wait for ever.
    of_reader(path.is_file().then(|| File::open(path).ok())??).ok()
}

pub fn of_reader(mut reader: impl Read) -> io::Result<u64> {
    let (mut hasher, mut buffer) = (Xxh3::new(), [0; 1 << 16]);
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            len => hasher.update(&buffer[..len]),
        }
    }
}
