//! Runs a solution, or its drawing, on one input. The program prints straight to the user.

use crate::contestant::Contestant;
use crate::{Engine, Error, Event, Result, Subject, cases, store};
use anyhow::Context;
use judge_problem::find::{Found, Overrides};
use judge_problem::{Case, Limits, Problem, Role, short_path, text};
use judge_runner::{Files, Program, Run};
use std::fs::File;
use std::io::{self, IsTerminal, PipeReader};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    /// Our own standard input.
    Stdin,
    /// The path of a file, or the name of a case.
    Named(&'a str),
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(word: &'a str) -> Self {
        if word == "-" { Self::Stdin } else { Self::Named(word) }
    }
}

pub struct Ran {
    pub run: Run,
    pub limits: Limits,
    /// What the program wrote to the problem's output file.
    pub output_file: Option<Vec<u8>>,
    /// Whether it took longer than the limit, with no wait for typed input to blame.
    pub is_too_slow: bool,
}

impl Engine<'_> {
    /// Reads the words `[PROBLEM] [INPUT]`. A lone word is an input of the problem at hand, if it
    /// can be one.
    pub fn problem_and_input<'w>(
        self,
        words: [Option<&'w str>; 2],
        overrides: &Overrides,
    ) -> Result<(Found, Option<Input<'w>>)> {
        let finder = self.finder;
        if let [Some(word), None] = words
            && !finder.is_problem(word)
            && let Ok(at_hand) = finder.select_one(None, overrides)
        {
            let is_input = Input::from(word) == Input::Stdin
                || at_hand.problem.as_ref().is_ok_and(|it| input_named(it, word).is_ok());
            return Ok(match finder.select_one(Some(word), overrides) {
                Ok(named) if !is_input => {
                    if named.name != at_hand.name {
                        self.reporter.note(format_args!(
                            "{} has no case `{word}`, so this is the problem {}",
                            at_hand.name, named.name
                        ));
                    }
                    (named, None)
                }
                _ => (at_hand, Some(word.into())),
            });
        }
        Ok((finder.select_one(words[0], overrides)?, words[1].map(Input::from)))
    }

    /// Runs the solution with no time limit, since the user may be typing. The memory limit still
    /// guards the machine.
    pub fn run(self, found: Found, subject: &Subject, input: Input) -> Result<Ran> {
        self.after_sweep_of(found, |problem| {
            let file = match input {
                Input::Named(name) => Some(input_named(problem, name)?),
                Input::Stdin => None,
            };
            let contestant = Contestant::build(problem, subject, self.reporter)?;
            let limits = match subject {
                Subject::Submission(_) => problem.submission_limits(),
                _ => problem.limits(),
            };
            let untimed = Limits { time: Duration::MAX, ..limits };
            let start = |program: &Program, stdin: Stdio| program.run_attached(stdin, untimed);
            let files = Files::of(&problem.settings);
            let (run, output_file) = match file {
                Some(file) => files.run(contestant.program(), file, start)?,
                None => {
                    let is_typed = io::stdin().is_terminal();
                    if is_typed {
                        self.reporter.report(Event::AwaitsInput);
                    }
                    let stdin = OwnStdin::new(!is_typed && !problem.settings.raw_input)?;
                    match files.are_used() {
                        true => files.run(contestant.program(), stdin, start)?,
                        // With no input named, the program may read any file in the user's folder.
                        false => (
                            start(&contestant.program().with_judges_environment(), stdin.into())?,
                            None,
                        ),
                    }
                }
            };
            let is_too_slow = input != Input::Stdin && run.time > limits.time;
            Ok(Ran { run, limits, output_file, is_too_slow })
        })
    }

    /// Runs the problem's drawing, by default on the newest case, and says whether it ended well.
    pub fn explain(self, problem: &Problem, input: Option<Input>) -> Result<bool> {
        store::prepare_build(problem, self.reporter)?;
        let step = self.reporter.step(format_args!("building the drawing of {}", problem.name));
        let explain = Program::helper(problem, Role::Explain, Problem::build_helper)?;
        drop(step);
        let input = match input {
            Some(Input::Stdin) => Stdio::inherit(),
            Some(Input::Named(name)) => input_named(problem, name)?.into(),
            None => self.newest_input(problem)?.into(),
        };
        Ok(explain.command().stdin(input).status()?.success())
    }

    fn newest_input(self, problem: &Problem) -> Result<File> {
        let modified = |case: &Case| case.input_path()?.metadata().ok()?.modified().ok();
        let newest = problem.cases()?.into_all().into_iter().max_by_key(modified);
        let newest = newest.ok_or_else(|| {
            Error::usage(format!("{} has no cases; name an input file", problem.name))
        })?;
        let shown = newest.input_path().map_or(newest.name.clone(), short_path);
        self.reporter.note(format_args!("drawing the newest case, {shown}"));
        Ok(newest.open_input()?)
    }
}

/// Opens the file at the path `name`, or else the input of the case of that name.
fn input_named(problem: &Problem, name: &str) -> Result<File> {
    let path = Path::new(name);
    if path.exists() && !path.is_dir() {
        let clean = if problem.settings.raw_input { Ok } else { text::cleaned };
        return Ok(File::open(path)
            .and_then(clean)
            .with_context(|| format!("cannot read {name}"))?);
    }
    Ok(cases::named(&problem.cases()?.into_all(), "case or file", name)?.open_input()?)
}

/// Our own standard input, either as it is or through a pipe that carries its clean text.
struct OwnStdin(Option<PipeReader>);

impl OwnStdin {
    fn new(is_cleaned: bool) -> io::Result<Self> {
        let pipe = is_cleaned.then(io::pipe).transpose()?;
        Ok(Self(pipe.map(|(reader, writer)| {
            // The program need not read all of it.
            thread::spawn(|| text::copy_clean(io::stdin(), writer));
            reader
        })))
    }
}

impl io::Read for OwnStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Some(pipe) => pipe.read(buffer),
            None => io::stdin().read(buffer),
        }
    }
}

impl From<OwnStdin> for Stdio {
    fn from(stdin: OwnStdin) -> Self {
        stdin.0.map_or_else(Self::inherit, Self::from)
    }
}
