//! Cases, in the forms in which people keep them.

mod files;
mod folder;
mod naming;

pub use files::{BrokenCase, Case};
pub use folder::CaseFolder;
