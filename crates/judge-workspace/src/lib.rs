//! What the `judge` command and the test kit share, so that both see the same problems and give
//! the same verdicts. Internal to those two: its interface may change in any release.

mod case;
mod compare;
mod judges;
mod problem;
mod suggest;
mod toolchain;
mod workspace;

pub use case::{BrokenCase, Case};
pub use compare::{Comparison, Mismatch};
pub use judges::{Compiler, Judge, Judges, Language, ProvidedCrate, System};
pub use problem::Problem;
pub use suggest::{UsageError, unknown};
pub use toolchain::Toolchain;
pub use workspace::Workspace;
