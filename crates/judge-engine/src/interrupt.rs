//! Ctrl-C, SIGTERM and the like. Whatever the command is doing, a thread of its own then kills
//! its children, removes its temporary files, and exits with status 130.

use crate::Result;
use judge_runner::Children;
use std::cell::Cell;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static WRITE_LOCK: Mutex<()> = Mutex::new(());
/// Our children and our temporary folder.
static TO_CLEAN_UP: OnceLock<(Children, Option<PathBuf>)> = OnceLock::new();

thread_local! {
    static HOLDS_WRITE_LOCK: Cell<bool> = const { Cell::new(false) };
}

/// Runs the whole of a process's work, and cleans up after it however it ends.
pub fn guarded<T>(command: impl FnOnce() -> Result<T>) -> Result<T> {
    // Some commands need no temporary file, and the others report the failure where they do.
    let scratch = tempfile::Builder::new().prefix("judge-").tempdir().ok();
    let path = scratch.as_ref().map(|folder| folder.path().to_owned());
    if let Some(path) = &path {
        let _ = tempfile::env::override_temp_dir(path);
    }
    let _ = TO_CLEAN_UP.set((judge_runner::claim_children(), path));
    handle_signals()?;
    let outcome = command();
    block_if_interrupted();
    outcome
}

/// Makes the end of standard input an interruption too.
pub fn also_at_end_of_stdin() {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        clean_up_and_exit();
    });
}

/// Never returns after an interruption, so that a killed child is not taken for a failed one.
pub fn block_if_interrupted() {
    while IS_INTERRUPTED.load(SeqCst) && !HOLDS_WRITE_LOCK.get() {
        std::thread::park();
    }
}

/// Makes an interruption wait for as long as it lives. One inside another has no lock of its own.
pub(crate) struct Deferral(Option<MutexGuard<'static, ()>>);

pub(crate) fn defer() -> Deferral {
    block_if_interrupted();
    let is_outermost = !HOLDS_WRITE_LOCK.replace(true);
    Deferral(is_outermost.then(|| WRITE_LOCK.lock().unwrap_or_else(PoisonError::into_inner)))
}

impl Drop for Deferral {
    fn drop(&mut self) {
        HOLDS_WRITE_LOCK.set(self.0.is_none());
    }
}

fn clean_up_and_exit() -> ! {
    IS_INTERRUPTED.store(true, SeqCst);
    let _no_write_in_progress = WRITE_LOCK.lock();
    if let Some((children, scratch)) = TO_CLEAN_UP.get() {
        children.kill_for_exit();
        let _ = scratch.as_ref().map(std::fs::remove_dir_all);
    }
    std::process::exit(130)
}

#[cfg(unix)]
fn handle_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::{flag, low_level::pipe};
    use std::io::Read;

    // With a handler, a file over `ulimit -f` is an error instead of the end.
    flag::register(SIGXFSZ, Arc::default())?;
    let (mut signals, notify) = std::os::unix::net::UnixStream::pair()?;
    for signal in
        [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal))
    {
        flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
        pipe::register(signal, notify.try_clone()?)?;
    }
    std::thread::spawn(move || {
        if signals.read_exact(&mut [0]).is_ok() {
            clean_up_and_exit();
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn handle_signals() -> io::Result<()> {
    Ok(())
}

/// As under `nohup`, which a handler would undo.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
