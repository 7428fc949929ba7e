//! `judge add`.

use super::common::usage;
use crate::flags::JudgeFlag;
use crate::store;
use crate::terminal::{self, say, short_path};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_function::{Columns, Sample};
use judge_problem::find::Finder;
use judge_problem::{Case, Problem, judge_command};
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const SEPARATOR: &str = "---";
const LONGEST_NAME: usize = 100;

#[derive(clap::Args)]
#[command(
    override_usage = "judge add [OPTIONS] [PROBLEM] <NAME>",
    after_help = "PROBLEM is by default the one you stand in. NAME says what the case tests, in \
letters, digits, - and _.\n\nWhat no file gives is read from standard input. At a terminal, paste each \
part and end it with Ctrl-D; in a pipe, put a line of --- between the two. For Programmers, paste \
the statement's table of samples, and each row becomes a case."
)]
pub(super) struct Args {
    // clap's own optional first argument would refuse a flag between the two.
    #[arg(hide = true, value_name = "NAME")]
    first: String,
    #[arg(hide = true)]
    second: Option<String>,
    /// The file that holds the input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The file that holds the expected output
    #[arg(long, visible_alias = "output", value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Store the input alone, for `judge accept` to lock its output
    #[arg(long, conflicts_with = "answer")]
    no_answer: bool,
    /// Replace a case of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    judge: JudgeFlag,
}

struct NewCase {
    name: String,
    input: String,
    answer: Option<String>,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<()> {
        let (problem, name) = match &self.second {
            Some(name) => (Some(&*self.first), name),
            None if finder.is_problem(&self.first) => {
                return Err(usage("name the case too, such as `sample`"));
            }
            None => (None, &self.first),
        };
        let problem = finder.select_one(problem, &self.judge.overrides())?.problem?;
        check_name(name)?;
        // Listed before the user pastes, so that `--force` spares a case that appears meanwhile.
        let existing = problem.cases()?.into_all();
        // A table's cases have other names.
        if !problem.has_json_cases() {
            self.case_to_replace(&problem, &existing, name, "")?;
        }
        let cases = self.cases(&problem, name)?;
        let old: Vec<_> = cases
            .iter()
            .map(|new| {
                self.case_to_replace(&problem, &existing, &new.name, &new.name[name.len()..])
            })
            .try_collect()?;
        for (NewCase { name, input, answer }, old) in cases.iter().zip(old) {
            let (folder, answer) = (&problem.cases_dir, answer.as_deref().map(str::as_bytes));
            let saved = match old {
                Some(old) => store::replace_case(folder, old, input.as_bytes(), answer)?,
                None => store::create_case(folder, name, input.as_bytes(), answer)?,
            };
            let saved = saved.with_context(|| {
                format!(
                    "a case named {name} has appeared meanwhile, and stays; choose another name"
                )
            })?;
            say(format_args!("Saved {}.", saved.iter().map(|path| short_path(path)).join(" and ")));
        }
        let next_row = namesake(&existing, &format!("{name}-{}", cases.len() + 1));
        if let Some(case) = next_row.filter(|_| cases[0].name != *name) {
            terminal::note(format_args!("the cases from {} on stay as they were", case.name));
        }
        let (judge, problem) = (judge_command(), &problem.argument);
        say(format_args!("Run it:              {judge} test {problem}"));
        say(format_args!("Record its snapshot: {judge} accept {problem}"));
        Ok(())
    }

    /// Fails if the name is taken, unless `--force` may replace that case. `row_suffix` is the end
    /// of the name that the user did not type.
    fn case_to_replace<'a>(
        &self,
        problem: &Problem,
        existing: &'a [Case],
        name: &str,
        row_suffix: &str,
    ) -> Result<Option<&'a Case>> {
        let Some(case) = namesake(existing, name) else { return Ok(None) };
        let taken =
            format!("{} already has the case {}; choose another name", problem.name, case.name);
        ensure!(
            case.files().next().is_some_and(|file| file.starts_with(&problem.cases_dir)),
            taken
        );
        if !self.force || case.name != name {
            let typed = case.name.strip_suffix(row_suffix).unwrap_or(&case.name);
            bail!("{taken}, or replace it as `{typed} --force`");
        }
        Ok(Some(case))
    }

    /// One case, or one for each row of a statement's table.
    fn cases(&self, problem: &Problem, name: &str) -> Result<Vec<NewCase>> {
        let columns = problem.has_json_cases().then(|| Columns::of(problem)).transpose()?;
        let is_pasted = self.input.is_none() && self.answer.is_none() && !self.no_answer;
        let whole = match &columns {
            Some(_) if is_pasted => Some(pasted("statement's table of samples")?),
            None if is_pasted && !io::stdin().is_terminal() => Some(pasted("case")?),
            _ => None,
        };
        if let (Some(columns), Some(table)) = (&columns, &whole)
            && !table.lines().any(|line| line.trim() == SEPARATOR)
        {
            let case = |(row, Sample { input, answer })| NewCase {
                name: format!("{name}-{row}"),
                input,
                answer: Some(answer),
            };
            return Ok((1..)
                .zip(columns.samples(table).context("nothing is stored")?)
                .map(case)
                .collect());
        }
        let (input, mut answer) = self.texts(whole.as_deref(), problem.needs_answers())?;
        // An empty answer would take the place of the grader's marks.
        answer.take_if(|answer| problem.is_marked() && answer.trim().is_empty());
        if let Some(columns) = columns {
            columns
                .check(&input, answer.as_deref().unwrap_or_default())
                .context("nothing is stored")?;
        }
        Ok(vec![NewCase { name: name.into(), input, answer }])
    }

    /// `whole` is both parts, if they were pasted as one text.
    fn texts(&self, whole: Option<&str>, needs_answer: bool) -> Result<(String, Option<String>)> {
        let (input, answer) = match (&self.input, &self.answer, whole) {
            (input, ..) if self.no_answer => (read(input.as_deref(), "input")?, String::new()),
            (.., Some(whole)) => split(whole, needs_answer)?,
            (input, answer, None) => {
                (read(input.as_deref(), "input")?, read(answer.as_deref(), "expected output")?)
            }
        };
        for (part, flag, file, text, is_needed) in [
            ("input", "--input", &self.input, &input, true),
            ("expected output", "--answer", &self.answer, &answer, needs_answer && !self.no_answer),
        ] {
            let is_doubtful = is_needed && text.trim().is_empty()
                || text.lines().any(|line| line.trim() == SEPARATOR) && !io::stdin().is_terminal();
            ensure!(
                file.is_some() || !is_doubtful,
                "the pasted {part} is empty or has a line of {SEPARATOR}; if it is meant to, pass it as {flag} FILE"
            );
        }
        Ok((input, (!self.no_answer).then_some(answer)))
    }
}

/// The case of that name or, since macOS and Windows ignore letter case, of one like it.
pub(super) fn namesake<'a>(cases: &'a [Case], name: &str) -> Option<&'a Case> {
    let alike = cases.iter().filter(|case| case.name.to_lowercase() == name.to_lowercase());
    alike.max_by_key(|case| case.name == name)
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    if name.chars().all(is_allowed)
        && name.starts_with(char::is_alphanumeric)
        && name.len() <= LONGEST_NAME
    {
        return Ok(());
    }
    let reason = match name.chars().find(|&letter| !is_allowed(letter)) {
        Some(letter) => format!("it has {letter:?}; use only letters, digits, - and _"),
        None => format!("start with a letter or digit, and use at most {LONGEST_NAME} bytes"),
    };
    Err(usage(format!("{name:?} cannot name a case: {reason}")))
}

/// A file keeps its exact bytes.
fn read(file: Option<&Path>, part: &str) -> Result<String> {
    let Some(file) = file else { return pasted(part) };
    fs::read_to_string(file).with_context(|| {
        format!("cannot read {}; the {part} must be a UTF-8 text file", file.display())
    })
}

fn pasted(part: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        terminal::remark(format_args!("Paste the {part}, then press Enter and {key}:"));
    }
    let mut text = io::read_to_string(io::stdin())
        .with_context(|| format!("the {part} must be UTF-8 text"))?;
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn split(text: &str, needs_answer: bool) -> Result<(String, String)> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    match lines.split(|line| line.trim() == SEPARATOR).collect::<Vec<_>>()[..] {
        [input, answer] => Ok((input.concat(), answer.concat())),
        [input] if !needs_answer => Ok((input.concat(), String::new())),
        _ => Err(usage(format!(
            "put exactly one line of {SEPARATOR} between the input and the expected output, or pass \
             files as --input and --answer, or --no-answer"
        ))),
    }
}
