//! A function-style problem's interface and native program.

use crate::compiler::Compiler;
use crate::glue::Route;
use crate::interface::Interface;
use crate::table::Columns;
use anyhow::Result;
use judge_problem::{Problem, Profile};
use judge_runner::Program;
use std::env::consts::EXE_SUFFIX;

impl Interface {
    pub fn of(problem: &Problem) -> Result<Self> {
        let compiler = Compiler::of(&problem.judge, problem.builds_dir().join("objects"))?;
        let grader = problem.settings.grader.as_ref().map(|path| problem.folder.join(path));
        let (library, lengths) = (&problem.sources.main_file, &problem.settings.lengths);
        after_rustc(problem, Self::read(library, grader.as_deref(), lengths, compiler))
    }
}

impl Columns {
    pub fn of(problem: &Problem) -> Result<Self> {
        after_rustc(problem, Self::read(&problem.sources.main_file))
    }
}

/// The solution as a static library, linked to its `main`.
pub fn native_program(problem: &Problem, profile: Profile) -> Result<Program> {
    let interface = Interface::of(problem)?;
    let library = problem.build_wrapper(interface.shim(Route::Native), profile)?;
    let (home, file) = (tempfile::tempdir()?, format!("solution{EXE_SUFFIX}"));
    interface.link(&library.folder.path().join(&library.file), &home.path().join(&file))?;
    Ok(Program::temporary(home, file))
}

/// If the library does not compile, rustc's words are more use than a failure to read it.
fn after_rustc<T>(problem: &Problem, read: Result<T>) -> Result<T> {
    read.or_else(|error| {
        problem.build_wrapper(String::new(), Profile::Release)?;
        Err(error)
    })
}
