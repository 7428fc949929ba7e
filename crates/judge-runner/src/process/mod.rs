//! Runs a program that cannot be trusted to stop, to read, or to clean up after itself.

mod dialogue;
mod os;
mod program;
mod run;

pub(crate) use dialogue::{Dialogue, converse};
pub use dialogue::{Message, Speaker};
pub use os::{Children, available_memory_mb, claim_children, largest_stack_mb};
pub use program::Program;
pub use run::Run;
