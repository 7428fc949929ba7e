//! `judge watch`. This process only waits for saves. Each check runs in a child `judge`, which can
//! be stopped at any point.

mod args;
mod check;
mod files;
mod job;
mod session;

pub(super) use args::Args;

use crate::interrupt;
use anyhow::Result;
use judge_problem::find::Finder;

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
