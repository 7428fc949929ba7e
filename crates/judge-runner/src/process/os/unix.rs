//! Supervises from one thread, which sleeps until there is output or the program ends.
#![allow(unsafe_code)]

use super::descendants::{ProcessTree, Subreaper};
use super::memory::{MemoryMeter, Peak, no_usage};
use crate::process::run::{Control, Run, Streams};
use judge_problem::{Limits, MEGABYTE};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

/// How often the limits are checked while the program is quiet.
const TICK: Duration = Duration::from_millis(10);

pub(crate) fn supervise(
    mut command: Command,
    streams: Streams,
    limits: Limits,
    control: &Control,
    subreaper: &Subreaper,
) -> io::Result<Run> {
    let ((mut stdout, stdout_end), (mut stderr, stderr_end)) = (Capture::new()?, Capture::new()?);
    match streams {
        Streams::Captured => command.stdout(stdout_end).stderr(stderr_end).process_group(0),
        Streams::OutputTo(pipe) => command.stdout(pipe).stderr(stderr_end).process_group(0),
        // Only the foreground process group may read the terminal, so the program stays in ours.
        Streams::Inherited => &mut command,
    };
    set_resource_limits(&mut command, limits, control.cpu_limit);
    let mut memory = MemoryMeter::attach(&mut command)?;
    let start = Instant::now();
    let tree = ProcessTree::start(command)?;
    let exited = exit_notifier(tree.leader);

    let mut next_sample = start.elapsed() + TICK;
    let (status, usage) = loop {
        wait_for_output_or_exit(exited.as_ref(), [&stdout, &stderr]);
        stdout.read_available();
        stderr.read_available();
        if stderr.bytes.len() > limits.output_bytes() {
            stderr.bytes.drain(..stderr.bytes.len() - limits.output_bytes() / 2);
        }
        if let Some(ended) = reap(tree.leader)? {
            break ended;
        }
        let time = start.elapsed();
        if time >= next_sample {
            let members = tree.members(subreaper);
            control.is_waiting.store(are_waiting_on_a_pipe(&members), SeqCst);
            memory.sample(members);
            next_sample = time + TICK;
        }
        if limits.exceeded(time, memory.sampled, stdout.bytes.len()).is_some()
            || control.stop.load(SeqCst)
        {
            kill_process(tree.leader, Signal::KILL)?;
        }
    };
    let time = start.elapsed();
    drop(tree);
    stdout.read_available();
    stderr.read_available();

    let spent = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let _ = control.cpu_time.set(spent(usage.ru_utime) + spent(usage.ru_stime));
    let Peak { own, shown: peak_memory } = memory.peak(&usage)?;
    let exceeded = limits.exceeded(time, own, stdout.bytes.len());
    Ok(Run { status, exceeded, time, peak_memory, stdout: stdout.bytes, stderr: stderr.bytes })
}

/// The system's upper bound on a stack. It is about 64 MB on macOS, and usually absent on Linux.
pub fn largest_stack_mb() -> Option<u64> {
    getrlimit(Resource::Stack).maximum.map(|bytes| bytes / MEGABYTE)
}

fn set_resource_limits(command: &mut Command, limits: Limits, cpu_limit: Option<Duration>) {
    let bytes = |mb: u64| mb.saturating_mul(MEGABYTE);
    // One byte more, so that the file's size shows that the limit was exceeded.
    let file_size = limits.limits_files.then(|| bytes(limits.output_mb).saturating_add(1));
    // macOS refuses a cap that is below what its shared libraries take.
    let address_space = limits.address_space_mb.filter(|_| cfg!(target_os = "linux"));
    let wanted = [
        (Resource::Core, Some(0)),
        (Resource::Stack, limits.stack_mb.map(bytes)),
        (Resource::As, address_space.map(bytes)),
        (Resource::Fsize, file_size),
        (Resource::Cpu, cpu_limit.map(|limit| limit.as_secs() + 2)),
    ];
    let allowed = wanted.map(|(resource, wanted)| {
        let (wanted, maximum) = (wanted?, getrlimit(resource).maximum);
        Some((resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum }))
    });
    let in_child = move || {
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(allowed
            .iter()
            .flatten()
            .try_for_each(|&(resource, limit)| setrlimit(resource, limit))?)
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(in_child) };
}

/// Whether Linux says that one of the processes sleeps in a read or a write of a pipe, and that the
/// others only wait too. A shell that reads from a busy child of its own is still at work.
fn are_waiting_on_a_pipe(members: &[Pid]) -> bool {
    let place = |pid| std::fs::read_to_string(format!("/proc/{pid}/wchan")).unwrap_or_default();
    let places: Vec<_> = members.iter().map(place).collect();
    places.iter().any(|place| place.contains("pipe"))
        && places.iter().all(|place| place.contains("pipe") || place.contains("wait"))
}

/// A descriptor that is readable once `pid` has ended, on a system that offers this.
fn exit_notifier(
    #[cfg_attr(not(target_os = "linux"), expect(unused))] pid: Pid,
) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

fn wait_for_output_or_exit(exited: Option<&OwnedFd>, captures: [&Capture; 2]) {
    let pipes = captures.into_iter().filter_map(|capture| Some(capture.pipe.as_ref()?.as_fd()));
    let sources = pipes.chain(exited.map(AsFd::as_fd));
    let mut sources: Vec<_> =
        sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    // With nothing left to wait on, the end is probably near.
    let timeout = if sources.is_empty() { TICK / 50 } else { TICK };
    let _ = poll(&mut sources, Timespec::try_from(timeout).ok().as_ref());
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
    fn read_available(&mut self) {
        let Some(pipe) = &self.pipe else { return };
        if pipe.take(MEGABYTE).read_to_end(&mut self.bytes).is_ok_and(|len| (len as u64) < MEGABYTE)
        {
            self.pipe = None;
        }
    }
}
