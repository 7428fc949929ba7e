use super::os::{self, Orphanage};
use super::run::{Limits, Run};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tempfile::TempDir;

#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    working_dir: Option<PathBuf>,
    /// Goes with the last clone.
    _home: Option<Arc<TempDir>>,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), arguments: Vec::new(), working_dir: None, _home: None }
    }

    /// The program named `file` in `home`, which lasts as long as it does.
    pub fn temporary(home: TempDir, file: impl AsRef<Path>) -> Self {
        let program = Self::new(home.path().join(file));
        Self { _home: Some(home.into()), ..program }
    }

    /// Splits a command line as a shell would, but runs no shell.
    pub fn parse(line: &str) -> Result<Self, String> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        if let Some(operator) =
            words.iter().find(|word| ["|", "&", "&&", "||", ";", "<", ">"].contains(&word.as_str()))
        {
            return Err(format!("`{operator}` needs a shell; write it as \"sh -c '...'\""));
        }
        let mut words = words.into_iter();
        Ok(Self::new(words.next().ok_or("it names no program")?).with_arguments(words))
    }

    /// With these after the arguments that it has.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = String>) -> Self {
        let mut program = self.clone();
        program.arguments.extend(arguments.into_iter().map(OsString::from));
        program
    }

    pub(crate) fn with_files(&self, files: [&Path; 3]) -> Result<Self> {
        let mut program = self.clone();
        for file in files {
            program.arguments.push(std::path::absolute(file)?.into());
        }
        Ok(program)
    }

    /// Run from `folder`, where a relative path to it starts too.
    pub(crate) fn in_folder(mut self, folder: &Path) -> Self {
        if self.path.components().count() > 1 {
            self.path = folder.join(&self.path).components().collect();
        }
        Self { working_dir: Some(folder.into()), ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments);
        if let Some(folder) = &self.working_dir {
            command.current_dir(folder);
        }
        command
    }

    /// Runs the program with the file `input` as its standard input. When this returns, nothing
    /// that the program started is left running.
    pub fn run(&self, input: &Path, limits: Limits) -> Result<Run> {
        let file = File::open(input).with_context(|| format!("cannot read {}", input.display()))?;
        self.run_with(file, limits)
    }

    /// As [`Self::run`], with any standard input.
    pub fn run_with(&self, input: impl Into<Stdio>, limits: Limits) -> Result<Run> {
        let mut command = self.command();
        command.stdin(input);
        os::supervise(command, None, limits, &AtomicBool::new(false), &Orphanage::open())
            .with_context(|| self.cannot_run())
    }

    pub(super) fn cannot_run(&self) -> String {
        format!("cannot run `{}`; check its name and permissions", self.path.display())
    }
}
