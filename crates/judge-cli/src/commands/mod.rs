//! The command line, with one module for each command.

mod accept;
mod add;
mod bundle;
mod common;
mod create;
mod explain;
mod list;
mod scoreboard;
mod stress;
mod test;

use crate::store::Submissions;
use crate::terminal;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use judge_workspace::{UsageError, Workspace};
use std::path::{Path, PathBuf};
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
        let manifest_path = self.manifest_path.as_deref();
        let workspace = || Workspace::load(manifest_path);
        let passed = match self.command {
            // Taking out an old file would go unseen.
            Command::Bundle(args) if args.print_toolchains => args.run(&workspace()?),
            Command::Bundle(args) => {
                keeping_files_fresh(manifest_path, |workspace| args.run(&workspace?))
            }
            Command::Test(args) => keeping_files_fresh(manifest_path, |workspace| {
                args.run(workspace, manifest_path.is_some())
            }),
            Command::Accept(args) => {
                keeping_files_fresh(manifest_path, |workspace| args.run(&workspace?))
            }
            Command::Stress(args) => {
                keeping_files_fresh(manifest_path, |workspace| args.run(&workspace?))
            }
            Command::Explain(args) => args.run(&workspace()?),
            Command::Create(command) => command.run(self.manifest_path.as_deref()).map(|()| true),
            Command::Add(args) => args.run(&workspace()?).map(|()| true),
            Command::List => list::run(&workspace()?),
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

/// Runs a command that works on the solutions as they now are, and then leaves no file to submit
/// that was made from other sources. Wrong usage changes nothing.
fn keeping_files_fresh(
    manifest_path: Option<&Path>,
    command: impl FnOnce(Result<Workspace>) -> Result<bool>,
) -> Result<bool> {
    let workspace = Workspace::load(manifest_path);
    let submissions = match &workspace {
        Ok(workspace) => Some(Submissions::new(workspace.target_dir())),
        Err(_) => Submissions::around(&std::path::absolute(manifest_path.unwrap_or(".".as_ref()))?),
    };
    let outcome = command(workspace);
    if outcome.as_ref().is_err_and(|error| error.is::<UsageError>()) {
        return outcome;
    }
    let swept = submissions.map_or(Ok(()), |submissions| submissions.sweep());
    outcome.and_then(|passed| swept.map(|()| passed))
}
