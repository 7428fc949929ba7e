//! The time, memory and output that a program may use.

use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// By the wall clock, so that a program that only waits is stopped too.
    pub time: Duration,
    pub memory_mb: Option<u64>,
    pub stack_mb: Option<u64>,
    /// A cap on virtual memory, which also counts what is reserved and never used.
    pub address_space_mb: Option<u64>,
    pub output_mb: u64,
    /// Whether the output limit holds for the files that the program writes as well.
    pub limits_files: bool,
}

impl Limits {
    /// The output is still bounded, as it is held in memory.
    pub fn only_time(time: Duration) -> Self {
        Self {
            time,
            memory_mb: None,
            stack_mb: None,
            address_space_mb: None,
            output_mb: 256,
            limits_files: false,
        }
    }

    pub fn output_bytes(self) -> usize {
        usize::try_from(self.output_mb.saturating_mul(MEGABYTE)).unwrap_or(usize::MAX)
    }

    pub fn exceeded(self, time: Duration, memory: Option<u64>, output_len: usize) -> Option<Limit> {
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
