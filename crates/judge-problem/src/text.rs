//! Reads text as people save it, with a byte order mark or in UTF-16 too.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Drops a byte order mark, and turns the UTF-16 that one announces into UTF-8. Any other bytes
/// pass untouched.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The text that `source` holds. Fails if that is neither UTF-8 nor UTF-16.
pub fn decode(source: impl Read) -> io::Result<String> {
    io::read_to_string(decoded(source))
}

/// The text of the file at `path`, as [`decode`] gives it.
pub fn read(path: &Path) -> io::Result<String> {
    decode(File::open(path)?)
}
