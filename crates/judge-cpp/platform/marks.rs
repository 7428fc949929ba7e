//! Marks what threads do, so that `src/threads` can tell whether they must overlap.
//!
//! A mark is a call of an import that does nothing, and the C++ file leaves it out.
#![unstable(feature = "core_intrinsics", issue = "none")]

#[link(wasm_import_module = "judge-threads")]
unsafe extern "C" {
    /// Opens the function that runs a thread, and returns false.
    pub safe fn start() -> bool;
    pub safe fn finish();
    /// A `join`, or the end of a `scope`.
    pub safe fn join();
    pub safe fn lock();
    pub safe fn unlock();
    /// Something that another thread may be waiting for.
    pub safe fn signal();
    /// A wait that only another thread can end.
    pub safe fn wait();
    /// A look at what another thread has done so far.
    pub safe fn poll();
    /// A sleep, or a wait with a time limit.
    pub safe fn timer();
    safe fn mute();
    safe fn unmute();
}

/// In a program without threads this never changes, so the optimiser drops the marks of atomics.
pub static mut HAS_SPAWNED: bool = false;

/// Calls `mark` only in a program that has threads, for code in which speed matters.
#[inline(always)]
pub fn if_spawned(mark: impl FnOnce()) {
    // SAFETY: only one thread runs at a time.
    if unsafe { HAS_SPAWNED } {
        mark();
    }
}

/// Marks do not count while this lives. It hides the locks and atomics that std uses for itself.
pub struct Muted(());

impl Muted {
    #[inline(always)]
    pub fn new() -> Self {
        mute();
        Self(())
    }
}

impl Drop for Muted {
    #[inline(always)]
    fn drop(&mut self) {
        unmute();
    }
}
