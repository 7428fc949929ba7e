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
    #[link_name = "wait_forever"]
    safe fn stop_deadlocked() -> !;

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
        pub safe fn sleep_beside_thread();
        pub safe fn wait_beside_thread();
    }
}

/// How many threads have been spawned and not joined.
///
/// Only whether it can change matters. If every thread is joined at once, as one that is there for
/// its stack is, the optimiser finds that it never does, and removes the notes that depend on it.
static mut UNJOINED_THREADS: usize = 0;

#[inline(always)]
pub fn set_unjoined_threads(count: usize) {
    // SAFETY: only one thread runs at a time.
    unsafe { UNJOINED_THREADS = count }
}

#[inline(always)]
pub fn unjoined_threads() -> usize {
    // SAFETY: only one thread runs at a time.
    unsafe { UNJOINED_THREADS }
}

/// Runs the body of `thread::scope`, whose end joins its threads.
#[inline(always)]
pub fn run_scope<R>(body: impl FnOnce() -> R) -> crate::thread::Result<R> {
    let before = unjoined_threads();
    let result = body();
    set_unjoined_threads(before);
    Ok(result)
}

/// For every wait, and for everything that would end another thread's wait, such as an unlock.
/// A thread waits before it is counted, so only its parent's part shows that it is unjoined.
#[inline(always)]
pub fn note_wait() {
    if unjoined_threads() != 0 {
        notes::wait_beside_thread();
    }
}

pub const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;

/// No other thread can run meanwhile, so nothing would end the wait.
#[cold]
pub fn wait_forever() -> ! {
    note_wait();
    stop_deadlocked()
}

/// For std's own uses of `catch_unwind`, which are no reason to refuse a program.
pub fn catch_nothing<R>(work: impl FnOnce() -> R) -> crate::thread::Result<R> {
    Ok(work())
}
