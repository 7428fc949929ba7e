//! Turns the engine's events, outcomes and errors into text with colour codes.

pub(crate) mod advice;
pub(crate) mod builds;
mod errors;
mod events;
mod snapshots;
mod streams;
pub(crate) mod stress;
pub(crate) mod summary;
mod text;
pub(crate) mod verdict;

pub(crate) use errors::error;
pub(crate) use events::Printer;
