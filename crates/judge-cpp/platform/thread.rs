//! What `std::thread` asks of the system, apart from spawning.

use crate::num::NonZero;
use crate::time::Duration;
use crate::{host, io};
use core::marks;

pub struct Thread;

pub const DEFAULT_MIN_STACK_SIZE: usize = 0;

pub fn available_parallelism() -> io::Result<NonZero<usize>> {
    Ok(NonZero::<usize>::MIN)
}

pub fn current_os_id() -> Option<u64> {
    None
}

pub fn set_name(_: &crate::ffi::CStr) {}

pub fn yield_now() {
    marks::wait();
}

pub fn sleep(duration: Duration) {
    marks::timer();
    host::sleep(duration.as_nanos().try_into().unwrap_or(u64::MAX));
}
