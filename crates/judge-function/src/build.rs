//! A function-style problem's interface and native program.

use crate::compiler::Compiler;
use crate::glue::Route;
use crate::interface::Interface;
use crate::package::Shim;
use crate::table::Columns;
use anyhow::{Context, Result, ensure};
use judge_build::{BuildFailed, BuildFolder, Profile, add_rustflags};
use judge_cargo::Cargo;
use judge_problem::Problem;
use judge_runner::Program;
use std::env::consts::EXE_SUFFIX;
use std::process::{Command, Stdio};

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
    let shim = Shim::write(problem, &interface, Route::Native)?;
    let mut command = cargo(Cargo::new(&shim.manifest_path), "build", problem);
    command.args(profile.arguments()).stderr(Stdio::inherit());
    BuildFolder::native(problem).build(|folder| {
        let built = judge_cargo::compile(&mut command, folder)?;
        ensure!(built.succeeded, BuildFailed::of(problem));
        let artifact = built.artifacts.iter().rfind(|it| it.target.name == shim.name);
        let library =
            artifact.and_then(|it| it.filenames.first()).context("Cargo built no library")?;
        let (home, file) = (tempfile::tempdir()?, format!("solution{EXE_SUFFIX}"));
        interface.link(library.as_ref(), &home.path().join(&file))?;
        Ok(Program::temporary(home, file))
    })
}

/// If the library does not compile, rustc's words are more use than a failure to read it.
fn after_rustc<T>(problem: &Problem, read: Result<T>) -> Result<T> {
    read.or_else(|error| {
        let sources = &problem.sources;
        let own = Cargo::new(&sources.manifest_path)
            .with_features(&sources.features, sources.no_default_features);
        let mut command = cargo(own, "check", problem);
        let folder = problem.builds_dir().join("checks");
        let checked = judge_cargo::compile(command.arg("--lib"), &folder)?;
        if checked.succeeded {
            return Err(error);
        }
        eprintln!("{}", checked.diagnostics);
        Err(BuildFailed::of(problem).into())
    })
}

fn cargo(cargo: Cargo, subcommand: &str, problem: &Problem) -> Command {
    let mut command = cargo.command(subcommand);
    add_rustflags(command.arg("--message-format=json-render-diagnostics"), problem);
    // The builds folder may lie outside the reach of the user's Cargo configuration.
    command.current_dir(&problem.folder);
    command
}
