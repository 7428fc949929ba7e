//! Every program that solves one problem.

use crate::process::Program;
use crate::timing::run;
use anyhow::{Context, Result};
use judge_workspace::{Language, Problem, Toolchain, Workspace};
use std::path::Path;
use std::process::Command;

pub(crate) struct Builds {
    pub(crate) generator: Program,
    pub(crate) solution: Program,
    pub(crate) rivals: Vec<(String, Program)>,
}

pub(crate) fn judge() -> Command {
    Command::new(env!("CARGO_BIN_EXE_judge"))
}

impl Builds {
    pub(crate) fn make(
        workspace: &Workspace,
        problem: &Problem,
        scratch: &Path,
        others: Option<&Path>,
    ) -> Result<Self> {
        let name = &problem.name;
        for targets in ["--examples", "--bins"] {
            run(Command::new(env!("CARGO")).args([
                "build",
                "--release",
                targets,
                "-p",
                &problem.package,
            ]))?;
        }
        let release = workspace.target_dir().join("release");
        let example = |role| {
            let example = problem.example(role).with_context(|| format!("{name} has no {role}"))?;
            anyhow::Ok(Program::new(release.join("examples").join(example)))
        };
        let submission = |language: &str, compiler: &mut Command| {
            let source = scratch.join(format!("submission.{language}"));
            let binary = tempfile::tempdir_in(scratch)?.keep().join(name);
            std::fs::write(
                &source,
                run(judge().args(["bundle", name, "--stdout", "--lang", language]))?,
            )?;
            run(compiler.arg(source).arg("-o").arg(&binary))?;
            anyhow::Ok(Program::new(binary))
        };
        let profile = problem.judge.compiler(Language::Rust);
        let toolchain =
            profile.version.as_deref().and_then(Toolchain::of_version).or_else(Toolchain::local);
        let toolchain = toolchain.context("there is no rustc")?;
        let edition = format!("--edition={}", profile.editions[0]);
        let mut rivals = vec![
            (
                format!("Rust build, rustc {} -O", toolchain.version()),
                submission("rust", Command::new(toolchain.rustc()).args(["-O", &edition]))?,
            ),
            ("C++ build, g++ -O2".into(), submission("cpp", Command::new("g++").arg("-O2"))?),
            ("C++ build, g++ -O0".into(), submission("cpp", Command::new("g++").arg("-O0"))?),
            ("reference".into(), example("reference")?),
        ];
        if let Some(others) = others {
            let entries =
                others.read_dir().with_context(|| format!("cannot list {}", others.display()))?;
            let mut folders: Vec<_> =
                entries.flatten().map(|entry| entry.path()).chain([others.into()]).collect();
            folders.sort();
            for folder in folders.iter().filter(|folder| folder.join(name).is_file()) {
                let label = folder.file_name().unwrap_or_default().display().to_string();
                rivals.push((label, Program::new(folder.join(name))));
            }
        }
        Ok(Self {
            generator: example("generator")?,
            solution: Program::new(release.join(&problem.binary)),
            rivals,
        })
    }
}
