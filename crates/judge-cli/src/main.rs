//! The `judge` command.

mod cargo;
mod commands;
mod digest;
mod process;
mod report;
mod store;
mod submission;
mod terminal;
mod verdict;

use clap::Parser;
use judge_workspace::UsageError;
use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(status) => status,
        Err(error) if error.is::<process::Interrupted>() => 130.into(),
        Err(error) => {
            terminal::error(format_args!("{error:#}"));
            if error.is::<UsageError>() { 2.into() } else { ExitCode::FAILURE }
        }
    }
}
