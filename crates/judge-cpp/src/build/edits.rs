//! The changes that turn a copy of Rust's library into one whose system is the C++ file.
//!
//! They name private parts of exactly one version, which is why that version is pinned.

use crate::error::{Reason, Result, failed_to};
use std::fs;
use std::path::Path;

#[derive(Hash)]
pub(super) enum Edit {
    /// Adds a file with this text, and there must be none yet.
    Create(&'static str),
    /// Replaces the file with this text, and the original must have this CRC-32.
    Replace(u32, &'static str),
    Append(&'static str),
    /// Replaces every occurrence, and there must be one.
    Swap(&'static str, &'static str),
}

use Edit::{Append, Create, Replace, Swap};

macro_rules! platform {
    ($file:literal) => {
        include_str!(concat!("../../platform/", $file))
    };
}

/// Sends a module's "unsupported" errors to an import that refuses the program.
macro_rules! lacks {
    ($what:literal) => {
        Swap("unsupported()", concat!("crate::host::lacks::", $what, "()"))
    };
}

/// Inlines the functions whose definitions start like this.
macro_rules! inline {
    ($start:literal) => {
        Swap($start, concat!("#[inline(always)] ", $start))
    };
}

/// Adds code right after each occurrence of a text, such as the start of a function.
macro_rules! after {
    ($text:literal, $($code:expr),+) => {
        Swap($text, concat!($text, "\n", $($code),+))
    };
}

/// Makes the marks in a function count as the one `mark`, if any. See `platform/marks.rs`.
macro_rules! muted {
    ($start:literal $(, $mark:literal)?) => {
        after!($start, $("core::marks::", $mark, "();",)? "let _muted = core::marks::Muted::new();")
    };
}

const ATOMICS: &str = "core/src/sync/atomic.rs";
const CHANNELS: &str = "std/src/sync/mpmc/mod.rs";
const RW_LOCK: &str = "std/src/sys/sync/rwlock/no_threads.rs";
const SCOPES: &str = "std/src/thread/scoped.rs";

pub(super) const EDITS: &[(&str, Edit)] = &[
    ("std/src/lib.rs", Append("mod host;")),
    ("std/src/host.rs", Create(platform!("host.rs"))),
    ("std/src/io/stdio.rs", Replace(0x6bda_62bb, platform!("stdio.rs"))),
    ("std/src/sys/alloc/wasm.rs", Replace(0xc97e_10fd, platform!("alloc.rs"))),
    ("std/src/sys/args/unsupported.rs", Replace(0xd445_e811, platform!("args.rs"))),
    ("std/src/process.rs", Swap("crate::sys::exit::exit(", "crate::host::exit(")),
    // Threads.
    ("std/src/thread/lifecycle.rs", Replace(0x1494_ea50, platform!("spawn.rs"))),
    ("std/src/thread/current.rs", Swap("target_thread_local =>", "false =>")),
    ("std/src/thread/id.rs", Swap("not(target_thread_local)", "true")),
    ("std/src/sys/thread/unsupported.rs", Replace(0x9805_918d, platform!("thread.rs"))),
    ("std/src/sys/thread_local/no_threads.rs", Replace(0x5ada_8463, platform!("thread_local.rs"))),
    (
        "std/src/sys/thread_local/mod.rs",
        Append("pub(crate) use no_threads::{begin_thread, end_thread, run_destructors};"),
    ),
    ("std/src/sys/sync/mutex/no_threads.rs", Replace(0x81ed_a5b2, platform!("mutex.rs"))),
    ("std/src/sys/sync/condvar/no_threads.rs", Replace(0xf110_a60c, platform!("condvar.rs"))),
    (
        "std/src/sys/sync/thread_parking/unsupported.rs",
        Replace(0x4549_d937, platform!("parker.rs")),
    ),
    (RW_LOCK, Swap("rtabort!(", "crate::host::wait_forever(); (")),
    // A scope's threads have all ended, and none has panicked.
    (SCOPES, Swap("scope.data.num_running_threads.load(Ordering::Acquire)", "0")),
    (SCOPES, Swap("scope.data.a_thread_panicked.load(Ordering::Relaxed)", "false")),
    // The marks that show whether threads must overlap.
    ("core/src/lib.rs", Append("pub mod marks;")),
    ("core/src/marks.rs", Create(platform!("marks.rs"))),
    ("core/src/hint.rs", after!("pub fn spin_loop() {", "crate::marks::wait();")),
    (ATOMICS, Swap("unsafe {\n        match order {", "unsafe { signal(); match order {")),
    (ATOMICS, after!("contract for `atomic_load`.", "poll();")),
    (ATOMICS, after!("contract for `atomic_swap`.", "poll();")),
    (ATOMICS, after!("contract for `atomic_compare_exchange`.", "poll();")),
    (
        ATOMICS,
        Append(
            "#[inline(always)] fn poll() { crate::marks::if_spawned(|| crate::marks::poll()) }
            #[inline(always)] fn signal() { crate::marks::if_spawned(|| crate::marks::signal()) }",
        ),
    ),
    (RW_LOCK, after!("read locks\"));", "core::marks::lock();")),
    (RW_LOCK, after!("self.mode.set(m + 1);", "core::marks::lock();")),
    (RW_LOCK, after!("self.mode.set(-1);", "core::marks::lock();")),
    (RW_LOCK, after!("_unlock(&self) {", "core::marks::unlock();")),
    (
        "std/src/sys/sync/once/no_threads.rs",
        after!("_ignore_poisoning: bool) {", "core::marks::wait();"),
    ),
    ("std/src/thread/id.rs", muted!("fn new() -> ThreadId {")),
    (CHANNELS, muted!("fn drop(&mut self) {")),
    (CHANNELS, muted!("fn send(&self, msg: T) -> Result<(), SendError<T>> {")),
    (CHANNELS, muted!("-> Result<(), TrySendError<T>> {", "poll")),
    (CHANNELS, muted!("-> Result<T, TryRecvError> {", "poll")),
    (CHANNELS, muted!("-> Result<T, RecvError> {", "wait")),
    (CHANNELS, muted!("-> Result<T, RecvTimeoutError> {", "timer")),
    // Only a bounded channel makes its sender wait.
    ("std/src/sync/mpsc.rs", Swap("self.inner.send(t)", "Self::mark(); self.inner.send(t)")),
    (
        "std/src/sync/mpsc.rs",
        Append(
            "impl<T> Sender<T> { fn mark() {} }
            impl<T> SyncSender<T> { fn mark() { core::marks::wait() } }",
        ),
    ),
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
    ("core/src/num/imp/host.rs", Create(platform!("floats.rs"))),
    ("core/src/num/imp/dec2flt/mod.rs", Swap("pub(super) fn pfe_empty", "pub fn pfe_empty")),
    ("core/src/num/float_parse.rs", Swap("dec2flt::dec2flt(", "crate::num::imp::host::parse(")),
    // Rounding may leave the single digit 0.
    ("core/src/num/imp/flt2dec/mod.rs", Swap("assert!(buf[0] > b'0');", "")),
    // `{}` and `{:.places}` share one function.
    ("core/src/fmt/float.rs", Swap("flt2dec::MAX_SIG_DIGITS", "1024")),
    (
        "core/src/fmt/float.rs",
        Swap("float_to_decimal_common_exact(fmt", "float_to_decimal_common_shortest(fmt"),
    ),
    (
        "core/src/fmt/float.rs",
        Swap(
            "to_shortest_str(\n        flt2dec::strategy::grisu::format_shortest",
            "to_shortest_str(|value, buffer| \
             crate::num::imp::host::positional(value, buffer, fmt.options.get_precision())",
        ),
    ),
    (
        "core/src/fmt/float.rs",
        Swap("flt2dec::strategy::grisu::format_exact", "crate::num::imp::host::exact"),
    ),
    (
        "core/src/fmt/float.rs",
        Swap("flt2dec::strategy::grisu::format_shortest", "crate::num::imp::host::shortest"),
    ),
    // Files.
    ("std/src/sys/fs/host.rs", Create(platform!("files.rs"))),
    ("std/src/sys/fs/mod.rs", Swap("use unsupported as imp;", "mod host; use host as imp;")),
    ("std/src/sys/fs/mod.rs", Swap("with_native_path(path, &imp::stat)", "imp::stat(path)")),
    ("std/src/sys/fs/mod.rs", inline!("pub fn metadata(")),
    ("std/src/sys/fs/mod.rs", inline!("pub fn exists(")),
    ("std/src/fs.rs", inline!("pub fn open<")),
    ("std/src/fs.rs", inline!("pub fn create<")),
    ("std/src/fs.rs", inline!("pub fn read<")),
    ("std/src/fs.rs", inline!("pub fn read_to_string<")),
    ("std/src/fs.rs", inline!("pub fn write<")),
    ("std/src/fs.rs", inline!("fn _open(")),
    ("std/src/fs.rs", inline!("fn inner(path")),
    ("std/src/path.rs", Swap("fs::metadata(self).is_ok()", "fs::exists(self).unwrap_or(false)")),
    // A stream has no size to reserve room for.
    ("std/src/fs.rs", Swap("let size = file.metadata()", "let size = Err::<Metadata, ()>(())")),
    // A processor without extensions, so that a program takes its portable branch.
    (
        "core/src/arch.rs",
        Append(r#"#[stable(feature = "simd_x86", since = "1.27.0")] pub mod x86_64 {}"#),
    ),
    (
        "std_detect/src/detect/macros.rs",
        Swap(
            "compile_error!(\n                        concat!(\n                            r#",
            "(|_| false)(concat!(r#",
        ),
    ),
    // What cannot work.
    ("std/src/os/descriptors.rs", Create(platform!("descriptors.rs"))),
    (
        "std/src/os/mod.rs",
        Append(
            r#"#[path = "descriptors.rs"] pub mod fd;
            #[stable(feature = "rust1", since = "1.0.0")] pub use fd::unix;"#,
        ),
    ),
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
    (SCOPES, Swap("= catch_unwind(", "= crate::host::run_scope(")),
];

pub(super) fn apply(library: &Path) -> Result<()> {
    EDITS.iter().try_for_each(|(file, edit)| edit.apply(library, file))
}

impl Edit {
    /// Makes the change. It fails if the file is not the one that the edit was written for.
    fn apply(&self, library: &Path, file: &'static str) -> Result<()> {
        let path = library.join(file);
        let read = || fs::read_to_string(&path).map_err(failed_to("read", &path));
        let before = path.exists().then(read).transpose()?;
        let after = match (self, before) {
            (&Create(text), None) => text.into(),
            (&Replace(checksum, text), Some(before))
                if crc32fast::hash(before.as_bytes()) == checksum =>
            {
                text.into()
            }
            (Append(line), Some(before)) => format!("{before}\n{line}\n"),
            (Swap(old, new), Some(before)) if before.contains(old) => before.replace(old, new),
            _ => return Err(Reason::OtherSource(file)),
        };
        fs::write(&path, after).map_err(failed_to("write", &path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    const CRC_OF_OLD: u32 = 0x3f5dd4e5;

    #[rstest]
    #[case(Create("new"), None, Some("new"))]
    #[case(Create("new"), Some("old"), None)]
    #[case(Replace(CRC_OF_OLD, "new"), Some("old"), Some("new"))]
    #[case(Replace(CRC_OF_OLD, "new"), Some("changed"), None)]
    #[case(Replace(CRC_OF_OLD, "new"), None, None)]
    #[case(Append("new"), None, None)]
    #[case(Swap("old", "new"), Some("changed"), None)]
    fn an_edit_fits_only_the_file_that_it_was_written_for(
        #[case] edit: Edit,
        #[case] before: Option<&str>,
        #[case] after: Option<&str>,
    ) {
        let library = tempfile::tempdir().unwrap();
        let path = library.path().join("lib.rs");
        before.inspect(|text| fs::write(&path, text).unwrap());
        assert_eq!(edit.apply(library.path(), "lib.rs").is_ok(), after.is_some());
        assert_eq!(fs::read_to_string(&path).ok().as_deref(), after.or(before));
    }
}
