//! `judge run`.

use crate::flags::{FileFlags, SettingFlags};
use crate::render::advice::crash_advice;
use crate::render::verdict::{conversation, own_line};
use crate::terminal::{self, BAD, BOLD};
use judge_engine::{Attached, Engine, Input, Ran, Result};
use judge_problem::{Limit, MEGABYTE};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// A case's name, NAME#K for its sub-case K, the path of an input file, or - [default: standard input]
    #[arg(value_name = "CASE|FILE|-")]
    input: Option<String>,
    /// Build with overflow checks and debug assertions
    #[arg(long, conflicts_with = "bundled")]
    debug: bool,
    /// Run the file that would be submitted
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    file: FileFlags,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let subject = self.file.subject(self.bundled, self.debug, None)?.unwrap_or_default();
        let words = [self.problem.as_deref(), self.input.as_deref()];
        let (found, input) = engine.problem_and_input(words, &self.settings.overrides())?;
        match engine.run(found, &subject, input.unwrap_or(Input::Stdin))? {
            Ran::Attached(ran) => {
                ran.output_file.iter().for_each(|bytes| terminal::say_raw(bytes));
                summarize(&ran);
                ran.own_line.iter().for_each(|line| terminal::remark(own_line(line)));
                Ok(ran.run.ended_well())
            }
            Ran::Dialogue(judged) => {
                terminal::say(conversation(&judged).trim_end());
                Ok(judged.verdict.is_accepted())
            }
        }
    }
}

/// Prints the run's time and memory, and how it failed.
fn summarize(Attached { run, limits, is_too_slow, .. }: &Attached) {
    let mut line = format!("{BOLD}{:.1} ms", run.time.as_secs_f64() * 1e3);
    line.extend(run.peak_memory.map(|bytes| format!(", {:.1} MB", bytes as f64 / MEGABYTE as f64)));
    line += &format!("{BOLD:#}");
    let failure = match run.exceeded {
        Some(Limit::Memory) => format!("over the limit of {} MB", limits.memory_mb.unwrap_or(0)),
        Some(_) => format!("wrote more than {} MB", limits.output_mb),
        None if !run.status.success() => {
            format!("ended with {}\n{}", run.status, crash_advice(run, limits))
        }
        None if *is_too_slow => {
            format!("over the limit of {} ms", limits.time.as_millis())
        }
        None => return terminal::remark(line),
    };
    terminal::remark(format_args!("{line}; {BAD}{}{BAD:#}", failure.trim_end()));
}
