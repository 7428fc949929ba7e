//! The commands that create workspaces and problems.

mod companion;
mod draft;
mod import;
mod init;
mod layout;
mod link;
mod listen;
mod name;
mod new;
mod request;

use anyhow::{Context, Result};
use judge_workspace::Workspace;
use std::path::Path;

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
    pub(super) fn run(self, manifest_path: Option<&Path>) -> Result<()> {
        match self {
            Self::Init(args) => args.run(),
            Self::New(args) => args.run(&load(manifest_path)?),
            Self::Import(args) => args.run(&load(manifest_path)?),
            Self::Listen(args) => args.run(&load(manifest_path)?),
        }
    }
}

fn load(manifest_path: Option<&Path>) -> Result<Workspace> {
    if manifest_path.is_none() {
        let here = std::env::current_dir()?;
        here.ancestors().find(|folder| folder.join("Cargo.toml").exists()).with_context(|| {
            format!("there is no workspace here; make one with `{} init`", crate::terminal::judge())
        })?;
    }
    Workspace::load(manifest_path)
}
