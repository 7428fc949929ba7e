//! Creates problems from their names or links.

use super::draft::{Draft, Starter};
use super::functions::Grader;
use super::name::Name;
use crate::{Engine, Error, Result, Totals};
use itertools::Itertools;
use judge_problem::Judges;
use judge_problem::find::link;
use std::path::{Path, PathBuf};

pub struct NewProblem {
    pub main_file: PathBuf,
    /// Whether its site is unknown, so that it has the default judge.
    pub has_default_judge: bool,
}

impl Engine<'_> {
    /// Creates a problem for each of the names or links, and gives those that were made. Each gets
    /// a copy of the `grader`, and Rust that matches it.
    pub fn create(
        self,
        words: &[String],
        grader: Option<&Path>,
        starter: Starter,
    ) -> Result<Vec<NewProblem>> {
        let _lock = self.lock_workspace()?;
        let judges = self.finder.workspace()?.judges.clone();
        // All are read first, so that a slip in one creates none.
        let mut drafts: Vec<_> =
            words.iter().map(|word| draft(word, &judges, starter)).try_collect()?;
        for draft in &mut drafts {
            draft.grader = grader.map(|path| Grader::read(path, draft.judge)).transpose()?;
        }
        let mut created = Vec::new();
        for draft in drafts {
            let has_default_judge = draft.judge.is_default();
            let made = self
                .lay_out(&draft)
                .map(|main_file| created.push(NewProblem { main_file, has_default_judge }));
            Totals::default().add(
                &draft.name,
                made.map(|()| true).map_err(Error::from),
                self.reporter,
            )?;
        }
        Ok(created)
    }
}

fn draft<'a>(word: &'a str, judges: &'a Judges, starter: Starter) -> Result<Draft<'a>> {
    let is_link = word.split_once('/').is_some_and(|(start, _)| {
        start.ends_with(':') || start.split('.').all(|it| !it.is_empty()) && start.contains('.')
    });
    if !is_link {
        let name = Name::parse(word, judges)?;
        return Ok(Draft::new(name.whole.into(), name.judge, name.link(), starter));
    }
    let identity = link::identify(word, "", judges);
    if !identity.has_id
        || identity.judge.is_some() && link::judge_of_problem(word, judges).is_none()
    {
        return Err(Error::usage(format!(
            "{word} is not the link of one problem; give that, or an id such as boj-1000"
        )));
    }
    let judge = identity.judge.map_or_else(|| judges.get(None), Ok)?;
    Ok(Draft::new(identity.name, judge, Some(word.into()), starter))
}
