//! Joins a plain Rust library to a judge that supplies `main` and calls the solution's functions.
//! Internal: the interface may change in any release.
//!
//! Data flows one way: `solution` and `grader` read the two sides into the `model`, `pairing`
//! checks one against the other, and `glue` writes the code between them.

mod compiler;
mod glue;
mod grader;
mod interface;
mod model;
mod pairing;
mod solution;
mod stubs;
mod suggest;
mod table;

pub use compiler::Compiler;
pub use glue::Route;
pub use interface::Interface;
pub use pairing::Lengths;
pub use stubs::Stubs;
pub use table::{Columns, Sample};
