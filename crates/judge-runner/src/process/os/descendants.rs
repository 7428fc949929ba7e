//! A program's descendants, also those that leave its process group. Only Linux lists them; on
//! other systems these functions find none.

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, waitpid,
};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static OWNS_ALL_CHILDREN: AtomicBool = AtomicBool::new(false);
/// The programs being supervised. Each leads a process group, unless it shares our terminal.
static LEADERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// This process's children from some moment on.
pub struct Children {
    /// A shell can hand us children of its own, as in `judge test > >(tee log)`.
    inherited: Vec<Pid>,
}

/// Promises that this process starts nothing else during a run, so that any child that appears
/// then is the program's. Without this, as among parallel tests, a run ends only its process group.
pub fn claim_children() -> Children {
    OWNS_ALL_CHILDREN.store(true, SeqCst);
    Children::from_now()
}

impl Children {
    /// Kills them and their descendants, and lets no other run start.
    pub fn kill_for_exit(&self) {
        let leaders = lock(&LEADERS);
        set_subreaper(true);
        for &leader in leaders.iter() {
            let _ = kill_process_group(leader, Signal::KILL);
        }
        self.kill();
        std::mem::forget(leaders);
    }

    fn from_now() -> Self {
        Self { inherited: own_children() }
    }

    fn list(&self) -> Vec<Pid> {
        own_children().into_iter().filter(|pid| !self.inherited.contains(pid)).collect()
    }

    fn kill(&self) {
        // Each round orphans the next generation.
        loop {
            let mut killed = self.list();
            killed.retain(|&pid| kill_process(pid, Signal::KILL).is_ok());
            if killed.is_empty() {
                break;
            }
            for pid in killed {
                let _ = waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

/// While one of these lives, orphans become our children instead of init's. They are killed when
/// the last one is dropped, since it is not known which run left them.
pub(crate) struct Subreaper;

/// How many [`Subreaper`]s live, and the children that have appeared since there were none.
static ADOPTION: Mutex<(usize, Option<Children>)> = Mutex::new((0, None));

impl Subreaper {
    pub(crate) fn start() -> Self {
        let (count, orphans) = &mut *lock(&ADOPTION);
        *count += 1;
        if orphans.is_none() && OWNS_ALL_CHILDREN.load(SeqCst) {
            set_subreaper(true);
            *orphans = Some(Children::from_now());
        }
        Self
    }

    /// Our new children, if they can only come from this run.
    fn children(&self) -> Vec<Pid> {
        match &*lock(&ADOPTION) {
            (1, Some(children)) => children.list(),
            _ => Vec::new(),
        }
    }
}

impl Drop for Subreaper {
    fn drop(&mut self) {
        let (count, orphans) = &mut *lock(&ADOPTION);
        *count -= 1;
        if let Some(orphans) = orphans.take_if(|_| *count == 0) {
            let _lock = lock(&LEADERS);
            orphans.kill();
            set_subreaper(false);
        }
    }
}

/// A running program and its process group, which is killed when this is dropped.
pub(super) struct ProcessTree {
    pub(super) leader: Pid,
}

impl ProcessTree {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let mut leaders = lock(&LEADERS);
        let leader = Pid::from_child(&command.spawn()?);
        leaders.push(leader);
        Ok(Self { leader })
    }

    pub(super) fn members(&self, subreaper: &Subreaper) -> Vec<Pid> {
        let mut members = subreaper.children();
        let leaders = lock(&LEADERS).clone();
        members.retain(|pid| !leaders.contains(pid));
        members.push(self.leader);
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            members.extend(children(member));
            next += 1;
        }
        members
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Fails when the group is already empty.
        let _ = kill_process_group(self.leader, Signal::KILL);
        lock(&LEADERS).retain(|&leader| leader != self.leader);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn own_children() -> Vec<Pid> {
    // Listing is slow next to asking whether there is anything to list.
    use rustix::process::{WaitId, WaitIdOptions as Options, waitid};
    match waitid(WaitId::All, Options::EXITED | Options::NOHANG | Options::NOWAIT) {
        Ok(_) => children(getpid()),
        Err(_) => Vec::new(),
    }
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let list: String = lists.collect();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

fn set_subreaper(#[cfg_attr(not(target_os = "linux"), expect(unused))] adopt: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(adopt.then(getpid));
}
