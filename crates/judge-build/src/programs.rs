//! Builds a problem's programs, with its features and its judge's `cfg` names.

use crate::flags::{add_rustflags, rustflags};
use crate::folder::BuildFolder;
use anyhow::{Context, Result, anyhow, ensure};
use judge_cargo::Cargo;
use judge_problem::{Problem, Role, short_path};
use judge_runner::Program;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{IsTerminal, stderr};
use std::path::Path;
use std::process::Stdio;

/// Cargo failed, and has printed why.
#[derive(Debug, thiserror::Error)]
#[error("{name} does not build; fix the errors above{advice}")]
pub struct BuildFailed {
    name: String,
    advice: String,
}

impl BuildFailed {
    pub fn of(problem: &Problem) -> Self {
        Self { name: problem.name.clone(), advice: String::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Release,
    /// With overflow checks and debug assertions. It is optimised all the same, so that the
    /// problem's limits still mean something.
    Checked,
}

impl Profile {
    /// For `cargo build`.
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Release => &["--release"],
            Self::Checked => &[
                "--release",
                "--config=profile.release.overflow-checks=true",
                "--config=profile.release.debug-assertions=true",
            ],
        }
    }
}

/// A program for Cargo to build.
struct Target<'a> {
    problem: &'a Problem,
    /// `bin` or `example`.
    kind: &'static str,
    name: &'a str,
    /// What an error calls it.
    title: String,
}

pub fn solution(problem: &Problem, profile: Profile) -> Result<Program> {
    ensure!(
        problem.sources.entry_point != judge_problem::EntryPoint::Functions,
        "{} is function-style, and only `judge test` runs the cases of such a problem",
        problem.name
    );
    solutions(&[problem], profile).remove(0)
}

/// Each problem's program, in their order. Problems that can share a Cargo command do, which keeps
/// all processors busy.
pub fn solutions(problems: &[&Problem], profile: Profile) -> Vec<Result<Program>> {
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for (place, &problem) in problems.iter().enumerate() {
        let sources = &problem.sources;
        // Cargo applies feature flags to every package that it is given.
        let has_flags = !sources.features.is_empty() || sources.no_default_features;
        let flags =
            has_flags.then_some((&sources.package, &sources.features, sources.no_default_features));
        let key = (&sources.workspace_root, &sources.batch_key, flags, rustflags(problem));
        let target =
            Target { problem, kind: "bin", name: &sources.binary, title: problem.name.clone() };
        batches.entry(key).or_default().push((place, target));
    }
    let built = batches.into_values().flat_map(|batch| {
        let (places, targets): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        places.into_iter().zip(build(&targets, profile.arguments()))
    });
    built.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// The command or the example that plays `role`. A command, a checker and an interactor run in
/// the problem's folder.
///
/// An example gets the dev profile, which makes a reference's overflow a failure instead of a
/// wrong answer.
pub fn helper(problem: &Problem, role: Role) -> Result<Program> {
    let program = match (problem.settings.command(role), problem.examples.get(&role)) {
        (Some(line), _) => Program::parse(line).map_err(|reason| {
            anyhow!("fix `{role}` in {}: {reason}", short_path(&problem.settings_file))
        })?,
        (None, Some(example)) => {
            let features =
                example.required_features.iter().map(|name| format!("--features={name}"));
            let title = example.name.clone();
            let target = Target { problem, kind: "example", name: &example.name, title };
            build(&[target], &features.collect::<Vec<_>>()).remove(0)?
        }
        (None, None) => {
            let mut path = problem.example_prefix.clone().into_os_string();
            path.push(format!("{role}.rs"));
            let (name, path) = (&problem.name, short_path(path.as_ref()));
            return Err(anyhow!("{name} has no `{role}` program; write {path}"));
        }
    };
    let needs_folder = problem.settings.command(role).is_some()
        || [Role::Checker, Role::Interactor].contains(&role);
    Ok(if needs_folder { program.in_folder(&problem.folder) } else { program })
}

/// Builds `targets` with one Cargo command, which has the first one's features and flags.
fn build(targets: &[Target], arguments: &[impl AsRef<str>]) -> Vec<Result<Program>> {
    let problem = targets[0].problem;
    let sources = &problem.sources;
    let cargo = Cargo::new(&sources.manifest_path)
        .with_features(&sources.features, sources.no_default_features);
    let subcommand = if sources.rustc_flags.is_empty() { "build" } else { "rustc" };
    let mut command = match stderr().is_terminal() {
        true => cargo.command_with_progress(subcommand),
        false => cargo.command(subcommand),
    };
    command.args(["--message-format=json-render-diagnostics", "--keep-going"]);
    command.args(arguments.iter().map(AsRef::as_ref)).stderr(Stdio::inherit());
    let selection = targets.iter().flat_map(|Target { problem, kind, name, .. }| {
        [format!("--package={}", problem.sources.package), format!("--{kind}={name}")]
    });
    add_rustflags(command.args(selection.collect::<BTreeSet<_>>()), problem);
    if !sources.rustc_flags.is_empty() {
        command.arg("--").args(&sources.rustc_flags);
    }
    let built = BuildFolder::native(problem).build(|folder| {
        let artifacts = judge_cargo::compile(&mut command, folder)?.artifacts;
        let program = |target: &Target| {
            let own = artifacts.iter().filter(|artifact| artifact.target.name == target.name);
            match own.filter_map(|artifact| artifact.executable.as_ref()).next_back() {
                Some(executable) => copy_out(executable.as_ref()),
                None => Err(failure(target).into()),
            }
        };
        Ok(targets.iter().map(program).collect())
    });
    built.unwrap_or_else(|error| targets.iter().map(|_| Err(anyhow!("{error:#}"))).collect())
}

fn failure(target: &Target) -> BuildFailed {
    let advice = target.problem.sources.build_advice.as_ref().map(|advice| format!(". {advice}"));
    BuildFailed { name: target.title.clone(), advice: advice.unwrap_or_default() }
}

/// The next build may replace the file, since another package's program can have the same name.
fn copy_out(executable: &Path) -> Result<Program> {
    let (home, file) = (tempfile::tempdir()?, executable.file_name().unwrap_or_default());
    fs::copy(executable, home.path().join(file))
        .with_context(|| format!("cannot copy {}", executable.display()))?;
    Ok(Program::temporary(home, file))
}
