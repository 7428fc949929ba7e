//! What a program did.

use judge_problem::Limit;
use std::io::PipeWriter;
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Where a program's standard output and standard error go.
pub(crate) enum Streams {
    /// Both are kept in the [`Run`].
    Captured,
    /// Only standard error is kept.
    OutputTo(PipeWriter),
    /// Both are this process's own, and the program may read the terminal.
    Inherited,
}

/// What the supervisor of one side of a dialogue shares with the other threads.
#[derive(Default)]
pub(crate) struct Control {
    /// Set to end the program.
    pub(crate) stop: AtomicBool,
    /// The processor time after which the system ends the program.
    pub(crate) cpu_limit: Option<Duration>,
    /// Whether the program was waiting on a pipe at the last look. Only Linux tells.
    pub(crate) is_waiting: AtomicBool,
    /// The processor time that it used, once it has ended, where the system tells.
    pub(crate) cpu_time: OnceLock<Duration>,
}

#[derive(Debug)]
pub struct Run {
    pub status: ExitStatus,
    pub exceeded: Option<Limit>,
    pub time: Duration,
    /// Resident bytes, where the system tells.
    pub peak_memory: Option<u64>,
    pub stdout: Vec<u8>,
    /// Past the output limit only the end is kept, because that is where a crash is explained.
    pub stderr: Vec<u8>,
}

impl Run {
    pub fn ended_well(&self) -> bool {
        self.exceeded.is_none() && self.status.success()
    }
}
