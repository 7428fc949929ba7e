//! Supervises with std alone: no memory figure, and only the program itself is stopped.

use crate::process::run::{Control, Run, Streams};
use judge_problem::Limits;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

pub struct Children;

impl Children {
    /// Does nothing, since std cannot list them.
    pub fn kill_for_exit(&self) {}
}

pub fn claim_children() -> Children {
    Children
}

/// Windows fixes the stack's size when a program is linked, and has no upper bound here.
pub fn largest_stack_mb() -> Option<u64> {
    None
}

/// std cannot tell how much memory is free.
pub fn available_memory_mb() -> Option<u64> {
    None
}

pub(crate) struct Subreaper;

impl Subreaper {
    pub(crate) fn start() -> Self {
        Self
    }
}

pub(crate) fn supervise(
    mut command: Command,
    streams: Streams,
    limits: Limits,
    control: &Control,
    _: &Subreaper,
) -> io::Result<Run> {
    // Files, because a child that is left behind could hold a pipe open for ever.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    match streams {
        Streams::Captured => command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?),
        Streams::OutputTo(pipe) => command.stdout(pipe).stderr(stderr.try_clone()?),
        Streams::Inherited => &mut command,
    };
    let start = Instant::now();
    let mut child = command.spawn()?;
    drop(command);
    let exceeded = loop {
        let has_ended = child.try_wait()?.is_some();
        let exceeded = limits.exceeded(start.elapsed(), None, stdout.metadata()?.len() as usize);
        if has_ended || exceeded.is_some() || control.stop.load(SeqCst) {
            break exceeded;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let time = start.elapsed();
    child.kill()?;
    Ok(Run {
        status: child.wait()?,
        exceeded,
        time,
        peak_memory: None,
        stdout: tail(stdout, u64::MAX)?,
        stderr: tail(stderr, limits.output_bytes() as u64)?,
    })
}

fn tail(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let len = file.metadata()?.len();
    file.seek(SeekFrom::Start(len.saturating_sub(most)))?;
    let mut bytes = Vec::new();
    file.take(len).read_to_end(&mut bytes)?;
    Ok(bytes)
}
