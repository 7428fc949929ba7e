//! Tests for a problem crate, in a few lines. Never part of a submission.
//!
//! A problem's `tests/cases.rs` (with `harness = false`) is just
//!
//! ```text
//! fn main() {
//!     judge_testkit::solution!().test_cases()
//! }
//! ```

mod cases;
mod failure;
mod generator;
mod solution;

pub use fastrand::Rng;
pub use generator::run_generator;
pub use solution::Solution;

/// The [`Solution`] of the package whose integration test this is.
#[macro_export]
macro_rules! solution {
    () => {
        $crate::Solution::new(
            env!("CARGO_PKG_NAME"),
            env!("CARGO_MANIFEST_DIR"),
            env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME"))),
        )
    };
}
