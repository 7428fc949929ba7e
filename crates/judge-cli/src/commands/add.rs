use super::usage;
use crate::store;
use crate::terminal::{self, short_path};
use anstream::{eprintln, println};
use anyhow::{Context, Result, bail, ensure};
use judge_workspace::{Case, Workspace};
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const SEPARATOR: &str = "---";
const LONGEST_NAME: usize = 100;

#[derive(clap::Args)]
#[command(
    after_help = "What no file gives is read from standard input. At a terminal, paste each \
part and end it with Ctrl-D; in a pipe, put a line of --- between the two."
)]
pub(super) struct Args {
    problem: String,
    /// What the case tests: letters, digits, - and _
    name: String,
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
        let problem = workspace.problem(&self.problem)?;
        check_name(&self.name)?;
        // Names that differ only in case are one file on macOS and Windows.
        let cases = Case::all_in(&problem.cases_dir)?;
        let old = cases.iter().find(|case| case.name.to_lowercase() == self.name.to_lowercase());
        if let Some(Case { name, .. }) = old.filter(|_| !self.force) {
            bail!(
                "{} already has the case {name}; choose another name, or pass --force",
                problem.name
            );
        }
        let (input, answer) = match (&self.input, &self.answer) {
            (None, None) if !io::stdin().is_terminal() => split(&pasted("case")?)?,
            (input, answer) => {
                (read(input.as_deref(), "input")?, read(answer.as_deref(), "expected output")?)
            }
        };
        for (part, flag, file, text) in [
            ("input", "--input", &self.input, &input),
            ("expected output", "--answer", &self.answer, &answer),
        ] {
            let is_doubtful = text.trim().is_empty()
                || text.lines().any(|line| line.trim() == SEPARATOR) && !io::stdin().is_terminal();
            ensure!(
                file.is_some() || !is_doubtful,
                "the pasted {part} is empty or has a line of {SEPARATOR}; if it is meant to, pass it as {flag} FILE"
            );
        }
        let name = old.map_or(&self.name, |case| &case.name);
        let paths = store::case(&problem, name, input.as_bytes(), answer.as_bytes())?;
        for file in old.iter().flat_map(|case| case.files()) {
            if !paths.iter().any(|path| path.canonicalize().ok() == file.canonicalize().ok()) {
                fs::remove_file(file)
                    .with_context(|| format!("cannot remove {}", short_path(file)))?;
            }
        }
        println!("Saved {} and {}.", short_path(&paths[0]), short_path(&paths[1]));
        println!("Run it:              {} test {}", terminal::judge(), problem.name);
        if let Some(command) = store::accept_command(&problem) {
            println!("Accept its snapshot: {command}");
        }
        Ok(())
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
        let key = crate::process::END_OF_INPUT_KEY;
        eprintln!("Paste the {part}, then press Enter and {key}:");
    }
    let mut text = io::read_to_string(io::stdin())
        .with_context(|| format!("the {part} must be UTF-8 text"))?;
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn split(text: &str) -> Result<(String, String)> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    match lines.split(|line| line.trim() == SEPARATOR).collect::<Vec<_>>()[..] {
        [input, answer] => Ok((input.concat(), answer.concat())),
        _ => Err(usage(format!(
            "put exactly one line of {SEPARATOR} between the input and the expected output, or pass \
             files as --input and --answer"
        ))),
    }
}
