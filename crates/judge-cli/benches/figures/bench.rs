//! The problems to measure, and the programs and inputs that are made of them.

use crate::timing::run;
use anyhow::Result;
use judge_cargo::{Toolchain, Wanted};
use judge_problem::find::{Finder, Overrides, Workspace};
use judge_problem::{Language, Problem};
use judge_runner::Program;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub(crate) struct Bench {
    pub(crate) workspace: Workspace,
    /// Those with `bench-sizes`.
    pub(crate) problems: Vec<Problem>,
    /// Holds other programs, as `PROBLEM` or `LABEL/PROBLEM`.
    pub(crate) rivals: Option<PathBuf>,
    scratch: TempDir,
}

pub(crate) fn judge() -> Command {
    Command::new(env!("CARGO_BIN_EXE_judge"))
}

/// The source that `judge bundle` makes, unchecked.
pub(crate) fn bundle(problem: &Problem, flags: &[&str]) -> Result<Vec<u8>> {
    let mut judge = judge();
    judge.args(["bundle", &problem.name, "--no-verify", "--stdout"]).args(flags);
    run(judge.arg("--manifest-path").arg(&problem.sources.manifest_path))
}

pub(crate) fn problems_of(workspace: &Workspace) -> Result<Vec<Problem>> {
    let found = Finder::in_folder(workspace.root()).all(&Overrides::default())?;
    found.into_iter().map(|found| found.problem).collect()
}

impl Bench {
    pub(crate) fn new(rivals: Option<PathBuf>) -> Result<Self> {
        let workspace = Workspace::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml"))?;
        let mut problems = problems_of(&workspace)?;
        problems.retain(|problem| !problem.settings.bench_sizes.is_empty());
        Ok(Self { scratch: tempfile::tempdir()?, workspace, problems, rivals })
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// The generator's input of that size, which is made once.
    pub(crate) fn input(&self, problem: &Problem, size: u64) -> Result<PathBuf> {
        let path = self.scratch().join(format!("{}-{size}.in", problem.name));
        if !path.exists() {
            let generator =
                Program::helper(problem, judge_problem::Role::Generator, Problem::build_helper)?;
            run(generator.command().args(["1", &size.to_string()]).stdout(File::create(&path)?))?;
        }
        Ok(path)
    }

    /// The Rust file, compiled as its judge does, and that compiler's version.
    pub(crate) fn rust_file(&self, problem: &Problem) -> Result<(Program, String)> {
        let profile = problem.judge.compiler(Language::Rust);
        let toolchain =
            profile.version.as_deref().and_then(|it| Toolchain::installed(Wanted::Release(it)));
        let toolchain = toolchain.map_or_else(|| Toolchain::for_folder(&problem.folder), Ok)?;
        let edition = format!("--edition={}", profile.editions[0]);
        let source = bundle(problem, &["--lang", "rust"])?;
        let mut rustc = Command::new(toolchain.rustc());
        let program = self.compile("main.rs", &source, rustc.args(["-O", &edition]))?;
        Ok((program, toolchain.version().to_string()))
    }

    pub(crate) fn compile(
        &self,
        file: &str,
        source: &[u8],
        compiler: &mut Command,
    ) -> Result<Program> {
        let home = tempfile::tempdir_in(self.scratch())?;
        fs::write(home.path().join(file), source)?;
        run(compiler.args([file, "-o", "program"]).current_dir(&home))?;
        Ok(Program::temporary(home, "program"))
    }
}
