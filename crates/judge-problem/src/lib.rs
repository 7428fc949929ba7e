//! A problem as a plain value: its sources, cases, judge and settings. Only [`find`] knows where a
//! problem comes from. Internal: the interface may change in any release.

mod build;
mod case;
mod compare;
pub mod digest;
pub mod find;
mod judges;
mod limits;
mod paths;
mod problem;
mod settings;
mod sources;
mod suggest;
pub mod text;

pub use build::{BuildFailed, Built, Profile, build_solutions};
pub use case::{BrokenCase, Case, Cases, Data};
pub use compare::{Comparison, Excerpt, Mismatch, NearMiss};
pub use judges::{Compiler, Judge, Judges, Language, ProvidedCrate, System};
pub use limits::{Limit, Limits, MEGABYTE};
pub use paths::{path_list, relative_path, short_path};
pub use problem::Problem;
pub use settings::{FileName, Lengths, Role, Settings, SnapshotStreams};
pub use sources::{EntryPoint, Example, LocalPackage, Sources};
pub use suggest::{UsageError, judge_command, unknown};
