//! Only an `unpark` that came before can end a `park`. Channels wait through this.

use crate::pin::Pin;
use crate::sync::atomic::{AtomicBool, Ordering::Relaxed};
use crate::time::Duration;

pub struct Parker(AtomicBool);

impl Parker {
    pub unsafe fn new_in_place(place: *mut Self) {
        place.write(Self(AtomicBool::new(false)));
    }

    pub fn unpark(self: Pin<&Self>) {
        crate::host::note_wait();
        self.0.store(true, Relaxed);
    }

    pub unsafe fn park(self: Pin<&Self>) {
        if !self.0.swap(false, Relaxed) {
            crate::host::wait_forever();
        }
    }

    pub unsafe fn park_timeout(self: Pin<&Self>, limit: Duration) {
        if !self.0.swap(false, Relaxed) {
            crate::sys::thread::time_out(limit);
        }
    }
}
