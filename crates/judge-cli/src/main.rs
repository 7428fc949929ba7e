//! The `judge` command: flags in, text out. `judge-engine` does the work.

mod clipboard;
mod commands;
mod flags;
mod render;
mod terminal;

use clap::Parser;
use judge_engine::{Error, interrupt};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = commands::Cli::parse();
    let passed = interrupt::guarded(|| cli.run());
    match passed.and_then(|passed| Ok(terminal::check_output().map(|()| passed)?)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            terminal::error(render::error(&error));
            if matches!(error, Error::Usage(_)) { 2.into() } else { ExitCode::FAILURE }
        }
    }
}
