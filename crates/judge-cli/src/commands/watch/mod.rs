//! `judge watch`. This process only waits for saves. Each check runs in a child `judge`, which can
//! be stopped at any point.

mod args;
mod files;
mod job;
mod poll;
mod session;

pub(super) use args::Args;

use super::bundle::hand_over;
use crate::render::Printer;
use judge_engine::{Engine, Result, interrupt};

impl Args {
    pub(super) fn run(self, engine: Engine, printer: &Printer) -> Result<bool> {
        let Some(name) = self.check.as_ref().or(self.prebuild.as_ref()) else {
            session::watch(engine, &self)?;
            return Ok(true);
        };
        interrupt::also_at_end_of_stdin();
        let found = engine.select_one(Some(name), &self.settings.overrides())?;
        if self.prebuild.is_some() {
            return engine.prebuild(&found.problem?, self.file.choices()).map(|()| true);
        }
        printer.is_verbose.set(self.verbose);
        let file = engine.check(found, self.file.choices(), self.verbose)?;
        hand_over(file.as_slice(), self.copy)?;
        Ok(file.is_some())
    }
}
