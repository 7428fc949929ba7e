//! `judge run`.

use super::common::{input_named, problem_and_input};
use super::outdated;
use crate::contestant::Contestant;
use crate::submission::Choices;
use crate::terminal::{self, BAD, BOLD};
use anyhow::Result;
use judge_build::Profile;
use judge_problem::Problem;
use judge_problem::find::Finder;
use judge_problem::{Limit, Limits, MEGABYTE};
use judge_runner::{Files, report};
use judge_runner::{Program, Run};
use std::io::{self, IsTerminal};
use std::process::Stdio;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// A case's name, the path of an input file, or - [default: standard input]
    #[arg(value_name = "CASE|FILE|-")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long, conflicts_with = "bundled")]
    debug: bool,
    /// Run the file that would be submitted
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    choices: Choices,
    #[command(flatten)]
    overrides: crate::flags::SettingFlags,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        self.choices.require_bundled(self.bundled)?;
        let words = [self.problem.as_deref(), self.input.as_deref()];
        let (found, input) = problem_and_input(finder, &self.overrides.overrides(), words)?;
        outdated::after_sweep(finder, Ok(vec![found]), |mut found| {
            self.run_on(&found.remove(0).problem?, input)
        })
    }

    fn run_on(&self, problem: &Problem, input: Option<&str>) -> Result<bool> {
        let input =
            input.filter(|&name| name != "-").map(|name| input_named(problem, name)).transpose()?;
        let request = self.choices.request(problem);
        let contestant = match (self.bundled, self.debug) {
            (true, _) => Contestant::bundled(&request)?,
            (false, true) => Contestant::native(problem, Profile::Checked)?,
            (false, false) => Contestant::native(problem, Profile::Release)?,
        };

        // The user may be typing, and can stop it with Ctrl-C. The memory limit guards the machine.
        let limits = if self.bundled { problem.submission_limits() } else { problem.limits() };
        let untimed = Limits { time: Duration::MAX, ..limits };
        let start = |program: &Program, stdin: Stdio| program.run_attached(stdin, untimed);
        let (files, is_timed) = (Files::of(&problem.settings), input.is_some());
        let (run, output_file) = match input {
            Some(file) => files.run(&contestant.program().isolated()?, file, start)?,
            None => {
                if io::stdin().is_terminal() {
                    terminal::note("type or paste the input; Ctrl-D ends it");
                }
                files.run(contestant.program(), OwnStdin, start)?
            }
        };
        output_file.iter().for_each(|bytes| terminal::say_raw(bytes));
        summarize(&run, &limits, is_timed);
        Ok(run.ended_well())
    }
}

struct OwnStdin;

impl io::Read for OwnStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }
}

impl From<OwnStdin> for Stdio {
    fn from(_: OwnStdin) -> Self {
        Self::inherit()
    }
}

fn summarize(run: &Run, limits: &Limits, is_timed: bool) {
    let mut line = format!("{BOLD}{:.1} ms", run.time.as_secs_f64() * 1e3);
    line.extend(run.peak_memory.map(|bytes| format!(", {:.1} MB", bytes as f64 / MEGABYTE as f64)));
    line += &format!("{BOLD:#}");
    let failure = match run.exceeded {
        Some(Limit::Memory) => format!("over the limit of {} MB", limits.memory_mb.unwrap_or(0)),
        Some(_) => format!("wrote more than {} MB", limits.output_mb),
        None if !run.status.success() => {
            format!("ended with {}\n{}", run.status, report::crash_advice(run, limits))
        }
        None if is_timed && run.time > limits.time => {
            format!("over the limit of {} ms", limits.time.as_millis())
        }
        None => return terminal::remark(line),
    };
    terminal::remark(format_args!("{line}; {BAD}{}{BAD:#}", failure.trim_end()));
}
