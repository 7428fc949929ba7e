//! Decides what may be written or removed.
//!
//! `judge` replaces or removes only a file that it wrote and that nobody has changed since, or one
//! that the user named: a case with `add --force`, and a case's snapshot with `accept`. Nobody
//! ever sees half of a file.

mod cases;
mod files;
pub(crate) mod snapshots;
mod submissions;

pub(crate) use cases::{create_case, replace_case};
pub(crate) use files::create;
pub(crate) use submissions::{Sources, Submissions};
