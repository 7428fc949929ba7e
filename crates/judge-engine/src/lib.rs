//! Tests, bundles, stresses, records and creates problems. Each of these is a method of [`Engine`]
//! that returns a typed outcome, and reports [`Event`]s on the way. Nothing here prints.
//! Internal: the interface may change in any release.

// Each module imports only those above it, except that events and errors carry the others' outcomes.

pub mod interrupt;

mod error;
mod event;

mod store;

mod panics;
mod sub_cases;

mod cases;
mod programs;

mod audit;
mod outdated;

mod selection;

mod submission;

mod contestant;

mod tally;

mod accept;
mod add;
mod bundle;
mod create;
mod run;
mod setup;
mod stress;
mod test;

mod check;

pub use accept::SnapshotEdit;
pub use add::{Addition, NewCase};
pub use audit::{Findings, SnapshotFault, TotalTime};
pub use bundle::{BundleOptions, Bundled, Bundles, Destination, Verification};
pub use contestant::Subject;
pub use create::{Document, Imported, Initialized, NewProblem, Starter, init, one_line};
pub use error::{Advice, Error, Result};
pub use event::{Event, Reporter};
pub use run::{Attached, Input, Ran};
pub use selection::without_outputs;
pub use setup::Tool;
pub use store::{STAGING_PREFIX, SnapshotWrite};
pub use stress::{
    Counterexample, Evidence, Given, SavedCase, StressFailure, StressOptions, Stressed,
};
pub use sub_cases::SubCase;
pub use submission::{Choices, LocalCompiler, Refusal, RefusalCause, TooLarge};
pub use tally::{CaseOutcome, FailedCase, Tally, Totals};
pub use test::TestOptions;

use judge_problem::find::Finder;

/// Works on the problems that `finder` knows, and tells `reporter` what happens.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub finder: &'a Finder,
    pub reporter: Reporter<'a>,
}
