//! All code that depends on the operating system.
//!
//! `supervise` runs a command within its limits, and gives `None` if the user interrupted it.

#[cfg(unix)]
mod family;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(super) use portable::supervise;
#[cfg(unix)]
pub(super) use unix::supervise;

pub(crate) const END_OF_INPUT_KEY: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
