//! `judge new`.

use super::draft::{Draft, Style};
use super::functions::Grader;
use super::layout;
use super::name::Name;
use crate::commands::common::{report_failure, usage};
use crate::terminal::{say, short_path};
use anyhow::Result;
use itertools::Itertools;
use judge_problem::Judges;
use judge_problem::find::{Finder, link};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// JUDGE-ID in lower case, such as boj-1000, atcoder-abc300-a or cses-1068, or a problem's link
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
    /// The judge's C++ file that calls your functions, to copy in and write Rust stubs for
    #[arg(long, value_name = "FILE")]
    grader: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        let judges = finder.workspace()?.judges.clone();
        // All are read first, so that a slip in one creates none.
        let mut drafts: Vec<_> =
            self.problems.iter().map(|word| self.draft(word, &judges)).try_collect()?;
        if let Some(path) = &self.grader {
            let [draft] = &mut drafts[..] else { return Err(usage("--grader is for one problem")) };
            draft.grader = Some(Grader::read(path, draft.judge)?);
        }
        let mut all_created = true;
        for draft in drafts {
            let main_file = report_failure(&draft.name, layout::create(finder, &draft))?;
            let remark = if draft.judge.is_default() { ", for the default judge" } else { "" };
            main_file
                .iter()
                .for_each(|file| say(format_args!("Created {}{remark}", short_path(file))));
            all_created &= main_file.is_some();
        }
        Ok(all_created)
    }

    fn draft<'a>(&self, word: &'a str, judges: &'a Judges) -> Result<Draft<'a>> {
        let is_link = word.split_once('/').is_some_and(|(start, _)| {
            start.ends_with(':') || start.split('.').all(|it| !it.is_empty()) && start.contains('.')
        });
        if !is_link {
            let name = Name::parse(word, judges)?;
            return Ok(Draft::new(name.whole.into(), name.judge, name.link(), self.style));
        }
        let identity = link::identify(word, "", judges);
        if !identity.has_id
            || identity.judge.is_some() && link::judge_of_problem(word, judges).is_none()
        {
            return Err(usage(format!(
                "{word} is not the link of one problem; give that, or an id such as boj-1000"
            )));
        }
        let judge = identity.judge.map_or_else(|| judges.get(None), Ok)?;
        Ok(Draft::new(identity.name, judge, Some(word.into()), self.style))
    }
}
