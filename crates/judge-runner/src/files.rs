//! Runs a solution in a scratch folder, with the files that take the place of its streams there.

use crate::process::{Program, Run};
use anyhow::Result;
use judge_problem::{FileName, Limits, Settings};
use std::fs::{self, File};
use std::io::{self, Read};
use std::process::Stdio;

/// The files that a solution reads and writes, if it does not use the standard streams.
#[derive(Clone, Debug, Default)]
pub struct Files {
    pub input: Option<FileName>,
    pub output: Option<FileName>,
}

impl Files {
    pub fn of(settings: &Settings) -> Self {
        Self { input: settings.input_file.clone(), output: settings.output_file.clone() }
    }

    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// Calls `start` with the program as a judge would run it, and with its standard input unless
    /// that has become a file. Gives the run, and the output file if the program wrote it.
    pub fn run(
        &self,
        program: &Program,
        mut input: impl Read + Into<Stdio>,
        start: impl FnOnce(&Program, Stdio) -> Result<Run>,
    ) -> Result<(Run, Option<Vec<u8>>)> {
        // A command line runs where the user stands, and needs no folder.
        if program.is_command_line() && !self.are_used() {
            return Ok((start(program, input.into())?, None));
        }
        let folder = tempfile::tempdir()?;
        let path = |name: &FileName| folder.path().join(name.as_str());
        let stdin = match &self.input {
            Some(name) => {
                io::copy(&mut input, &mut File::create(path(name))?).map(|_| Stdio::null())?
            }
            None => input.into(),
        };
        let run = start(&program.with_judges_environment().moved_to(folder.path())?, stdin)?;
        let written = self.output.as_ref().map(path).filter(|path| path.is_file());
        Ok((run, written.map(fs::read).transpose()?))
    }

    /// As [`Self::run`] within `limits`, with the output file in the place of standard output.
    /// Also says whether that file is missing.
    pub fn capture(&self, program: &Program, input: File, limits: Limits) -> Result<(Run, bool)> {
        let (mut run, written) =
            self.run(program, input, |program, stdin| program.run_with(stdin, limits))?;
        let is_missing = self.output.is_some() && written.is_none();
        if let Some(written) = written {
            run.exceeded =
                limits.exceeded(Default::default(), None, written.len()).or(run.exceeded);
            run.stdout = written;
        }
        Ok((run, is_missing))
    }
}
