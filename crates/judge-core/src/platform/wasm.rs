//! std has no streams on this target, so the generated C++ file provides them as imports.
#![allow(unsafe_code)]

const STDOUT: i32 = 1;
const STDERR: i32 = 2;

mod host {
    #[link(wasm_import_module = "judge")]
    extern "C" {
        pub(super) fn read(buffer: *mut u8, len: usize) -> isize;
        pub(super) fn write(stream: i32, bytes: *const u8, len: usize) -> i32;
        pub(super) fn exit(status: i32) -> !;
    }
}

pub(crate) fn read(buffer: &mut [u8]) -> Option<usize> {
    // SAFETY: the host writes at most `len` bytes, and keeps no pointer.
    usize::try_from(unsafe { host::read(buffer.as_mut_ptr(), buffer.len()) }).ok()
}

/// The host flushes every write.
pub(crate) fn write_output(bytes: &[u8], _flush: bool) -> bool {
    write(STDOUT, bytes)
}

pub(crate) fn write_error(bytes: &[u8]) {
    write(STDERR, bytes);
}

fn write(stream: i32, bytes: &[u8]) -> bool {
    // SAFETY: the host reads `len` bytes, and keeps no pointer.
    unsafe { host::write(stream, bytes.as_ptr(), bytes.len()) == 0 }
}

pub(crate) fn exit(status: i32) -> ! {
    // SAFETY: the host ends the process.
    unsafe { host::exit(status) }
}
