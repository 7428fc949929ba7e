//! A program's own peak memory.
//!
//! The figure that the system gives at a program's end also covers the copy of this process that
//! the fork made. So the copy reports its size before it turns into the program. A final figure
//! above that is the program's own; otherwise only the samples taken meanwhile are.
#![allow(unsafe_code)]

use judge_problem::MEGABYTE;
use rustix::process::Pid;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::process::Command;

/// So near what any program needs to start that it may be shown, whoever used it.
const NEGLIGIBLE: u64 = 6 * MEGABYTE;
/// What the copy may still touch after its report.
const SLACK: u64 = MEGABYTE;

pub(super) struct MemoryMeter {
    fork_size: PipeReader,
    pub(super) sampled: Option<u64>,
}

impl MemoryMeter {
    /// Prepares to measure `command`. This also makes std fork instead of sharing our memory until the exec, which would count our
    /// own peak.
    pub(super) fn attach(command: &mut Command) -> io::Result<Self> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it only hands freed pages back, which the fork would otherwise copy.
        unsafe {
            libc::malloc_trim(0);
        }
        let (fork_size, report) = io::pipe()?;
        let in_child = move || {
            let mut usage = no_usage();
            // SAFETY: the pointer is to a live local.
            unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
            Ok(rustix::io::write(&report, &peak_bytes(&usage).to_ne_bytes()).map(drop)?)
        };
        // SAFETY: the closure makes only system calls, and allocates nothing.
        unsafe { command.pre_exec(in_child) };
        Ok(Self { fork_size, sampled: None })
    }

    /// Notes the peak of the largest of `processes`, which is how the system counts the peak of a process tree too.
    pub(super) fn sample(&mut self, processes: Vec<Pid>) {
        self.sampled = self.sampled.max(processes.into_iter().filter_map(peak_so_far).max());
    }

    pub(super) fn peak(mut self, usage: &libc::rusage) -> io::Result<Peak> {
        let mut fork_size = [0; 8];
        self.fork_size.read_exact(&mut fork_size)?;
        let last = Some(peak_bytes(usage));
        let own =
            last.filter(|&peak| peak > u64::from_ne_bytes(fork_size) + SLACK).max(self.sampled);
        Ok(Peak { own, shown: last.filter(|&peak| peak <= NEGLIGIBLE).max(own) })
    }
}

pub(super) struct Peak {
    /// What the program has surely used. Only this may decide a verdict.
    pub(super) own: Option<u64>,
    pub(super) shown: Option<u64>,
}

pub(super) fn no_usage() -> libc::rusage {
    // SAFETY: `rusage` holds only integers, so zeros are valid.
    unsafe { std::mem::zeroed() }
}

fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }
}

/// The memory that programs can take without swapping, within a container's limit. Only Linux tells.
pub fn available_memory_mb() -> Option<u64> {
    let free = size_in("/proc/meminfo", "MemAvailable:")?;
    let limit = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let limit = limit.and_then(|bytes| bytes.trim().parse().ok()).unwrap_or(u64::MAX);
    Some(free.min(limit) / MEGABYTE)
}

fn peak_so_far(pid: Pid) -> Option<u64> {
    size_in(&format!("/proc/{pid}/status"), "VmHWM:")
}

/// The size after `key` in a `file` of Linux's, in bytes.
fn size_in(file: &str, key: &str) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    let kilobytes = text.split_once(key)?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}

#[cfg(test)]
mod tests {
    use crate::Program;
    use judge_problem::Limits;
    use std::process::Stdio;
    use std::time::Duration;

    #[test]
    fn our_own_memory_is_not_the_programs() {
        let ballast = vec![1_u8; 64 << 20];
        let limits = Limits { memory_mb: Some(16), ..Limits::only_time(Duration::from_secs(60)) };
        let run = Program::new("true").run_with(Stdio::null(), limits).unwrap();
        assert_eq!(run.exceeded, None, "{:?}", run.peak_memory);
        std::hint::black_box(ballast);
    }
}
