//! Reads what a `build` or a `check` command reports. Every artifact's path comes from here.

use crate::error::{Result, cannot_run};
use crate::events::{Event, report};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, PackageId};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

/// rustc's codes for an import, a path and an `extern crate` that lead nowhere.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];

/// What a command made, whether or not it succeeded.
#[derive(Debug, Default)]
pub struct Compilation {
    pub succeeded: bool,
    pub artifacts: Vec<Artifact>,
    pub build_scripts: Vec<BuildScript>,
    /// The user's own files that these were made from.
    pub inputs: BTreeSet<PathBuf>,
    /// rustc's warnings and errors.
    pub messages: Vec<CompilerMessage>,
    /// Cargo's own words.
    pub stderr: String,
}

impl Compilation {
    pub(crate) fn of(command: &mut Command) -> Result<Self> {
        let program = command.get_program().to_owned();
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut cargo = command.spawn().map_err(cannot_run(&program))?;
        let (stdout, stderr) = (cargo.stdout.take(), cargo.stderr.take());
        let (mut found, mut words) = (Self::default(), Vec::new());
        thread::scope(|scope| {
            scope.spawn(|| stderr.map(|mut pipe| pipe.read_to_end(&mut words)));
            let messages = stdout.into_iter().map(BufReader::new).flat_map(Message::parse_stream);
            messages.flatten().for_each(|message| found.add(message));
        });
        found.succeeded = cargo.wait().map_err(cannot_run(&program))?.success();
        found.stderr = String::from_utf8_lossy(&words).trim_end().into();
        Ok(found)
    }

    fn add(&mut self, message: Message) {
        match message {
            Message::CompilerArtifact(artifact) => {
                if !artifact.fresh
                    && !is_local(&artifact.package_id)
                    && !artifact.target.is_custom_build()
                {
                    report(Event::Compiled(&artifact.target.name));
                }
                self.artifacts.push(artifact);
            }
            Message::BuildScriptExecuted(script) => self.build_scripts.push(script),
            Message::CompilerMessage(said) => self.messages.push(said),
            _ => {}
        }
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &CompilerMessage> {
        self.messages.iter().filter(|said| said.message.level == DiagnosticLevel::Error)
    }

    /// The first package that rustc rejected.
    pub fn failed_package(&self) -> Option<&PackageId> {
        self.errors().next().map(|said| &said.package_id)
    }

    /// The names in those errors that a missing crate can cause.
    pub fn unresolved_names(&self) -> BTreeSet<&str> {
        self.errors()
            .filter(|said| {
                said.message.code.as_ref().is_some_and(|it| UNRESOLVED.contains(&&*it.code))
            })
            .flat_map(|said| said.message.message.split('`').skip(1).step_by(2))
            .flat_map(|quoted| quoted.split("::"))
            .collect()
    }

    /// rustc's errors, and then Cargo's own words.
    pub fn diagnostics(&self) -> String {
        let errors = self.errors().filter_map(|said| said.message.rendered.as_deref());
        errors.chain([&*self.stderr]).collect()
    }

    /// The program that was made of the binary or the example `name`.
    pub fn executable(&self, name: &str) -> Option<&Path> {
        let own = self.artifacts.iter().rev().filter(|artifact| artifact.target.name == name);
        own.filter_map(|artifact| artifact.executable.as_ref()).map(AsRef::as_ref).next()
    }

    /// rustc's arguments for finding every library here, each of which may have its own folder.
    pub fn search_paths(&self) -> Vec<OsString> {
        let files = self.artifacts.iter().flat_map(|artifact| &artifact.filenames);
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        folders.into_iter().map(|folder| format!("-Ldependency={folder}").into()).collect()
    }
}

/// Whether the package is in a folder of the user's or ours, and was not downloaded.
pub(crate) fn is_local(package: &PackageId) -> bool {
    package.repr.starts_with("path+") || package.repr.contains("(path+")
}
