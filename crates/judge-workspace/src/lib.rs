//! Finds the problems of a Cargo workspace. There is no list of them to maintain.
//! Internal: the interface may change in any release.

mod graph;
mod problem;
mod workspace;

pub use workspace::{Entry, FUNCTION_STYLE_ADVICE, Workspace};
