//! What a program did.

use judge_problem::Limit;
use std::io::PipeWriter;
use std::process::ExitStatus;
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
