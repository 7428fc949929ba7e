//! The commands that create problems.

mod new;

use anyhow::Result;
use judge_workspace::Workspace;
use std::path::Path;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Create a problem's crate and data folder
    New(new::Args),
}

impl Command {
    pub(super) fn run(self, manifest_path: Option<&Path>) -> Result<()> {
        match self {
            Self::New(args) => args.run(&Workspace::load(manifest_path)?),
        }
    }
}
