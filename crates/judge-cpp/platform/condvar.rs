//! Nobody can notify while a thread waits.

use crate::sys::sync::Mutex;
use crate::time::Duration;
use core::marks;

pub struct Condvar;

impl Condvar {
    pub const fn new() -> Self {
        Self
    }

    pub fn notify_one(&self) {
        marks::signal();
    }

    pub fn notify_all(&self) {
        marks::signal();
    }

    pub unsafe fn wait(&self, _: &Mutex) {
        marks::wait();
        crate::host::wait_forever()
    }

    pub unsafe fn wait_timeout(&self, _: &Mutex, limit: Duration) -> bool {
        crate::sys::thread::sleep(limit);
        false
    }
}
