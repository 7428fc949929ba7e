//! Only an `unpark` that came before can end a `park`. Channels wait through this.

use crate::cell::Cell;
use crate::pin::Pin;
use crate::time::Duration;
use core::marks;

pub struct Parker(Cell<bool>);

// SAFETY: only one thread runs at a time.
unsafe impl Sync for Parker {}

impl crate::panic::RefUnwindSafe for Parker {}

impl Parker {
    pub unsafe fn new_in_place(place: *mut Self) {
        place.write(Self(Cell::new(false)));
    }

    pub fn unpark(self: Pin<&Self>) {
        marks::signal();
        self.0.set(true);
    }

    pub unsafe fn park(self: Pin<&Self>) {
        marks::wait();
        if !self.0.replace(false) {
            crate::host::wait_forever();
        }
    }

    pub unsafe fn park_timeout(self: Pin<&Self>, limit: Duration) {
        if !self.0.replace(false) {
            crate::sys::thread::sleep(limit);
        }
    }
}
