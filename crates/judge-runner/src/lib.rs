//! Runs a program within limits, and judges the run. The `judge` command and the test kit share
//! this, so that both give the same verdicts. Internal: the interface may change in any release.

mod error;
mod files;
mod functions;
mod helpers;
mod process;
mod rules;
pub mod snapshot;
mod testlib;
mod verdict;

pub use error::{Error, NoVerdict};
pub use files::Files;
pub use process::{
    Children, Message, Program, Run, Speaker, available_memory_mb, claim_children, largest_stack_mb,
};
pub use rules::Rules;
pub use verdict::{Judged, Ruling, Verdict};
