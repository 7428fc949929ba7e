//! All of running that depends on the operating system.
//!
//! `supervise` runs a command until it ends, exceeds its limits or is told to stop.

#[cfg(unix)]
mod descendants;
#[cfg(unix)]
mod memory;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use portable::{Children, available_memory_mb, claim_children, largest_stack_mb};
#[cfg(not(unix))]
pub(crate) use portable::{Subreaper, supervise};
#[cfg(unix)]
pub(crate) use {descendants::Subreaper, unix::supervise};
#[cfg(unix)]
pub use {
    descendants::{Children, claim_children},
    memory::available_memory_mb,
    unix::largest_stack_mb,
};
