//! What `std::thread` asks of the system, apart from spawning.

use crate::num::NonZero;
use crate::time::Duration;
use crate::{host, io};

pub struct Thread;

pub const DEFAULT_MIN_STACK_SIZE: usize = 0;

pub fn available_parallelism() -> io::Result<NonZero<usize>> {
    Ok(NonZero::<usize>::MIN)
}

pub fn current_os_id() -> Option<u64> {
    None
}

pub fn set_name(_: &crate::ffi::CStr) {}

pub fn yield_now() {}

pub fn sleep(duration: Duration) {
    // A parent that only watches an atomic before it joins leaves no trace in the count.
    if crate::sys::thread_local::is_spawned() || host::unjoined_threads() != 0 {
        host::notes::sleep_beside_thread();
    }
    host::sleep(nanos(duration));
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// A wait with a limit. Natively a spawned thread's parent might end it early, so running into the
/// limit could give another answer.
pub fn time_out(limit: Duration) {
    if crate::sys::thread_local::is_spawned() {
        host::notes::wait_beside_thread();
        host::wait_forever()
    }
    host::sleep(nanos(limit))
}
