//! The one file that goes to a judge: generating it, compiling it as the judge does, checking it.

mod blame;
mod choices;
mod compile;
mod compiler;
mod cpp;
mod functions;
mod generate;
mod provided;
mod request;
mod rust;
mod size;
mod verify;

pub(crate) use blame::FailsACase;
pub(crate) use choices::Choices;
pub(crate) use compile::Compiled;
pub(crate) use request::{Request, Submission};
