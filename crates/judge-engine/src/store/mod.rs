//! Decides what may be written or removed.
//!
//! `judge` replaces or removes only a file that it wrote and that nobody has changed since, or one
//! that the user named: a case with `add --force`, a case's snapshot with `accept`, and the
//! workspace's manifest with `new`. Nobody ever sees half of a file.

mod cases;
mod files;
mod fingerprint;
mod folders;
mod manifest;
mod notes;
mod passes;
pub(crate) mod snapshots;
mod submissions;

pub(crate) use cases::{create_case, replace_case};
pub use files::STAGING_PREFIX;
pub(crate) use files::{create, remove};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use folders::{NewFolders, create_folder, place_folder, prepare_build};
pub(crate) use manifest::{RootManifest, WorkspaceLock, table_at};
pub(crate) use notes::is_new_note;
pub(crate) use passes::Pass;
pub use snapshots::SnapshotWrite;
pub(crate) use submissions::{Submissions, Withdrawal};
