//! `judge add`.

use crate::flags::JudgeFlag;
use crate::render::summary;
use crate::terminal::{self, say};
use anyhow::{Context, ensure};
use judge_engine::{Engine, Error, Result};
use judge_problem::{judge_command, text};
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const SEPARATOR: &str = "---";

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
    #[arg(long, value_name = "FILE")]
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

impl Args {
    pub(super) fn run(self, engine: Engine) -> Result<bool> {
        let (problem, name) = match &self.second {
            Some(name) => (Some(&*self.first), name),
            None if engine.finder.is_problem(&self.first) => {
                return Err(Error::usage("name the case too, such as `sample`"));
            }
            None => (None, &self.first),
        };
        let problem = engine.finder.select_one(problem, &self.judge.overrides())?.problem?;
        let addition = engine.add(&problem, name, self.force)?;
        let is_pasted = self.input.is_none() && self.answer.is_none() && !self.no_answer;
        let whole = match problem.has_json_cases() {
            true if is_pasted => Some(pasted("statement's table of samples")?),
            false if is_pasted && !io::stdin().is_terminal() => Some(pasted("case")?),
            _ => None,
        };
        let cases = match whole.as_deref() {
            Some(table)
                if problem.has_json_cases()
                    && !table.lines().any(|line| line.trim() == SEPARATOR) =>
            {
                addition.rows(table)?
            }
            whole => {
                let (input, answer) = self.parts(whole, problem.needs_answers())?;
                addition.case(input, answer)?
            }
        };
        addition.store(&cases, |files| say(summary::saved_files(files)))?;
        let (judge, problem) = (judge_command(), &problem.argument);
        say(format_args!("Run it:              {judge} test {problem}"));
        say(format_args!("Record its snapshot: {judge} accept {problem}"));
        Ok(true)
    }

    /// The input and the answer. `whole` holds both, if they were pasted as one text.
    fn parts(&self, whole: Option<&str>, needs_answer: bool) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let (input, answer) = whole.map(|whole| split(whole, needs_answer)).transpose()?.unzip();
        let input = part("input", ("--input", self.input.as_deref()), input, true)?;
        let answer = (!self.no_answer).then(|| {
            part("expected output", ("--answer", self.answer.as_deref()), answer, needs_answer)
        });
        Ok((input, answer.transpose()?))
    }
}

/// The exact bytes of the `file` that a `flag` names, or else the `text` that was or is now pasted.
fn part(
    name: &str,
    (flag, file): (&str, Option<&Path>),
    text: Option<String>,
    is_needed: bool,
) -> anyhow::Result<Vec<u8>> {
    if let Some(file) = file {
        return fs::read(file)
            .with_context(|| format!("cannot read the {name} in {}", file.display()));
    }
    let text = text.map_or_else(|| pasted(name), Ok)?;
    let is_doubtful = is_needed && text.trim().is_empty()
        || text.lines().any(|line| line.trim() == SEPARATOR) && !io::stdin().is_terminal();
    ensure!(
        !is_doubtful,
        "the pasted {name} is empty or has a line of {SEPARATOR}; if it is meant to, pass it as {flag} FILE"
    );
    Ok(text.into())
}

fn pasted(part: &str) -> anyhow::Result<String> {
    if io::stdin().is_terminal() {
        let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        terminal::remark(format_args!("Paste the {part}, then press Enter and {key}:"));
    }
    let mut text =
        text::decode(io::stdin()).with_context(|| format!("the {part} must be UTF-8 text"))?;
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
        _ => Err(Error::usage(format!(
            "put exactly one line of {SEPARATOR} between the input and the expected output, or pass \
             files as --input and --answer, or --no-answer"
        ))),
    }
}
