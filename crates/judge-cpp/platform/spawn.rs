//! A thread runs to its end when it is spawned, with a stack and thread-locals of its own.

use super::scoped::ScopeData;
use super::{Thread, ThreadId};
use crate::marker::PhantomData;
use crate::mem::ManuallyDrop;
use crate::sync::Arc;
use crate::sys::{AsInner, IntoInner, thread as imp, thread_local};
use crate::{hint, host, io, ptr};
use core::marks;

const DEFAULT_STACK_BYTES: usize = 2 << 20;

/// A call can take more room here than natively, and pages that are never used cost nothing.
const STACK_FACTOR: usize = 2;

/// No system gives this much, and multiples of it cannot overflow.
const MAX_STACK_BYTES: usize = 1 << 48;

pub(crate) struct ThreadInit;

pub(super) struct JoinInner<'scope, T> {
    result: Box<T>,
    /// Only `join` frees it, so that dropping a handle at the end of a scope makes no call.
    thread: ManuallyDrop<Thread>,
    scope: PhantomData<&'scope ()>,
}

// SAFETY: a shared handle gives no access to the result.
unsafe impl<T: Send> Sync for JoinInner<'_, T> {}

pub(super) unsafe fn spawn_unchecked<'scope, F: FnOnce() -> T, T>(
    name: Option<String>,
    stack_bytes: Option<usize>,
    _skips_hooks: bool,
    scope: Option<Arc<ScopeData>>,
    work: F,
) -> io::Result<JoinInner<'scope, T>> {
    // SAFETY: only one thread runs at a time.
    unsafe { marks::HAS_SPAWNED = true };
    // Dropped between the spawn and the join, it would hide that the thread is joined at once.
    drop(scope);
    let thread = Thread::new(ThreadId::new(), name);
    let bytes = stack_bytes.unwrap_or(0).clamp(DEFAULT_STACK_BYTES, MAX_STACK_BYTES);
    let (own, mut parent) = (thread.clone(), [0; 3]);
    host::swap_stack(&mut parent);
    host::new_stack(bytes * STACK_FACTOR, bytes);
    let result = run(own, work);
    host::free_stack();
    host::swap_stack(&mut parent);
    Ok(JoinInner { result, thread: ManuallyDrop::new(thread), scope: PhantomData })
}

/// Runs a thread's work. Inlined, its frame would be on the parent's stack.
#[inline(never)]
fn run<T>(thread: Thread, work: impl FnOnce() -> T) -> Box<T> {
    // If the optimiser saw that `work` never returns, it would drop all that the parent does next.
    if marks::start() {
        // SAFETY: `start` returns false.
        return unsafe { Box::from_raw(hint::black_box(ptr::dangling_mut())) };
    }
    let parent = thread_local::begin_thread();
    let _ = super::current::set_current(thread);
    let result = Box::new(work());
    thread_local::run_destructors();
    super::drop_current();
    thread_local::end_thread(parent);
    marks::finish();
    result
}

impl<T> JoinInner<'_, T> {
    pub(super) fn is_finished(&self) -> bool {
        marks::poll();
        true
    }

    pub(super) fn thread(&self) -> &Thread {
        &self.thread
    }

    #[inline(always)]
    pub(super) fn join(self) -> super::Result<T> {
        marks::join();
        drop(ManuallyDrop::into_inner(self.thread));
        Ok(*self.result)
    }
}

impl<T> AsInner<imp::Thread> for JoinInner<'_, T> {
    fn as_inner(&self) -> &imp::Thread {
        &imp::Thread
    }
}

impl<T> IntoInner<imp::Thread> for JoinInner<'_, T> {
    fn into_inner(self) -> imp::Thread {
        imp::Thread
    }
}
