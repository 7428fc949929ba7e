//! Runs a program that cannot be trusted to stop, to read, or to clean up after itself.
//! Internal: its interface may change in any release.

mod dialogue;
mod os;
mod program;
mod run;

pub use dialogue::{Dialogue, Message, Speaker, converse};
pub use os::{Children, claim_children, largest_stack_mb};
pub use program::Program;
pub use run::{Limit, Limits, MEGABYTE, Run};
