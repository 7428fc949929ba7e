//! The command line, with one module for each command.

mod add;
mod bundle;
mod create;
mod explain;
mod list;
mod stress;
mod test;

use crate::process::{Interrupted, Program};
use crate::terminal;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use judge_workspace::{UsageError, Workspace};
use std::io::{self, Write};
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
        let workspace = || Workspace::load(self.manifest_path.as_deref());
        let passed = match self.command {
            Command::Bundle(args) => args.run(&workspace()?),
            Command::Test(args) => args.run(workspace(), self.manifest_path.is_some()),
            Command::Stress(args) => args.run(&workspace()?),
            Command::Explain(args) => args.run(&workspace()?),
            Command::Create(command) => command.run(self.manifest_path.as_deref()).map(|()| true),
            Command::Add(args) => args.run(&workspace()?).map(|()| true),
            Command::List => list::run(&workspace()?),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judge", &mut script);
                print_raw(&script).map(|()| true)
            }
        };
        Ok(if passed? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn usage(message: impl Into<String>) -> anyhow::Error {
    UsageError(message.into()).into()
}

/// Reports one problem's failure, so that the others still get their turn.
fn carry_on<T>(problem: &str, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if !error.is::<Interrupted>() && !error.is::<UsageError>() => {
            terminal::error(format_args!("{problem}: {error:#}"));
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Prints bytes untouched. A reader that has seen enough, like `head`, is no failure.
fn print_raw(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => Ok(other?),
    }
}

/// Splits `--command` as a shell would, but runs no shell.
fn parse_program(line: &str) -> Result<Program, String> {
    let words = shlex::split(line).ok_or("a quote is not closed")?;
    if let Some(operator) =
        words.iter().find(|word| ["|", "&", "&&", "||", ";", "<", ">"].contains(&word.as_str()))
    {
        return Err(format!("`{operator}` needs a shell; write it as \"sh -c '...'\""));
    }
    let mut words = words.into_iter();
    Ok(Program::new(words.next().ok_or("it names no program")?).with_arguments(words))
}
