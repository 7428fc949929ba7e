//! The only place that touches the outside world: the standard streams and `exit`.

use std::io::{self, Read, Write};

pub(crate) use std::process::exit;

/// How many bytes were read: 0 at the end of the input, `None` on an error.
pub(crate) fn read(buffer: &mut [u8]) -> Option<usize> {
    io::stdin().read(buffer).ok()
}

/// Whether all of `bytes` were taken.
pub(crate) fn write_output(bytes: &[u8], flush: bool) -> bool {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).is_ok() && (!flush || stdout.flush().is_ok())
}

pub(crate) fn write_error(bytes: &[u8]) {
    _ = io::stderr().write_all(bytes);
}
