//! `judge accept`.

use crate::flags::SettingFlags;
use crate::render::summary;
use judge_engine::{Engine, Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, a .rs file or a folder [default: those below where you stand]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Record only the case of this name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let found = engine.select(&self.problems, &self.settings.overrides())?;
        if found.len() > 1 && self.problems.is_empty() && self.case.is_some() {
            return Err(Error::usage("--case is for one problem; name it"));
        }
        let totals = engine.accept(found, self.case.as_deref())?;
        summary::print_totals(&totals);
        Ok(totals.all_passed())
    }
}
