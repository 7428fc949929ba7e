//! Creates workspaces and problems.

mod companion;
mod draft;
mod functions;
mod import;
mod init;
mod layout;
mod name;
mod new;
mod template;

pub use companion::Document;
pub(crate) use draft::is_starter_helper;
pub use draft::{Starter, one_line};
pub use import::Imported;
pub use init::{Initialized, init};
pub use new::NewProblem;
