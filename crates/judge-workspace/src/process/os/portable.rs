//! Supervises with std alone: no memory figure, and only the program itself is stopped.

use crate::process::run::{Limits, Run};
use std::fs::File;
use std::io::{self, PipeWriter, Read, Seek, SeekFrom};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

pub struct Children;

pub fn take_charge() -> Children {
    Children
}

pub(in crate::process) struct Orphanage;

impl Orphanage {
    pub(in crate::process) fn open() -> Self {
        Self
    }
}

pub(in crate::process) fn supervise(
    mut command: Command,
    output: Option<PipeWriter>,
    limits: Limits,
    stop: &AtomicBool,
    _: &Orphanage,
) -> io::Result<Run> {
    // Files, because a child that is left behind could hold a pipe open for ever.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdout(output.map_or(Stdio::from(stdout.try_clone()?), Stdio::from));
    let start = Instant::now();
    let mut child = command.stderr(stderr.try_clone()?).spawn()?;
    drop(command);
    let exceeded = loop {
        let has_ended = child.try_wait()?.is_some();
        let exceeded = limits.exceeded(start.elapsed(), None, stdout.metadata()?.len() as usize);
        if has_ended || exceeded.is_some() || stop.load(SeqCst) {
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
