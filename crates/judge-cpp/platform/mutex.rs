//! Whoever holds the lock cannot go on while another thread waits for it.

use crate::cell::Cell;
use core::marks;

pub struct Mutex(Cell<bool>);

// SAFETY: only one thread runs at a time.
unsafe impl Sync for Mutex {}

impl Mutex {
    pub const fn new() -> Self {
        Self(Cell::new(false))
    }

    #[inline]
    pub fn try_lock(&self) -> bool {
        let was_free = !self.0.replace(true);
        if was_free {
            marks::lock();
        }
        was_free
    }

    #[inline]
    pub fn lock(&self) {
        if !self.try_lock() {
            crate::host::wait_forever();
        }
    }

    #[inline]
    pub unsafe fn unlock(&self) {
        marks::unlock();
        self.0.set(false);
    }
}
