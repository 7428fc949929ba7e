use super::Stream;
use std::io::{self, Read, Write};

pub(crate) use std::process::exit;

/// How many bytes were read: 0 at the end of the input, `None` on an error.
pub(crate) fn read(buffer: &mut [u8]) -> Option<usize> {
    io::stdin().read(buffer).ok()
}

/// Whether all of `bytes` got out.
pub(crate) fn write(stream: Stream, bytes: &[u8]) -> bool {
    match stream {
        Stream::Output => io::stdout().write_all(bytes).is_ok() && io::stdout().flush().is_ok(),
        Stream::Error => io::stderr().write_all(bytes).is_ok(),
    }
}
