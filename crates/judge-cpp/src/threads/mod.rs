//! Refuses a program whose threads must overlap.
//!
//! In the C++ file a thread runs to its end when it is spawned. That is one of the schedules that
//! Rust allows, so it gives the right answer unless a thread needs another to go on meanwhile, or
//! the answer depends on time. The analysis does not tell one lock, atomic or channel from another,
//! and refuses where it is in doubt.

mod trace;

use crate::error::{Reason, Result};
use crate::ir::{Callee, Function, FunctionId};
use crate::program::Program;
use crate::substitutes::MARKS;
use crate::wasm::Module;
use trace::Event::{self, Clock, End, Finish, Join, Lock, Peek, Poll, Read, Timer, Wait};
use trace::Thread;

const USE_ONE_THREAD: &str =
    "do the work in one thread, or in workers that only compute and are joined";
const WATCH_THE_CLOCK: &str =
    "do the work in one thread, and watch an `Instant` there for a deadline";

/// Checks the threads of the code that `roots` reach.
pub(crate) fn check(module: &Module, roots: &[FunctionId]) -> Result<()> {
    if !module.imports.iter().any(|import| (import.module, import.name) == (MARKS, "start")) {
        return Ok(());
    }
    // A mark's usual body does nothing, so its calls would be simplified away.
    let visible_mark = |id: FunctionId| {
        let import = module.imports.get(id as usize).filter(|import| import.module == MARKS)?;
        let (name, _) = trace::CALLS.into_iter().find(|&(name, _)| name == import.name)?;
        let signature = module.signature(id).ok()?;
        Some(Function { body: signature.forward_to(Callee::Host(name)), signature })
    };
    let program = Program::with_replacements(module, roots, visible_mark)?;
    match trace::threads(&program, roots).iter().find_map(need_to_overlap) {
        Some((what, advice)) => Err(Reason::Overlap { what, advice }),
        None => Ok(()),
    }
}

/// Says why a thread cannot run to its end before its parent goes on, and what to do instead.
fn need_to_overlap(thread: &Thread) -> Option<(&'static str, &'static str)> {
    // A thread that is joined at once, as one that is there for its stack is, is only a call.
    if thread.beside.iter().all(|&event| event == Join) {
        return None;
    }
    let does = |event: Event| thread.inside.contains(&event);
    let parent_does = |event: Event| thread.beside.contains(&event);
    let is_detached = parent_does(End) && !parent_does(Join);
    let parent_looks = parent_does(Poll) || parent_does(Lock) && is_detached;
    Some(if does(Timer) || does(Clock) {
        (
            "a thread sleeps or watches the clock while another works, as a timer thread does",
            WATCH_THE_CLOCK,
        )
    } else if parent_does(Timer)
        || parent_does(Clock) && parent_looks && (is_detached || thread.is_polled)
    {
        ("a thread is given only so much time, as by `sleep` or `recv_timeout`", WATCH_THE_CLOCK)
    } else if does(Wait) {
        (
            "a thread can wait for another, on `recv`, a full `sync_channel`, a `Condvar`, a \
             `Barrier` or `park`, or by spinning",
            USE_ONE_THREAD,
        )
    } else if does(Poll) {
        (
            "a thread reads an atomic or polls a channel, and so may spin until another acts",
            USE_ONE_THREAD,
        )
    } else if does(Lock) && thread.is_spawned_under_lock {
        (
            "a thread takes a lock, and its parent holds one when it spawns it",
            "release the lock first",
        )
    } else if does(Peek) && (thread.is_locked_against || is_detached && parent_does(Lock)) {
        (
            "a thread watches a value behind a lock that another thread takes meanwhile",
            USE_ONE_THREAD,
        )
    } else if does(Read) && parent_does(Wait) {
        ("a thread reads the input for another that waits for it", "read the input in `main`")
    } else if !does(Finish) {
        ("a thread never returns, and its parent works meanwhile", USE_ONE_THREAD)
    } else {
        return None;
    })
}
