//! Builds a problem's solution and helper programs with Cargo.
//! Internal: the interface may change in any release.

mod dep_info;
mod flags;
mod folder;
mod programs;

pub use flags::{add_rustflags, stack_flag};
pub use folder::{BuildFolder, lock};
pub use programs::{BuildFailed, Profile, helper, solution, solutions};
