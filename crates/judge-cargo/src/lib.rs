//! Finds and fetches toolchains, writes scratch packages, runs Cargo and reads what it reports.
//! No other crate does any of these. Internal: the interface may change in any release.

// Each module imports only those above it.

mod error;
mod events;
mod files;

mod cache;
mod config;
mod environment;

mod toolchain;

mod cargo;
mod scratch;
pub mod tree;

mod compilation;
mod inputs;

mod folder;

pub mod program;

pub use cache::{cache_folder, is_downloaded};
pub use cargo::Cargo;
pub use compilation::Compilation;
pub use config::go_offline;
pub use environment::seal;
pub use error::Error;
pub use events::{Event, listen};
pub use files::{last_change, lock};
pub use folder::BuildFolder;
pub use scratch::{Dependency, Package, Scratch, TargetKind};
pub use toolchain::{Toolchain, Wanted};
