//! Stores cases that the user gives as text.

use crate::cases::namesake;
use crate::{Engine, Error, Reporter, Result, store};
use anyhow::Context;
use itertools::Itertools;
use judge_function::{Columns, Sample};
use judge_problem::{Case, Problem, text};
use std::path::PathBuf;

const LONGEST_NAME: usize = 100;

pub struct NewCase {
    name: String,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// Cases of one name that are about to be stored.
pub struct Addition<'a> {
    problem: &'a Problem,
    name: &'a str,
    may_replace: bool,
    /// The cases as they were before the user pasted, so that one which appears meanwhile is spared.
    existing: Vec<Case>,
    /// What the function takes and gives, if the problem's cases are JSON.
    columns: Option<Columns>,
    reporter: Reporter<'a>,
}

impl<'a> Engine<'a> {
    /// Starts to add the case `name`, and fails at once if that name will not do.
    pub fn add(
        self,
        problem: &'a Problem,
        name: &'a str,
        may_replace: bool,
    ) -> Result<Addition<'a>> {
        check_name(name)?;
        let existing = problem.cases()?.into_all();
        let columns = problem.has_json_cases().then(|| Columns::of(problem)).transpose()?;
        let addition =
            Addition { problem, name, may_replace, existing, columns, reporter: self.reporter };
        // The rows of a table get other names.
        if addition.columns.is_none() {
            addition.case_to_replace(name)?;
        }
        Ok(addition)
    }
}

impl Addition<'_> {
    /// The one case with exactly these bytes as its input and its answer.
    pub fn case(&self, input: Vec<u8>, mut answer: Option<Vec<u8>>) -> Result<Vec<NewCase>> {
        // An empty answer would take the place of the grader's marks.
        answer.take_if(|answer| self.problem.is_marked() && answer.trim_ascii().is_empty());
        if let Some(columns) = &self.columns {
            let answer = text::decode(answer.as_deref().unwrap_or_default())?;
            columns.check(&text::decode(&input[..])?, &answer).context("nothing is stored")?;
        }
        Ok(vec![NewCase { name: self.name.into(), input, answer }])
    }

    /// A case for each row of a statement's `table` of samples.
    pub fn rows(&self, table: &str) -> Result<Vec<NewCase>> {
        let columns = self.columns.as_ref().context("this problem's cases are no table")?;
        let case = |(row, Sample { input, answer })| NewCase {
            name: format!("{}-{row}", self.name),
            input: input.into(),
            answer: Some(answer.into()),
        };
        Ok((1..).zip(columns.samples(table).context("nothing is stored")?).map(case).collect())
    }

    /// Stores `cases`, and calls `on_saved` with the files of each.
    pub fn store(&self, cases: &[NewCase], on_saved: impl Fn(&[PathBuf])) -> Result<()> {
        let old: Vec<_> = cases.iter().map(|new| self.case_to_replace(&new.name)).try_collect()?;
        for (NewCase { name, input, answer }, old) in cases.iter().zip(old) {
            let (folder, answer) = (&self.problem.cases_dir, answer.as_deref());
            store::create_folder(folder, self.reporter)?;
            let saved = match old {
                Some(old) => store::replace_case(folder, old, input, answer)?,
                None => store::create_case(folder, name, input, answer)?,
            };
            on_saved(&saved.with_context(|| {
                format!(
                    "a case named {name} has appeared meanwhile, and stays; choose another name"
                )
            })?);
        }
        let next_row = namesake(&self.existing, &format!("{}-{}", self.name, cases.len() + 1));
        if let Some(case) = next_row.filter(|_| cases[0].name != self.name) {
            self.reporter.note(format_args!("the cases from {} on stay as they were", case.name));
        }
        Ok(())
    }

    /// The case that already has this `name`. Fails if there is one that may not be replaced.
    fn case_to_replace(&self, name: &str) -> Result<Option<&Case>> {
        let Some(case) = namesake(&self.existing, name) else { return Ok(None) };
        let is_ours =
            case.files().next().is_some_and(|file| file.starts_with(&self.problem.cases_dir));
        if is_ours && self.may_replace && case.name == name {
            return Ok(Some(case));
        }
        // The user did not type the number of a table's row.
        let typed = case.name.strip_suffix(&name[self.name.len()..]).unwrap_or(&case.name);
        Err(Error::CaseExists {
            problem: self.problem.name.clone(),
            case: case.name.clone(),
            replaceable_as: is_ours.then(|| typed.into()),
        })
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let reason = match name.chars().find(|&letter| !is_allowed(letter)) {
        Some(letter) => format!("it has {letter:?}; use only letters, digits, - and _"),
        None if name.starts_with(char::is_alphanumeric) && name.len() <= LONGEST_NAME => {
            return Ok(());
        }
        None => format!("start with a letter or digit, and use at most {LONGEST_NAME} bytes"),
    };
    Err(Error::usage(format!("{name:?} cannot name a case: {reason}")))
}
