//! The changes that turn a copy of Rust's library into one whose system is the C++ file.
//!
//! They name private parts of exactly one version, which is why that version is pinned.

use crate::error::{Reason, Result, failed_to};
use std::fs;
use std::path::Path;

#[derive(Hash)]
pub(super) enum Edit {
    /// Makes this the file's text.
    Write(&'static str),
    Append(&'static str),
    /// Replaces every occurrence, and there must be one.
    Swap(&'static str, &'static str),
}

use Edit::{Append, Swap, Write};

macro_rules! ours {
    ($file:literal) => {
        Write(include_str!(concat!("../../platform/", $file)))
    };
}

/// Sends a module's "unsupported" errors to an import that refuses the program.
macro_rules! lacks {
    ($what:literal) => {
        Swap("unsupported()", concat!("crate::host::lacks::", $what, "()"))
    };
}

pub(super) const EDITS: &[(&str, Edit)] = &[
    ("std/src/lib.rs", Append("mod host;")),
    ("std/src/host.rs", ours!("host.rs")),
    ("std/src/io/stdio.rs", ours!("stdio.rs")),
    ("std/src/sys/alloc/wasm.rs", ours!("alloc.rs")),
    ("std/src/sys/args/unsupported.rs", ours!("args.rs")),
    ("std/src/process.rs", Swap("crate::sys::exit::exit(", "crate::host::exit(")),
    // Threads.
    ("std/src/thread/lifecycle.rs", ours!("spawn.rs")),
    ("std/src/thread/current.rs", Swap("target_thread_local =>", "false =>")),
    ("std/src/thread/id.rs", Swap("not(target_thread_local)", "true")),
    ("std/src/sys/thread/unsupported.rs", ours!("thread.rs")),
    ("std/src/sys/thread/mod.rs", Append("pub use unsupported::time_out;")),
    ("std/src/sys/thread_local/no_threads.rs", ours!("thread_local.rs")),
    (
        "std/src/sys/thread_local/mod.rs",
        Append(
            "pub(crate) use no_threads::{begin_thread, end_thread, is_spawned, run_destructors};",
        ),
    ),
    ("std/src/sys/sync/mutex/no_threads.rs", ours!("mutex.rs")),
    ("std/src/sys/sync/condvar/no_threads.rs", ours!("condvar.rs")),
    ("std/src/sys/sync/thread_parking/unsupported.rs", ours!("parker.rs")),
    ("std/src/sys/sync/rwlock/no_threads.rs", Swap("rtabort!(", "crate::host::wait_forever(); (")),
    // The clocks.
    (
        "std/src/sys/time/unsupported.rs",
        Swap(
            "Instant {\n        panic!",
            "Instant { return Self(Duration::from_nanos(crate::host::steady_nanos())); panic!",
        ),
    ),
    (
        "std/src/sys/time/unsupported.rs",
        Swap(
            "SystemTime {\n        panic!",
            "SystemTime { return Self(Duration::from_nanos(crate::host::epoch_nanos())); panic!",
        ),
    ),
    // Floats as text.
    ("core/src/num/imp/mod.rs", Append("pub(crate) mod host;")),
    ("core/src/num/imp/host.rs", ours!("floats.rs")),
    ("core/src/num/imp/dec2flt/mod.rs", Swap("pub(super) fn pfe_empty", "pub fn pfe_empty")),
    ("core/src/num/float_parse.rs", Swap("dec2flt::dec2flt(", "crate::num::imp::host::parse(")),
    (
        "core/src/fmt/float.rs",
        Swap("flt2dec::strategy::grisu::format_exact", "crate::num::imp::host::exact"),
    ),
    (
        "core/src/fmt/float.rs",
        Swap("flt2dec::strategy::grisu::format_shortest", "crate::num::imp::host::shortest::<T>"),
    ),
    // What cannot work.
    ("std/src/sys/fs/unsupported.rs", lacks!("files")),
    ("std/src/sys/paths/unsupported.rs", lacks!("files")),
    ("std/src/sys/paths/unsupported.rs", Swap("panic!", "crate::host::lacks::files(); panic!")),
    ("std/src/sys/net/connection/unsupported.rs", lacks!("network")),
    ("std/src/sys/process/unsupported.rs", lacks!("processes")),
    (
        "std/src/sys/process/unsupported.rs",
        Swap("panic!", "crate::host::lacks::process_id(); panic!"),
    ),
    ("std/src/sys/env/unsupported.rs", Swap("panic!", "crate::host::lacks::environment(); panic!")),
    ("std/src/sys/env/unsupported.rs", Swap("Err(", "crate::host::lacks::environment(); Err(")),
    (
        "std/src/panicking.rs",
        Swap("if thread::panicking() {", "crate::host::lacks::panic_hook(); if false {"),
    ),
    ("std/src/panic.rs", Swap("panicking::catch_unwind(f)", "crate::host::lacks::unwinding()")),
    ("std/src/rt.rs", Swap("panic::catch_unwind(", "crate::host::catch_nothing(")),
    ("std/src/thread/scoped.rs", Swap("= catch_unwind(", "= crate::host::catch_nothing(")),
];

pub(super) fn apply(library: &Path) -> Result<()> {
    for (file, edit) in EDITS {
        let path = library.join(file);
        let before = || fs::read_to_string(&path).map_err(failed_to("read", &path));
        let after = match *edit {
            Write(text) => text.into(),
            Append(line) => format!("{}\n{line}\n", before()?),
            Swap(old, new) => match before()? {
                text if text.contains(old) => text.replace(old, new),
                _ => return Err(Reason::OtherSource(file)),
            },
        };
        fs::write(&path, after).map_err(failed_to("write", &path))?;
    }
    Ok(())
}
