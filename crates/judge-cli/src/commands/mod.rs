//! The command line, with one module for each command.

mod accept;
mod add;
mod bundle;
mod create;
mod explain;
mod list;
mod listen;
mod run;
mod setup;
mod stress;
mod test;
mod watch;

use crate::render::{self, Printer};
use crate::terminal;
use clap::{CommandFactory, Parser, Subcommand};
use judge_engine::{Engine, Reporter, Result};
use judge_problem::find::Finder;
use std::path::PathBuf;

/// Turns a Rust solution into one file that its online judge can compile, checked on your cases.
#[derive(Parser)]
#[command(name = "judge", version)]
pub(crate) struct Cli {
    /// The Cargo.toml of the workspace, or of one problem
    #[arg(long, global = true, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Download no crate and no toolchain
    #[arg(long, global = true)]
    offline: bool,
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
    /// Make a workspace for your own solutions
    Init(create::InitArgs),
    /// Create a problem's crate and data folder
    New(create::NewArgs),
    /// Create a problem with its samples, from the JSON of Competitive Companion
    Import(create::ImportArgs),
    /// Import each problem that the Competitive Companion browser extension sends
    Listen(listen::Args),
    /// Store a case, from files or from pasted text
    Add(add::Args),
    /// Draw a case step by step
    Explain(explain::Args),
    /// Show the problems, with their judges and where each came from, case counts and links
    List(list::Args),
    /// Fetch toolchains now, which `bundle` would fetch when it first needs them
    Setup(setup::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    /// Says whether the command succeeded.
    pub(crate) fn run(self) -> Result<bool> {
        judge_cargo::listen(render::builds::print);
        if self.offline {
            judge_cargo::go_offline();
        }
        let (finder, printer) = (&Finder::new(self.manifest_path.as_deref())?, &Printer::default());
        let engine = Engine { finder, reporter: Reporter(&|event| printer.print(event)) };
        let outcome = match self.command {
            Command::Bundle(args) => args.run(engine),
            Command::Test(args) => args.run(engine, printer, self.manifest_path.is_some()),
            Command::Run(args) => args.run(engine),
            Command::Watch(args) => args.run(engine, printer),
            Command::Accept(args) => args.run(engine),
            Command::Stress(args) => args.run(engine),
            Command::Explain(args) => args.run(engine),
            Command::Init(args) => args.run(),
            Command::New(args) => args.run(engine),
            Command::Import(args) => args.run(engine),
            Command::Listen(args) => args.run(engine),
            Command::Add(args) => args.run(engine),
            Command::List(args) => args.run(finder),
            Command::Setup(args) => args.run(engine),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judge", &mut script);
                terminal::say_raw(&script);
                Ok(true)
            }
        };
        finder.take_notes().into_iter().for_each(terminal::note);
        outcome
    }
}
