//! The `judge` command.

mod audit;
mod clipboard;
mod commands;
mod contestant;
mod flags;
mod interrupt;
mod native;
mod store;
mod submission;
mod terminal;

use clap::Parser;
use judge_problem::UsageError;
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = commands::Cli::parse();
    let outcome = interrupt::guarded(|| cli.run());
    match outcome.and_then(|status| terminal::check_output().map(|()| status)) {
        Ok(status) => status,
        Err(error) => {
            terminal::error(format_args!("{error:#}"));
            if error.is::<UsageError>() { 2.into() } else { ExitCode::FAILURE }
        }
    }
}
