//! Judges a program on a case, and says why it failed. The `judge` command and the test kit share
//! this, so that both give the same verdicts. Internal: the interface may change in any release.

mod files;
mod functions;
pub mod report;
mod rules;
pub mod snapshot;
mod testlib;
mod verdict;

pub use files::Files;
pub use rules::Rules;
pub use verdict::{Judged, Verdict};
