//! `judge stress`.

use crate::flags::{FileFlags, SettingFlags, positive};
use crate::render;
use crate::terminal::say;
use judge_engine::{Engine, Result, StressOptions, Stressed};
use judge_runner::Program;
use std::num::NonZeroU64;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// Test this program instead of the solution, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// Prints an input, given the arguments SEED SIZE [default: the problem's]
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    generator: Option<Program>,
    /// Prints the right answer [default: the problem's]
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    reference: Option<Program>,
    /// Use only this size. With no reference, look only for crashes and time-outs
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroU64>)]
    size: Option<NonZeroU64>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200", value_parser = positive::<NonZeroU64>)]
    runs: NonZeroU64,
    /// Test the file that would be submitted [default: if that is C++]
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    file: FileFlags,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let subject = self.file.subject(self.bundled, false, self.command.as_ref())?;
        let found = engine.select_one(self.problem.as_deref(), &self.settings.overrides())?;
        let Self { generator, reference, size, seed, runs, .. } = self;
        let options = StressOptions { subject, generator, reference, size, seed, runs };
        let stressed = engine.stress(found, &options)?;
        say(render::stress::outcome(&stressed, &options));
        Ok(matches!(stressed, Stressed::Passed { .. }))
    }
}
