//! Builds a problem's programs with Cargo.

mod folder;

pub(crate) use folder::{BuildFolder, lock};

use crate::process::Program;
use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use judge_workspace::Problem;
use std::io::{IsTerminal, stderr};
use std::process::{Command, Stdio};

pub(crate) fn solution(problem: &Problem) -> Result<Program> {
    build(problem, &["--release", "--bin"], &problem.binary)
}

/// The example that plays `role`. The dev profile shares its dependencies with `cargo test`, and
/// makes a reference's overflow a failure instead of a wrong answer.
pub(crate) fn example(problem: &Problem, role: &str) -> Result<Program> {
    let name = &problem.name;
    let example = problem.example(role).with_context(|| {
        format!(
            "{name} has no `{role}` program; write examples/{role}.rs in its crate, and add to its \
             Cargo.toml:\n  [[example]]\n  name = \"{name}-{role}\"\n  path = \"examples/{role}.rs\""
        )
    })?;
    build(problem, &["--example"], example)
}

fn build(problem: &Problem, flags: &[&str], target: &str) -> Result<Program> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--message-format=json-render-diagnostics"]).args(flags).arg(target);
    cargo.arg("--manifest-path").arg(&problem.manifest_path).args(["--package", &problem.package]);
    cargo.args(problem.features.iter().map(|name| format!("--features={name}")));
    cargo.args(problem.no_default_features.then_some("--no-default-features"));
    if !stderr().is_terminal() {
        cargo.arg("--quiet");
    }
    let built = cargo.stderr(Stdio::inherit()).output().context("cannot run Cargo")?;
    ensure!(built.status.success(), "{target} does not build; fix the errors above");
    let executable = Message::parse_stream(&built.stdout[..]).find_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) if artifact.target.name == target => {
            artifact.executable
        }
        _ => None,
    });
    Ok(Program::new(executable.with_context(|| format!("Cargo built no program named {target}"))?))
}
