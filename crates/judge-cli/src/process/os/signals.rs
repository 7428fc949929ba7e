//! Wakes the supervisor when a child ends, and holds back Ctrl-C until it has cleaned up.

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, low_level::pipe};
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

struct Handlers {
    child_ended: UnixStream,
    is_idle: Arc<AtomicBool>,
    is_interrupted: Arc<AtomicBool>,
}

impl Handlers {
    fn install() -> io::Result<Self> {
        let (child_ended, notify) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        pipe::register(SIGCHLD, notify)?;
        let (is_idle, is_interrupted) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in
            [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal))
        {
            flag::register_conditional_default(signal, Arc::clone(&is_idle))?;
            flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        Ok(Self { child_ended, is_idle, is_interrupted })
    }
}

/// As under `nohup`, which a handler would undo.
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// While this lives, a signal to stop only sets a flag.
pub(super) struct Signals(&'static Handlers);

impl Signals {
    pub(super) fn hold() -> io::Result<Self> {
        static HANDLERS: OnceLock<io::Result<Handlers>> = OnceLock::new();
        let handlers = HANDLERS.get_or_init(Handlers::install).as_ref().map_err(io::Error::kind)?;
        handlers.is_idle.store(false, SeqCst);
        Ok(Self(handlers))
    }

    /// Readable once a child has ended since [`Self::clear`].
    pub(super) fn child_ended(&self) -> &UnixStream {
        &self.0.child_ended
    }

    pub(super) fn clear(&self) {
        while self.child_ended().read(&mut [0; 64]).is_ok_and(|len| len == 64) {}
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.0.is_interrupted.load(SeqCst)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.is_idle.store(true, SeqCst);
    }
}
