//! What a program may use, and what it did.

use std::process::ExitStatus;
use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// By the wall clock, so that a program that only waits is stopped too.
    pub time: Duration,
    pub memory_mb: Option<u64>,
    pub stack_mb: Option<u64>,
    pub output_mb: u64,
}

impl Limits {
    /// The output is still bounded, as it is held in memory.
    pub fn only_time(time: Duration) -> Self {
        Self { time, memory_mb: None, stack_mb: None, output_mb: 256 }
    }

    pub(super) fn output_bytes(self) -> usize {
        usize::try_from(self.output_mb.saturating_mul(MEGABYTE)).unwrap_or(usize::MAX)
    }

    pub(super) fn exceeded(
        self,
        time: Duration,
        memory: Option<u64>,
        output_len: usize,
    ) -> Option<Limit> {
        if output_len > self.output_bytes() {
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
pub enum Limit {
    Time,
    Memory,
    Output,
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
