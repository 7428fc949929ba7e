//! Supervises from one thread, which sleeps until there is output or the program ends.
#![allow(unsafe_code)]

use super::{family::Orphanage, signals::Signals};
use crate::process::{KEPT_STDERR_BYTES, Limits, MEGABYTE, Run};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit,
};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// How often the limits are checked while the program is quiet.
const TICK: Duration = Duration::from_millis(10);

pub(in crate::process) fn supervise(
    mut command: Command,
    limits: Limits,
) -> io::Result<Option<Run>> {
    let signals = Signals::hold()?;
    let orphanage = Orphanage::open();
    let ((mut stdout, stdout_end), (mut stderr, stderr_end)) = (Capture::new()?, Capture::new()?);
    command.stdout(stdout_end).stderr(stderr_end).process_group(0);
    confine(&mut command, limits);
    let start = Instant::now();
    let pid = Pid::from_child(&command.spawn()?);
    drop(command);

    let (mut sampled_memory, mut next_sample) = (0, TICK);
    let ended = loop {
        wait_for_news(&signals, [&stdout, &stderr]);
        stdout.take_some();
        stderr.take_some();
        stderr.bytes.drain(..stderr.bytes.len().saturating_sub(KEPT_STDERR_BYTES));
        if let Some(ended) = reap(pid, libc::WNOHANG)? {
            break Some(ended);
        }
        let time = start.elapsed();
        if time >= next_sample {
            sampled_memory = sampled_memory.max(orphanage.resident_memory());
            next_sample = time + TICK;
        }
        let exceeded = limits.exceeded(time, Some(sampled_memory), stdout.bytes.len());
        if exceeded.is_some() || signals.is_interrupted() {
            kill_process(pid, Signal::KILL)?;
            break reap(pid, 0)?;
        }
    };
    let time = start.elapsed();
    // Fails when the group is already empty.
    let _ = kill_process_group(pid, Signal::KILL);
    drop(orphanage);
    stdout.take_some();
    stderr.take_some();

    Ok(ended.filter(|_| !signals.is_interrupted()).map(|(status, peak_memory)| {
        let peak_memory = Some(peak_memory.max(sampled_memory));
        let exceeded = limits.exceeded(time, peak_memory, stdout.bytes.len());
        Run { status, exceeded, time, peak_memory, stdout: stdout.bytes, stderr: stderr.bytes }
    }))
}

/// Also makes std fork instead of sharing our memory until the exec, which would count our own
/// peak as the program's.
fn confine(command: &mut Command, limits: Limits) {
    let stack = limits.stack_mb.map(|mb| {
        let maximum = getrlimit(Resource::Stack).maximum;
        Rlimit {
            current: Some(mb.saturating_mul(MEGABYTE).min(maximum.unwrap_or(u64::MAX))),
            maximum,
        }
    });
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only hands freed pages back, which a fork would otherwise inherit and count.
    unsafe {
        libc::malloc_trim(0);
    }
    let in_child = move || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        Ok(stack.map_or(Ok(()), |stack| setrlimit(Resource::Stack, stack))?)
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(in_child) };
}

fn wait_for_news(signals: &Signals, captures: [&Capture; 2]) {
    let pipes = captures.into_iter().filter_map(|capture| Some(capture.pipe.as_ref()?.as_fd()));
    let sources = pipes.chain([signals.child_ended().as_fd()]);
    let mut sources: Vec<_> =
        sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    // A signal ends the wait with an error, and is news as well.
    let _ = poll(&mut sources, Timespec::try_from(TICK).ok().as_ref());
    signals.clear();
}

/// The exit status and peak resident bytes of `pid`, if it has ended.
fn reap(pid: Pid, options: libc::c_int) -> io::Result<Option<(ExitStatus, u64)>> {
    const PEAK_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so zeros are valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals. Neither std nor rustix offers `wait4`.
    match unsafe { libc::wait4(pid.as_raw_pid(), &mut status, options, &mut usage) } {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(None),
        _ => Ok(Some((ExitStatus::from_raw(status), usage.ru_maxrss as u64 * PEAK_UNIT))),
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
