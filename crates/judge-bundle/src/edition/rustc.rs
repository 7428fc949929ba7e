//! Has rustc check a draft of the bundle, for the questions that syntax cannot answer.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use super::diagnostics::{self, DRAFT, Finding};
use crate::cargo::{Build, cache};
use crate::model::{Edition, Error, Program};

/// An error that only the last pass before code generation finds, and that so stops rustc there.
const STOP: &str = "\n#[deny(non_snake_case)] fn __Stop() {}";

pub(super) struct Rustc<'a> {
    pub(super) build: &'a Build,
    pub(super) program: &'a Program,
}

impl Rustc<'_> {
    /// The errors in `source`, the places where one of `lints` applies, and a warning for each of
    /// `lints` that this rustc does not have.
    pub(super) fn lint(
        &self,
        source: &str,
        edition: Edition,
        lints: &[&str],
    ) -> Result<Vec<Finding>, Error> {
        // These two apply only to the flags that follow them.
        let lints = ["unknown_lints", "renamed_and_removed_lints"].iter().chain(lints);
        let forced = lints.map(|lint| format!("--force-warn={lint}"));
        let flags = ["--cap-lints=allow", "--emit=metadata"].map(String::from);
        self.ask(source, edition, forced.chain(flags))
    }

    /// What stops `source` from compiling.
    ///
    /// Lints such as `arithmetic_overflow` run only if code is asked for. None is written, as it
    /// would hold every static table in full.
    pub(super) fn errors(&self, source: &str, edition: Edition) -> Result<Vec<Finding>, Error> {
        let mut findings = self.ask(&format!("{source}{STOP}"), edition, ["--emit=obj".into()])?;
        findings.retain(|it| it.is_error() && it.start().is_some_and(|at| at < source.len()));
        Ok(findings)
    }

    fn ask(
        &self,
        source: &str,
        edition: Edition,
        flags: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Finding>, Error> {
        let rustc = self.build.rustc()?;
        // A static library needs no `main`, and gets no metadata file with the tables in it.
        let common =
            ["--error-format=json", "--crate-type=staticlib", "-Cdebug-assertions=off", DRAFT];
        let common = common.map(String::from).into_iter().chain([format!("--edition={edition}")]);
        let mut arguments: Vec<_> = flags.into_iter().chain(common).map(OsString::from).collect();
        arguments.extend(self.build.externs(&Vec::from_iter(self.program.provided()))?);

        let installed = rustc.metadata().and_then(|it| it.modified()).ok();
        let cached = self.build.cache().path(&(source, &arguments, rustc, installed));
        let answer = fs::read_to_string(&cached).or_else(|_| {
            let answer = run(rustc, &arguments, source)?;
            // A folder that cannot be written only costs time.
            let _ = cache::write(&cached, &answer);
            io::Result::Ok(answer)
        });
        diagnostics::parse(
            &answer.map_err(|error| Error::new(format!("cannot run rustc: {error}")))?,
        )
    }
}

fn run(rustc: &Path, arguments: &[OsString], source: &str) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join(DRAFT), source)?;
    let output = judge_cargo::seal(&mut Command::new(rustc))
        .args(arguments)
        .current_dir(&folder)
        .output()?;
    let answer = String::from_utf8_lossy(&output.stderr).into_owned();
    // Any other status is a crash or a signal, and says nothing about the draft.
    match output.status.code() {
        Some(0 | 1) => Ok(answer),
        _ => Err(io::Error::other(format!("{}\n{answer}", output.status))),
    }
}
