//! What a user may want to hear of while a build or a download goes on.
//!
//! There is one listener for the whole process, because builds also start deep inside the
//! published libraries, on threads of their own.

use std::path::Path;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The warnings and errors of a program's build, with colour codes if standard error is a
    /// terminal. Paths in them start at the working directory.
    Diagnostics(&'a str),
    /// A downloaded crate of this name has been compiled.
    Compiled(&'a str),
    /// Cargo has to go online for crates.
    DownloadingCrates,
    /// Another process holds the lock of this folder.
    Waiting(&'a Path),
    /// The user's default Rust, of version `used`, takes the place of a pinned one.
    PinIgnored {
        /// The toolchain file. Without one, the pin is rustup's override or its variable.
        file: Option<&'a Path>,
        /// The pinned version, which is too old. Without one, the pin is not installed.
        pinned: Option<&'a str>,
        used: &'a str,
    },
    /// A toolchain of about this size is about to be installed in `folder`.
    FetchStarted { version: &'a str, installer: &'a str, megabytes: u64, folder: &'a Path },
    /// This much of the toolchain is on the disk.
    FetchProgressed { version: &'a str, percent: u64 },
}

static LISTENER: OnceLock<fn(Event)> = OnceLock::new();

/// Sends every later event to `listener`. Only the first call in a process has an effect.
pub fn listen(listener: fn(Event)) {
    LISTENER.get_or_init(|| listener);
}

pub(crate) fn report(event: Event) {
    if let Some(listener) = LISTENER.get() {
        listener(event);
    }
}
