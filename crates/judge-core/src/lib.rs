//! Checked, fast input and output for online-judge solutions.
//!
//! A solution is a function from [`Input`] to [`Output`]; its `main` passes it to [`run`].
//!
//! ```
//! use judge_core::{Input, Output, Result};
//!
//! fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
//!     let a: i64 = input.int("A")?;
//!     let b: i64 = input.int("B")?;
//!     output.line(a + b);
//!     Ok(())
//! }
//!
//! assert_eq!(judge_core::run_on("1 2\n", solve).stdout, "3\n");
//! ```

mod cases;
mod error;
pub mod gears;
mod input;
mod output;
mod platform;
mod print;
mod report;
mod run;

pub use cases::numbered_cases;
pub use error::{Error, Result};
pub use input::{Choices, Input};
pub use output::{Output, Print};
pub use print::decimals;
pub use run::{Outcome, run, run_on};
