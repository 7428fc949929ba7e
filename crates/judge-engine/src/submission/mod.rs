//! The one file that goes to a judge: generating it, compiling it as the judge does, checking it.

mod blame;
mod compile;
mod compiler;
mod cpp;
mod functions;
mod generate;
mod provided;
mod refusal;
mod request;
mod rust;
mod size;
mod verify;

pub(crate) use compile::Compiled;
pub use compiler::LocalCompiler;
pub(crate) use cpp::library as cpp_library;
pub use refusal::{Refusal, RefusalCause};
pub use request::Choices;
pub(crate) use request::{Request, Submission};
pub use size::TooLarge;
