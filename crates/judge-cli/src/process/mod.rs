//! Runs a program that cannot be trusted to stop, to read, or to clean up after itself.

mod os;

use anyhow::{Context, Result};
use judge_workspace::Problem;
use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub(crate) use os::END_OF_INPUT_KEY;

pub(crate) const MEGABYTE: u64 = 1 << 20;
pub(crate) const OUTPUT_LIMIT_MB: u64 = 64;
/// The end of standard error is kept, because that is where a crash is explained.
const KEPT_STDERR_BYTES: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    path: OsString,
    arguments: Vec<String>,
}

impl Program {
    pub(crate) fn new(path: impl Into<OsString>) -> Self {
        Self { path: path.into(), arguments: Vec::new() }
    }

    pub(crate) fn with_arguments(&self, arguments: impl IntoIterator<Item = String>) -> Self {
        Self { path: self.path.clone(), arguments: arguments.into_iter().collect() }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        command
    }

    /// Runs the program with the file `input` as its standard input. When this returns, nothing
    /// that the program started is left running.
    pub(crate) fn run(&self, input: &Path, limits: Limits) -> Result<Run> {
        let input =
            File::open(input).with_context(|| format!("cannot read {}", input.display()))?;
        let mut command = self.command();
        command.stdin(input);
        let run = os::supervise(command, limits).with_context(|| {
            format!("cannot run `{}`; check its name and permissions", self.path.display())
        })?;
        let mut run = run.ok_or(Interrupted)?;
        run.stderr.drain(..run.stderr.len().saturating_sub(KEPT_STDERR_BYTES));
        Ok(run)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// By the wall clock, so that a program that only waits is stopped too.
    pub(crate) time: Duration,
    pub(crate) memory_mb: Option<u64>,
    #[cfg_attr(not(unix), expect(dead_code))]
    pub(crate) stack_mb: Option<u64>,
}

impl Limits {
    pub(crate) fn of(problem: &Problem) -> Self {
        Self {
            time: problem.time_limit(),
            memory_mb: problem.memory_limit_mb(),
            stack_mb: problem.stack_limit_mb(),
        }
    }

    pub(crate) fn only_time(time: Duration) -> Self {
        Self { time, memory_mb: None, stack_mb: None }
    }

    fn exceeded(self, time: Duration, memory: Option<u64>, output_len: usize) -> Option<Limit> {
        if output_len as u64 > OUTPUT_LIMIT_MB * MEGABYTE {
            Some(Limit::Output)
        } else if memory.zip(self.memory_mb).is_some_and(|(used, mb)| used.div_ceil(MEGABYTE) > mb)
        {
            Some(Limit::Memory)
        } else {
            (time > self.time).then_some(Limit::Time)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    Output,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: ExitStatus,
    pub(crate) exceeded: Option<Limit>,
    pub(crate) time: Duration,
    /// Resident bytes, where the system tells.
    pub(crate) peak_memory: Option<u64>,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

/// The user pressed Ctrl-C, or the like, during a run.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;
