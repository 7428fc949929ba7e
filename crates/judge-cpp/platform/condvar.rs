//! Nobody can notify while a thread waits.

use crate::sys::sync::Mutex;
use crate::time::Duration;

pub struct Condvar;

impl Condvar {
    pub const fn new() -> Self {
        Self
    }

    pub fn notify_one(&self) {
        crate::host::note_wait();
    }

    pub fn notify_all(&self) {
        crate::host::note_wait();
    }

    pub unsafe fn wait(&self, _: &Mutex) {
        crate::host::wait_forever()
    }

    pub unsafe fn wait_timeout(&self, _: &Mutex, limit: Duration) -> bool {
        crate::sys::thread::time_out(limit);
        false
    }
}
