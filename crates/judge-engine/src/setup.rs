//! Fetches toolchains ahead of the check that would.

use crate::submission::cpp_library;
use crate::{Engine, Result};
use judge_cargo::{Toolchain, Wanted};
use judge_cpp::Library;
use judge_problem::{Judge, Language};

/// What the file of a problem needs beside the user's own Rust.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// A judge's version of Rust.
    Rust(String),
    /// The Rust and the standard library from which C++ files are made.
    Cpp,
}

impl Tool {
    /// What a file in `language` needs for `judge`, if anything.
    pub fn of(judge: &Judge, language: Language) -> Option<Self> {
        match language {
            Language::Cpp => Some(Self::Cpp),
            Language::Rust => judge.compiler(language).version.clone().map(Self::Rust),
        }
    }
}

impl Engine<'_> {
    /// Makes sure that `tool` is there, even if fetching it has just failed.
    pub fn set_up(self, tool: &Tool) -> Result<Toolchain> {
        let fetch = |wanted| Toolchain::fetch(wanted, self.finder.here());
        match tool {
            Tool::Rust(version) => Ok(fetch(Wanted::Release(version))?),
            Tool::Cpp => {
                let toolchain = fetch(Wanted::WithSource(Library::RUST_VERSION))?;
                cpp_library(&toolchain, self.reporter)?;
                Ok(toolchain)
            }
        }
    }
}
