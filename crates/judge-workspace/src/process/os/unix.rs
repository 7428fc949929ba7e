//! Supervises from one thread, which sleeps until there is output or the program ends.
#![allow(unsafe_code)]

use super::family::{Family, Orphanage};
use super::memory::{Gauge, Peak, no_usage};
use crate::process::run::{Limits, MEGABYTE, Run};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// How often the limits are checked while the program is quiet.
const TICK: Duration = Duration::from_millis(10);

pub(in crate::process) fn supervise(
    mut command: Command,
    output: Option<PipeWriter>,
    limits: Limits,
    stop: &AtomicBool,
    orphanage: &Orphanage,
) -> io::Result<Run> {
    let ((mut stdout, stdout_end), (mut stderr, stderr_end)) = (Capture::new()?, Capture::new()?);
    command.stdout(output.unwrap_or(stdout_end)).stderr(stderr_end);
    confine(&mut command, limits);
    let mut memory = Gauge::attach(&mut command)?;
    let start = Instant::now();
    let family = Family::start(command)?;
    let ending = ending_of(family.leader);

    let mut next_sample = start.elapsed() + TICK;
    let (status, usage) = loop {
        wait_for_news(ending.as_ref(), [&stdout, &stderr]);
        stdout.take_some();
        stderr.take_some();
        if stderr.bytes.len() > limits.output_bytes() {
            stderr.bytes.drain(..stderr.bytes.len() - limits.output_bytes() / 2);
        }
        if let Some(ended) = reap(family.leader)? {
            break ended;
        }
        let time = start.elapsed();
        if time >= next_sample {
            memory.sample(family.members(orphanage));
            next_sample = time + TICK;
        }
        if limits.exceeded(time, memory.sampled, stdout.bytes.len()).is_some() || stop.load(SeqCst)
        {
            kill_process(family.leader, Signal::KILL)?;
        }
    };
    let time = start.elapsed();
    drop(family);
    stdout.take_some();
    stderr.take_some();

    let Peak { own, shown: peak_memory } = memory.peak(&usage)?;
    let exceeded = limits.exceeded(time, own, stdout.bytes.len());
    Ok(Run { status, exceeded, time, peak_memory, stdout: stdout.bytes, stderr: stderr.bytes })
}

fn confine(command: &mut Command, limits: Limits) {
    let stack = limits.stack_mb.map(|mb| {
        let maximum = getrlimit(Resource::Stack).maximum;
        Rlimit {
            current: Some(mb.saturating_mul(MEGABYTE).min(maximum.unwrap_or(u64::MAX))),
            maximum,
        }
    });
    let in_child = move || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        Ok(stack.map_or(Ok(()), |stack| setrlimit(Resource::Stack, stack))?)
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(in_child) };
}

/// Readable once `pid` has ended, on a system that offers this.
fn ending_of(#[cfg_attr(not(target_os = "linux"), expect(unused))] pid: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

fn wait_for_news(ending: Option<&OwnedFd>, captures: [&Capture; 2]) {
    let pipes = captures.into_iter().filter_map(|capture| Some(capture.pipe.as_ref()?.as_fd()));
    let sources = pipes.chain(ending.map(AsFd::as_fd));
    let mut sources: Vec<_> =
        sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    // With nothing left to wait on, the end is probably near.
    let patience = if sources.is_empty() { TICK / 50 } else { TICK };
    let _ = poll(&mut sources, Timespec::try_from(patience).ok().as_ref());
}

/// How `pid` ended, if it has.
fn reap(pid: Pid) -> io::Result<Option<(ExitStatus, libc::rusage)>> {
    let (mut status, mut usage) = (0, no_usage());
    // SAFETY: both pointers are to live locals. Neither std nor rustix offers `wait4`.
    match unsafe { libc::wait4(pid.as_raw_pid(), &mut status, libc::WNOHANG, &mut usage) } {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some((ExitStatus::from_raw(status), usage))),
    }
}

struct Capture {
    /// `None` after the end of the stream.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Capture {
    fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Self { pipe: Some(reader), bytes: Vec::new() }, writer))
    }

    /// Takes all that a pipe can hold, but no more, so that a flood cannot keep us here.
    fn take_some(&mut self) {
        let Some(pipe) = &self.pipe else { return };
        if pipe.take(MEGABYTE).read_to_end(&mut self.bytes).is_ok_and(|len| (len as u64) < MEGABYTE)
        {
            self.pipe = None;
        }
    }
}
