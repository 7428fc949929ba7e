//! A program's descendants, also those that leave its process group. Only Linux lists them; on
//! other systems these functions find none.

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};
use std::fs;

/// While this lives, orphans become our children instead of init's. Dropping it kills them.
pub(super) struct Orphanage {
    /// A shell can hand us children of its own, as in `judge test > >(tee log)`.
    inherited: Vec<Pid>,
}

impl Orphanage {
    pub(super) fn open() -> Self {
        adopt_orphans(true);
        Self { inherited: own_children() }
    }

    /// The resident bytes of the largest descendant, which is how the system counts a peak too.
    pub(super) fn resident_memory(&self) -> u64 {
        let mut unvisited = self.wards();
        let mut pages = 0;
        while let Some(pid) = unvisited.pop() {
            let sizes = fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
            pages =
                pages.max(sizes.split(' ').nth(1).and_then(|size| size.parse().ok()).unwrap_or(0));
            unvisited.extend(children(pid));
        }
        pages * rustix::param::page_size() as u64
    }

    fn wards(&self) -> Vec<Pid> {
        own_children().into_iter().filter(|pid| !self.inherited.contains(pid)).collect()
    }
}

impl Drop for Orphanage {
    fn drop(&mut self) {
        // Each round orphans the next generation.
        loop {
            let mut killed = self.wards();
            killed.retain(|&pid| kill_process(pid, Signal::KILL).is_ok());
            if killed.is_empty() {
                break;
            }
            for pid in killed {
                let _ = waitpid(Some(pid), WaitOptions::empty());
            }
        }
        adopt_orphans(false);
    }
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

fn adopt_orphans(#[cfg_attr(not(target_os = "linux"), expect(unused))] adopt: bool) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(adopt.then(getpid));
}
