//! A program, with its arguments and its working directory.

use crate::process::os::{self, Subreaper};
use crate::process::run::{Control, Run, Streams};
use anyhow::{Context, Result};
use judge_problem::Limits;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use tempfile::TempDir;

/// The one variable that a solution sees.
const JUDGES_PATH: &str = "/usr/bin:/bin";

#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    working_dir: Option<PathBuf>,
    is_command_line: bool,
    has_users_variables: bool,
    variables: Vec<(&'static str, &'static str)>,
    /// The temporary folder that holds the program. It is deleted with the last clone.
    _home: Option<Arc<TempDir>>,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            arguments: Vec::new(),
            working_dir: None,
            is_command_line: false,
            has_users_variables: true,
            variables: Vec::new(),
            _home: None,
        }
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
        let program = Self::new(words.next().ok_or("it names no program")?).with_arguments(words);
        Ok(Self { is_command_line: true, ..program })
    }

    /// The program with these after the arguments that it has.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = String>) -> Self {
        let mut program = self.clone();
        program.arguments.extend(arguments.into_iter().map(OsString::from));
        program
    }

    /// The program with these paths after the arguments that it has.
    pub fn with_files(&self, files: [&Path; 3]) -> Result<Self> {
        let mut program = self.clone();
        for file in files {
            program.arguments.push(std::path::absolute(file)?.into());
        }
        Ok(program)
    }

    /// The program as run from `folder`, where a relative path to it starts too.
    pub fn in_folder(mut self, folder: &Path) -> Self {
        if self.path.components().count() > 1 {
            self.path = folder.join(&self.path).components().collect();
        }
        Self { working_dir: Some(folder.into()), ..self }
    }

    /// The program as run from `folder`, but with itself and the files among its arguments found as before.
    pub fn moved_to(&self, folder: &Path) -> Result<Self> {
        let old_folder = self.working_dir.clone().map_or_else(std::env::current_dir, Ok)?;
        let mut program = self.clone().in_folder(&old_folder);
        for argument in &mut program.arguments {
            if old_folder.join(&argument).is_file() {
                *argument = old_folder.join(&argument).into();
            }
        }
        Ok(Self { working_dir: Some(folder.into()), ..program })
    }

    /// The program as a judge would run it: from the empty `folder`, so that it finds no `input.txt`
    /// of the user's, and with none of their variables. A command line stays as it is, since it may
    /// need any file or variable.
    pub fn as_on_a_judge(&self, folder: &Path) -> Result<Self> {
        if self.is_command_line {
            Ok(self.clone())
        } else {
            self.with_judges_environment().moved_to(folder)
        }
    }

    /// The program without the user's variables, unless it is a command line of theirs.
    pub fn with_judges_environment(&self) -> Self {
        Self { has_users_variables: self.is_command_line, ..self.clone() }
    }

    /// The program with this variable set, whatever else it sees.
    pub fn with_variable(&self, name: &'static str, value: &'static str) -> Self {
        let mut program = self.clone();
        program.variables.push((name, value));
        program
    }

    pub(crate) fn is_command_line(&self) -> bool {
        self.is_command_line
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The script that a command such as `python3 checker.py` names, if there is no such file.
    pub fn missing_script(&self) -> Option<&Path> {
        let is_flag = |word: &&OsString| word.as_encoded_bytes().starts_with(b"-");
        let script = Path::new(self.arguments.iter().find(|word| !is_flag(word))?);
        let is_file_name = script.extension()?.to_str()?.chars().all(char::is_alphabetic);
        let folder = self.working_dir.as_deref().unwrap_or(Path::new("."));
        (is_file_name && !folder.join(script).exists()).then_some(script)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        if !self.has_users_variables {
            command.env_clear().env("PATH", JUDGES_PATH);
            // Windows starts no program without it.
            command.envs(
                std::env::var_os("SYSTEMROOT")
                    .filter(|_| cfg!(windows))
                    .map(|it| ("SYSTEMROOT", it)),
            );
        }
        command.args(&self.arguments).envs(self.variables.iter().copied());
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
        self.supervise(input.into(), Streams::Captured, limits)
    }

    /// As [`Self::run_with`], but the program prints straight to this process's own streams.
    pub fn run_attached(&self, input: impl Into<Stdio>, limits: Limits) -> Result<Run> {
        self.supervise(input.into(), Streams::Inherited, limits)
    }

    fn supervise(&self, input: Stdio, streams: Streams, limits: Limits) -> Result<Run> {
        let mut command = self.command();
        command.stdin(input);
        os::supervise(command, streams, limits, &Control::default(), &Subreaper::start())
            .with_context(|| self.cannot_run())
    }

    pub(crate) fn cannot_run(&self) -> String {
        format!(
            "cannot run `{}`; check its name and permissions, and put an interpreter such as `python3` before a script",
            self.path.display()
        )
    }
}
