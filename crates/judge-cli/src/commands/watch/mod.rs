//! `judge watch`. This process only waits for saves. Each check runs in a child `judge`, which can
//! be stopped at any point.

mod check;
mod files;
mod job;
mod session;

use crate::find::{Finder, Overrides};
use crate::interrupt;
use crate::submission::Choices;
use anyhow::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: whichever you save]
    problem: Option<String>,
    /// Put each checked file on the clipboard
    #[arg(long)]
    copy: bool,
    /// Show the input, output and standard error of passing cases too
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    choices: Choices,
    /// For the child: check this problem once
    #[arg(long, hide = true)]
    check: Option<String>,
    /// For the child: build this problem's dependencies
    #[arg(long, hide = true)]
    prebuild: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        let Some(name) = self.check.clone().or(self.prebuild.clone()) else {
            return session::watch(finder, &self).map(|()| true);
        };
        interrupt::also_at_end_of_stdin();
        if self.check.is_some() {
            check::check(finder, name, self)
        } else {
            check::prebuild(finder, &name, &self)
        }
    }
}
