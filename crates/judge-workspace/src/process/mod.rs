//! Runs a program that cannot be trusted to stop, to read, or to clean up after itself.

mod dialogue;
mod os;
mod program;
mod run;

pub(crate) use dialogue::{Dialogue, Speaker, converse};
pub use os::{Children, take_charge};
pub use program::Program;
pub use run::{Limit, Limits, MEGABYTE, Run};
