//! Bundles whole workspaces, and compares what they print with what Cargo's own build prints.

mod dependencies;
mod errors;
mod judges;
mod output;
mod programs;
mod registry;
mod workspace;
