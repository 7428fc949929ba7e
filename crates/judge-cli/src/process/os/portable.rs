//! Supervises with std alone: no memory figure, and only the program itself is stopped.

use crate::process::{KEPT_STDERR_BYTES, Limits, Run};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::Command;
use std::time::{Duration, Instant};

pub(in crate::process) fn supervise(
    mut command: Command,
    limits: Limits,
) -> io::Result<Option<Run>> {
    // Files, because a child that is left behind could hold a pipe open for ever.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let start = Instant::now();
    let mut child = command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let exceeded = loop {
        let has_ended = child.try_wait()?.is_some();
        let exceeded = limits.exceeded(start.elapsed(), None, stdout.metadata()?.len() as usize);
        if has_ended || exceeded.is_some() {
            break exceeded;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let time = start.elapsed();
    child.kill()?;
    Ok(Some(Run {
        status: child.wait()?,
        exceeded,
        time,
        peak_memory: None,
        stdout: tail(stdout, u64::MAX)?,
        stderr: tail(stderr, KEPT_STDERR_BYTES as u64)?,
    }))
}

fn tail(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let len = file.metadata()?.len();
    file.seek(SeekFrom::Start(len.saturating_sub(most)))?;
    let mut bytes = Vec::new();
    file.take(len).read_to_end(&mut bytes)?;
    Ok(bytes)
}
