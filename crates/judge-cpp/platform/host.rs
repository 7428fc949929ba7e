//! What the C++ file provides. `src/substitutes/imports.rs` says which C++ stands for each.

#[link(wasm_import_module = "judge")]
unsafe extern "C" {
    /// Waits only until some input is there. Gives 0 at its end.
    pub fn read(buffer: *mut u8, len: usize) -> usize;
    pub fn write(stream: i32, bytes: *const u8, len: usize);
    pub safe fn flush();
    pub safe fn exit(status: i32) -> !;

    pub safe fn alloc(size: usize) -> *mut u8;
    pub safe fn alloc_zeroed(size: usize) -> *mut u8;
    pub fn realloc(block: *mut u8, size: usize) -> *mut u8;
    pub fn free(block: *mut u8);

    /// Exchanges the current stack with a saved one.
    pub fn swap_stack(saved: &mut [usize; 3]);
    /// Makes a stack of `most` bytes the current one. If address space is short, it has `enough`,
    /// or what is left.
    pub fn new_stack(most: usize, enough: usize);
    pub fn free_stack();
    /// Ends the program with a line that says why: no other thread can run, to end the wait.
    #[cold]
    pub safe fn wait_forever() -> !;

    pub safe fn steady_nanos() -> u64;
    pub safe fn epoch_nanos() -> u64;
    pub safe fn sleep(nanos: u64);
}

/// A program that can reach one of these is refused.
pub mod lacks {
    #[link(wasm_import_module = "judge-lacks")]
    unsafe extern "C" {
        pub safe fn files() -> !;
        pub safe fn writing_files() -> !;
        pub safe fn descriptors() -> !;
        pub safe fn network() -> !;
        pub safe fn processes() -> !;
        pub safe fn process_id() -> !;
        pub safe fn environment() -> !;
        pub safe fn panic_hook() -> !;
        pub safe fn unwinding() -> !;
    }
}

/// These do nothing. A program that can reach one gets a warning, from `src/build/warnings.rs`.
pub mod notes {
    #[link(wasm_import_module = "judge-notes")]
    unsafe extern "C" {
        pub safe fn missing_file();
    }
}

/// Runs the body of `thread::scope`, whose end joins its threads.
#[inline(always)]
pub fn run_scope<R>(body: impl FnOnce() -> R) -> crate::thread::Result<R> {
    let result = body();
    core::marks::join();
    Ok(result)
}

pub const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;

/// Stands in for std's own uses of `catch_unwind`, which are no reason to refuse a program.
pub fn catch_nothing<R>(work: impl FnOnce() -> R) -> crate::thread::Result<R> {
    Ok(work())
}
