use super::common::usage;
use crate::store;
use crate::terminal::{self, say, short_path};
use anyhow::{Context, Result, bail, ensure};
use judge_workspace::{CaseFolder, Workspace};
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
part and end it with Ctrl-D; in a pipe, put a line of --- between the two."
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
    /// Replace a case of that name
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<()> {
        let (problem, name) = match &self.second {
            Some(name) => (Some(&*self.first), name),
            None if workspace.has_problem(&self.first) => {
                return Err(usage("name the case too, such as `sample`"));
            }
            None => (None, &self.first),
        };
        let problem = workspace.problem(&workspace.select_one(problem)?)?;
        check_name(name)?;
        let cases = CaseFolder::read(&problem.cases_dir, false)?.cases;
        let old = cases.iter().find(|case| case.name == *name);
        let namesake =
            old.or(cases.iter().find(|case| case.name.to_lowercase() == name.to_lowercase()));
        if let Some(case) = namesake.filter(|_| !self.force || old.is_none()) {
            let (problem, case) = (&problem.name, &case.name);
            bail!(
                "{problem} already has the case {case}; choose another name, or replace it as `{case} --force`"
            );
        }
        let (input, answer) = self.texts(problem.needs_answers())?;
        let saved = match old {
            Some(old) => {
                store::replace_case(&problem.cases_dir, old, input.as_bytes(), answer.as_bytes())
            }
            None => {
                store::create_case(&problem.cases_dir, name, input.as_bytes(), answer.as_bytes())
            }
        };
        let [input, answer] = saved?.with_context(|| {
            format!("a case named {name} has appeared meanwhile, and stays; choose another name")
        })?;
        let judge = terminal::judge();
        say(format_args!("Saved {} and {}.", short_path(&input), short_path(&answer)));
        say(format_args!("Run it:              {judge} test {}", problem.name));
        say(format_args!("Record its snapshot: {judge} accept {}", problem.name));
        Ok(())
    }

    fn texts(&self, needs_answer: bool) -> Result<(String, String)> {
        let (input, answer) = match (&self.input, &self.answer) {
            (None, None) if !io::stdin().is_terminal() => split(&pasted("case")?, needs_answer)?,
            (input, answer) => {
                (read(input.as_deref(), "input")?, read(answer.as_deref(), "expected output")?)
            }
        };
        for (part, flag, file, text, is_needed) in [
            ("input", "--input", &self.input, &input, true),
            ("expected output", "--answer", &self.answer, &answer, needs_answer),
        ] {
            let is_doubtful = is_needed && text.trim().is_empty()
                || text.lines().any(|line| line.trim() == SEPARATOR) && !io::stdin().is_terminal();
            ensure!(
                file.is_some() || !is_doubtful,
                "the pasted {part} is empty or has a line of {SEPARATOR}; if it is meant to, pass it as {flag} FILE"
            );
        }
        Ok((input, answer))
    }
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
             files as --input and --answer"
        ))),
    }
}
