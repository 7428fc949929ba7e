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
    /// Exchanges the stack's top and lowest address with these two.
    pub fn swap_stack(stack: &mut [*mut u8; 2]);

    pub safe fn steady_nanos() -> u64;
    pub safe fn epoch_nanos() -> u64;
    pub safe fn sleep(nanos: u64);
    /// The same, for a wait that the program has not asked to take time.
    pub safe fn idle(nanos: u64);
}

/// A program that can reach one of these is refused.
pub mod lacks {
    #[link(wasm_import_module = "judge-lacks")]
    unsafe extern "C" {
        pub safe fn files() -> !;
        pub safe fn network() -> !;
        pub safe fn processes() -> !;
        pub safe fn process_id() -> !;
        pub safe fn environment() -> !;
        pub safe fn panic_hook() -> !;
        pub safe fn unwinding() -> !;
    }
}

pub const STDOUT: i32 = 1;
pub const STDERR: i32 = 2;

/// No other thread can run meanwhile, so nothing would end the wait.
#[cold]
pub fn wait_forever() -> ! {
    let line = "a thread waits for another, which can never end: in a C++ build, each thread \
                runs to its end when it is spawned\n";
    // SAFETY: the host only reads the line.
    unsafe { write(STDERR, line.as_ptr(), line.len()) };
    exit(101)
}

/// For std's own uses of `catch_unwind`, which are no reason to refuse a program.
pub fn catch_nothing<R>(work: impl FnOnce() -> R) -> crate::thread::Result<R> {
    Ok(work())
}
