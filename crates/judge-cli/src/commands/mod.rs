//! The command line, with one module for each command.

mod accept;
mod add;
mod bundle;
mod common;
mod create;
mod explain;
mod list;
mod outdated;
mod run;
mod scoreboard;
mod stress;
mod test;
mod watch;

use crate::terminal;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use judge_problem::find::Finder;
use std::path::PathBuf;
use std::process::ExitCode;

/// Turns a Rust solution into one file that its online judge can compile, checked on your cases.
#[derive(Parser)]
#[command(name = "judge", version)]
pub(crate) struct Cli {
    /// The Cargo.toml of the workspace, or of one problem
    #[arg(long, global = true, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write one source file per problem, compiled as its judge does and run on its cases
    Bundle(bundle::Args),
    /// Run the cases, and show each one's verdict, time and memory
    Test(test::Args),
    /// Run a solution on one input, and show what it prints
    Run(run::Args),
    /// On each save, run the cases, and bundle if they pass
    Watch(watch::Args),
    /// Record the exact output of each case that passes, as its snapshot
    Accept(accept::Args),
    /// Compare with the reference solution on random input, and save a counterexample
    Stress(stress::Args),
    #[command(flatten)]
    Create(create::Command),
    /// Store a case, from files or from pasted text
    Add(add::Args),
    /// Draw a case step by step
    Explain(explain::Args),
    /// Show the problems, with their judges, links and case counts
    List,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let finder = &Finder::new(self.manifest_path.as_deref())?;
        let passed = match self.command {
            Command::Bundle(args) => args.run(finder),
            Command::Test(args) => args.run(finder, self.manifest_path.is_some()),
            Command::Run(args) => args.run(finder),
            Command::Watch(args) => args.run(finder),
            Command::Accept(args) => args.run(finder),
            Command::Stress(args) => args.run(finder),
            Command::Explain(args) => args.run(finder),
            Command::Create(command) => command.run(finder),
            Command::Add(args) => args.run(finder).map(|()| true),
            Command::List => list::run(finder),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judge", &mut script);
                terminal::say_raw(&script);
                Ok(true)
            }
        };
        Ok(if passed? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
