//! The commands that create workspaces and problems.

mod companion;
mod draft;
mod functions;
mod import;
mod init;
mod layout;
mod listen;
mod name;
mod new;
mod request;
mod template;

pub(super) use draft::is_starter_helper;

use anyhow::{Result, ensure};
use judge_problem::find::Finder;
use judge_problem::judge_command;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Make a workspace for your own solutions
    Init(init::Args),
    /// Create a problem's crate and data folder
    New(new::Args),
    /// Create a problem with its samples, from the JSON of Competitive Companion
    Import(import::Args),
    /// Import each problem that the Competitive Companion browser extension sends
    Listen(listen::Args),
}

impl Command {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        ensure!(
            finder.has_workspace() || matches!(self, Self::Init(_)),
            "there is no workspace here; make one with `{} init`",
            judge_command()
        );
        match self {
            Self::Init(args) => args.run().map(|()| true),
            Self::New(args) => args.run(finder),
            Self::Import(args) => args.run(finder).map(|()| true),
            Self::Listen(args) => args.run(finder).map(|()| true),
        }
    }
}
