//! Ctrl-C, SIGTERM and the like. Whatever the command is doing, a thread of its own then kills
//! its children, removes its temporary files, and exits with status 130.

use anyhow::Result;
use judge_workspace::process::{self, Children};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static CHANGING_FILES: Mutex<()> = Mutex::new(());

pub(crate) fn guarded<T>(command: impl FnOnce() -> Result<T>) -> Result<T> {
    // Some commands need no temporary file, and the others report the failure where they do.
    let scratch = tempfile::Builder::new().prefix("judge-").tempdir().ok();
    let path = scratch.as_ref().map(|folder| folder.path().to_owned());
    if let Some(path) = &path {
        let _ = tempfile::env::override_temp_dir(path);
    }
    watch(process::take_charge(), path)?;
    let outcome = command();
    give_way();
    outcome
}

/// Never returns after an interruption, so that a killed child is not taken for a failed one.
pub(crate) fn give_way() {
    while IS_INTERRUPTED.load(SeqCst) {
        std::thread::park();
    }
}

/// Makes an interruption wait while the result lives. Print nothing meanwhile.
pub(crate) fn postpone() -> MutexGuard<'static, ()> {
    give_way();
    CHANGING_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn watch(children: Children, scratch: Option<PathBuf>) -> std::io::Result<()> {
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
            let _settled = CHANGING_FILES.lock();
            children.kill_for_exit();
            let _ = scratch.map(std::fs::remove_dir_all);
            std::process::exit(130);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn watch(_: Children, _: Option<PathBuf>) -> std::io::Result<()> {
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
