//! Whoever holds the lock cannot go on while another thread waits for it.

use crate::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Mutex(AtomicBool);

impl Mutex {
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    #[inline]
    pub fn try_lock(&self) -> bool {
        !self.0.swap(true, Relaxed)
    }

    #[inline]
    pub fn lock(&self) {
        if !self.try_lock() {
            crate::host::wait_forever();
        }
    }

    #[inline]
    pub unsafe fn unlock(&self) {
        crate::host::note_wait();
        self.0.store(false, Relaxed);
    }
}
