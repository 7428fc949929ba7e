//! Cases, in the forms in which people keep them.

mod data;
mod folder;
mod list;
mod naming;

pub use data::{BrokenCase, Case, Data};
pub use list::Cases;
