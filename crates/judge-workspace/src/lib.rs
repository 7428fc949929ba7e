//! What the `judge` command and the test kit share, so that both see the same problems and give
//! the same verdicts. Internal to those two: its interface may change in any release.

pub mod cargo;
mod case;
mod compare;
pub mod digest;
mod judges;
mod problem;
pub mod process;
pub mod report;
mod rules;
pub mod snapshot;
mod sources;
mod suggest;
mod verdict;
mod workspace;

pub use case::{BrokenCase, Case, CaseFolder};
pub use compare::{Comparison, Mismatch};
pub use judges::{Compiler, Judge, Judges, Language, ProvidedCrate, System};
pub use problem::Problem;
pub use rules::Rules;
pub use sources::local_sources;
pub use suggest::{UsageError, unknown};
pub use verdict::{Judged, Verdict};
pub use workspace::Workspace;
