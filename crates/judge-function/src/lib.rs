//! Joins a plain Rust library to a judge that supplies `main` and calls the solution's functions.
//! Internal: the interface may change in any release.
//!
//! Data flows one way: `solution` and `grader` read the two sides into the `model`, `pairing`
//! checks one against the other, and `glue` writes the code between them. `build` does that for a
//! problem.
//!
//! The solution's signatures come from its syntax, and rustc confirms them, since the shim spells
//! each one out. The grader's come from the C++ compiler: `nm` lists its undefined functions, and
//! templates compiled after its text give the exact types, array bounds and struct layouts.
//! Natively the shim is a static library; for the submitted file, `judge-cpp` translates it. A
//! function with a struct in its signature is defined under its mangled name, so that the grader's
//! struct is not defined twice.

mod build;
mod compiler;
mod glue;
mod grader;
mod interface;
mod model;
mod package;
mod pairing;
mod solution;
mod stubs;
mod suggest;
mod table;

pub use build::native_program;
pub use compiler::Compiler;
pub use glue::Route;
pub use interface::Interface;
pub use package::Shim;
pub use stubs::Stubs;
pub use table::{Columns, Sample};
