//! All of running that depends on the operating system.
//!
//! `supervise` runs a command until it ends, exceeds its limits or is told to stop. Its standard
//! output is kept, unless a pipe is given for it.

#[cfg(unix)]
mod family;
#[cfg(unix)]
mod memory;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub use family::{Children, take_charge};
#[cfg(not(unix))]
pub use portable::{Children, take_charge};
#[cfg(not(unix))]
pub(super) use portable::{Orphanage, supervise};
#[cfg(unix)]
pub(super) use {family::Orphanage, unix::supervise};
