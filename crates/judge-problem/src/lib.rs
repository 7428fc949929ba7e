//! A problem as a plain value: its sources, cases, judge and settings. Nothing here knows where a
//! problem was found. Internal: the interface may change in any release.

mod case;
mod compare;
pub mod digest;
mod judges;
mod paths;
mod problem;
mod settings;
mod sources;
mod suggest;

pub use case::{BrokenCase, Case, Cases, Data};
pub use compare::{Comparison, Excerpt, Mismatch, NearMiss};
pub use judges::{Compiler, Judge, Judges, Language, ProvidedCrate, System};
pub use paths::{path_list, relative_path, short_path};
pub use problem::Problem;
pub use settings::{FileName, Lengths, Role, Settings, SnapshotStreams};
pub use sources::{Example, LocalPackage, Sources};
pub use suggest::{UsageError, judge_command, unknown};
