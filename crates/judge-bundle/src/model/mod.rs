//! The data that passes between the stages. Nothing here depends on a stage.

mod cfg;
mod edition;
mod environment;
mod error;
pub(crate) mod lints;
pub(crate) mod nesting;
mod options;
mod platform;
mod program;
mod source;
mod strip;

pub(crate) use self::cfg::{Cfg, Truth};
pub use self::edition::Edition;
pub(crate) use self::environment::Environment;
pub use self::error::Error;
pub(crate) use self::error::{Result, SpannedError};
pub(crate) use self::options::Origins;
pub use self::options::{Bundle, Options, Origin, Package, ProvidedCrate, Size, System};
pub(crate) use self::platform::Platforms;
pub(crate) use self::program::{BINARY, Crate, CrateId, Part, Program, Unit};
pub(crate) use self::source::{SourceFile, Sources};
