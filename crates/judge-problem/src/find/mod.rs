//! Finds the problems that the user means. Only this module knows whether one is a package's
//! target or a loose file, and which tool stored its cases.
//!
//! `tree`, `locate` and `names` turn a folder, a file or a name into candidates. For each,
//! `evidence` gathers its settings, links and other tools' `records`, and `describe` ranks
//! those into a problem.

mod candidate;
mod cases;
mod comments;
mod config;
mod describe;
mod evidence;
mod files;
mod finder;
mod found;
pub mod link;
mod listing;
mod locate;
mod loose;
mod loose_package;
mod names;
mod overrides;
mod pattern;
mod records;
mod solution;
mod source;
mod tree;
mod workspace;

pub use finder::Finder;
pub use found::Found;
pub use overrides::Overrides;
pub use workspace::{FUNCTION_STYLE_ADVICE, Workspace};
