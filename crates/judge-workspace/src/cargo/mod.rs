//! Builds a problem's programs with Cargo, with its features and its judge's `cfg` names.

mod folder;

pub use folder::{BuildFolder, lock};

use crate::judges::Language;
use crate::problem::Problem;
use crate::process::Program;
use crate::report::short_path;
use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use std::io::{IsTerminal, stderr};
use std::process::{Command, Stdio};
use std::{env, fs};

pub fn solution(problem: &Problem) -> Result<Program> {
    build(problem, cargo(problem).args(["--release", "--bin"]), &problem.binary)
}

/// Optimised like [`solution`], so that the problem's limits still mean something.
pub fn solution_with_checks(problem: &Problem) -> Result<Program> {
    let checks = ["overflow-checks", "debug-assertions"];
    let checks = checks.map(|check| format!("--config=profile.release.{check}=true"));
    build(problem, cargo(problem).args(checks).args(["--release", "--bin"]), &problem.binary)
}

/// The example that plays `role`. The dev profile makes a reference's overflow a failure instead
/// of a wrong answer.
pub fn example(problem: &Problem, role: &str) -> Result<Program> {
    let example = problem.example_target(role).with_context(|| {
        let (name, folder) = (&problem.name, short_path(problem.folder()));
        format!("{name} has no `{role}` program; write examples/{role}.rs in {folder}")
    })?;
    let features = example.required_features.iter().map(|name| format!("--features={name}"));
    build(problem, cargo(problem).args(features).arg("--example"), &example.name)
}

fn cargo(problem: &Problem) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Cargo looks for its configuration from where it stands.
    cargo.current_dir(problem.folder());
    cargo.args([
        "build",
        "--message-format=json-render-diagnostics",
        "--package",
        &problem.package,
    ]);
    cargo.args(problem.features.iter().map(|name| format!("--features={name}")));
    cargo.args(problem.no_default_features.then_some("--no-default-features"));
    cargo.args((!stderr().is_terminal()).then_some("--quiet"));
    add_cfg(&mut cargo, &problem.judge.compiler(Language::Rust).cfg);
    cargo
}

/// For the libraries too, since on the judge they are in the same file.
fn add_cfg(cargo: &mut Command, cfg: &[String]) {
    if cfg.is_empty() {
        return;
    }
    let flags = cfg.iter().flat_map(|setting| {
        let name = setting.split('=').next().unwrap_or(setting);
        [format!("--cfg={setting}"), format!("--check-cfg=cfg({name},values(any()))")]
    });
    // Cargo takes its flags from the first of these three places that has any.
    let encoded = env::var("CARGO_ENCODED_RUSTFLAGS");
    let plain =
        || env::var("RUSTFLAGS").map(|own| own.split_whitespace().collect::<Vec<_>>().join("\x1f"));
    if let Ok(own) = encoded.or_else(|_| plain()) {
        let all: Vec<_> = [own].into_iter().filter(|own| !own.is_empty()).chain(flags).collect();
        cargo.env("CARGO_ENCODED_RUSTFLAGS", all.join("\x1f"));
    } else {
        let flags: serde_json::Value = flags.collect();
        cargo.arg(format!("--config=target.'cfg(all())'.rustflags={flags}"));
    }
}

/// The program is copied out before the next build may start, because another package's may have
/// the same file name.
fn build(problem: &Problem, cargo: &mut Command, target: &str) -> Result<Program> {
    BuildFolder::native(problem).build(|folder| {
        cargo.arg(target).arg("--target-dir").arg(folder).env("CARGO_BUILD_BUILD_DIR", folder);
        let built = cargo.stderr(Stdio::inherit()).output().context("cannot run Cargo")?;
        ensure!(built.status.success(), "{target} does not build; fix the errors above");
        let executable =
            Message::parse_stream(&built.stdout[..]).find_map(|message| match message {
                Ok(Message::CompilerArtifact(artifact)) if artifact.target.name == target => {
                    artifact.executable
                }
                _ => None,
            });
        let executable =
            executable.with_context(|| format!("Cargo built no program named {target}"))?;
        let (home, file) = (tempfile::tempdir()?, executable.file_name().unwrap_or(target));
        fs::copy(&executable, home.path().join(file))
            .with_context(|| format!("cannot copy {executable}"))?;
        Ok(Program::temporary(home, file))
    })
}
