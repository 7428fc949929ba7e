//! Compiles a submission with its judge's command, in an empty folder outside the workspace.

use super::order::{Order, Submission};
use super::provided;
use crate::process::Program;
use crate::terminal;
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use judge_workspace::Toolchain;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const SHOWN_DIAGNOSTIC_LINES: usize = 40;

pub(crate) struct Compiled {
    pub(crate) program: Program,
    /// The name and version of the compiler that was used.
    pub(crate) compiler: String,
    /// Says so if that is not the judge's version.
    pub(crate) caveat: Option<String>,
    _folder: TempDir,
}

pub(super) fn as_the_judge_does(order: &Order, submission: &Submission) -> Result<Compiled> {
    let (judge, profile) = (&order.judge().name, order.compiler());
    let source = format!("submission.{}", order.language.extension());
    let binary = format!("submission{EXE_SUFFIX}");
    let template = profile.command.replace("{edition}", &submission.edition);
    let command_line = template.replace("{source}", &source).replace("{binary}", &binary);
    let words = shlex::split(&command_line).unwrap_or_default();
    let (name, flags) = words.split_first().with_context(|| {
        format!("`{template}` is no command; fix [workspace.metadata.judge.{judge}]")
    })?;
    let path = locate(name, profile.version.as_deref());
    let version = version_of(&path).with_context(|| {
        format!("cannot run {name}; install it, or skip the check with --no-verify")
    })?;
    let compiler = format!("{name} {version}");
    let caveat = profile
        .version
        .as_ref()
        .filter(|wanted| !format!("{version}.").starts_with(&format!("{wanted}.")));
    let caveat = caveat.map(|wanted| {
        format!("{judge} has {name} {wanted}, which is not installed here; used {version} with its flags")
    });

    let _step = terminal::step(format_args!("compiling {} with {compiler}", order.problem.name));
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(&source), &submission.source)?;
    let mut command = Command::new(path);
    // The judge has no Cargo, so `env!` must not find its variables here either.
    for (variable, _) in
        env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CARGO_"))
    {
        command.env_remove(variable);
    }
    command.args(flags).current_dir(&folder);
    if name == "rustc" {
        command.args(profile.cfg.iter().map(|name| format!("--cfg={name}")));
    }
    let compiled = if submission.external_crates.is_empty() {
        command.output()?
    } else {
        let toolchain = profile.version.as_deref().and_then(Toolchain::of_version);
        let toolchain = toolchain.or_else(Toolchain::local).context("cannot run rustc")?;
        provided::compile(order, submission, &toolchain, &folder.path().join(&binary))?
    };
    ensure!(
        compiled.status.success(),
        "the file does not compile with {compiler} (`{command_line}`), though Cargo builds the \
         solution; avoid what that compiler lacks{}. `--no-verify --stdout` shows the file\n{}",
        if submission.edition.is_empty() { "" } else { " or try `--lang cpp`" },
        String::from_utf8_lossy(&compiled.stderr).lines().take(SHOWN_DIAGNOSTIC_LINES).format("\n")
    );
    Ok(Compiled {
        program: Program::new(folder.path().join(binary)),
        compiler,
        caveat,
        _folder: folder,
    })
}

/// Resolves `rustc` while still in the workspace, whose toolchain file may choose it.
fn locate(name: &str, version: Option<&str>) -> PathBuf {
    let toolchain = || version.and_then(Toolchain::of_version).or_else(Toolchain::local);
    (name == "rustc").then(toolchain).flatten().map_or(name.into(), |toolchain| toolchain.rustc())
}

fn version_of(compiler: &Path) -> Result<String> {
    let banner = Command::new(compiler).arg("--version").output()?.stdout;
    let banner = String::from_utf8_lossy(&banner);
    let is_version =
        |word: &&str| word.contains('.') && word.split('.').all(|part| part.parse::<u32>().is_ok());
    Ok(banner.split([' ', '\n', '-']).find(is_version).unwrap_or("(unknown version)").to_owned())
}
