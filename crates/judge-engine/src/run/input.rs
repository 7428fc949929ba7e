//! Finds the one input that a program is run on.

use crate::sub_cases::{self, Probe};
use crate::{Engine, Error, Result, cases};
use anyhow::Context;
use judge_problem::find::{Found, Overrides};
use judge_problem::{Case, Comparison, Data, Problem, short_path, text};
use judge_runner::{Program, Rules};
use std::io::{self, PipeReader};
use std::path::Path;
use std::process::Stdio;
use std::{fs, thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    /// Our own standard input.
    Stdin,
    /// The path of a file, or the name of a case. `#K` after it names a sub-case.
    Named(&'a str),
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(word: &'a str) -> Self {
        if word == "-" { Self::Stdin } else { Self::Named(word) }
    }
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
                || at_hand.problem.as_ref().is_ok_and(|it| case_named(it, word).is_ok());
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

    pub(super) fn newest_case(self, problem: &Problem) -> Result<Case> {
        let modified = |case: &Case| case.input_path()?.metadata().ok()?.modified().ok();
        let newest = problem.cases()?.into_all().into_iter().max_by_key(modified);
        let newest = newest.ok_or_else(|| {
            Error::usage(format!("{} has no cases; name an input file", problem.name))
        })?;
        let shown = newest.input_path().map_or(newest.name.clone(), short_path);
        self.reporter.note(format_args!("drawing the newest case, {shown}"));
        Ok(newest)
    }
}

/// The case whose input is the file at the path `name`, or else the case of that name. With `#K`
/// after the name, this gives the number K too.
pub(super) fn case_named(problem: &Problem, name: &str) -> Result<(Case, Option<usize>)> {
    let is_file = |name: &str| Path::new(name).exists() && !Path::new(name).is_dir();
    let file = match sub_cases::parse_name(name) {
        _ if is_file(name) => Some((name, None)),
        Some((file, number)) if is_file(file) => Some((file, Some(number))),
        _ => None,
    };
    let Some((file, number)) = file else {
        let cases = problem.cases()?.into_all();
        return cases::named_with_number(&cases, "case or file", name)
            .map(|(case, number)| (case.clone(), number));
    };
    // A pipe, as from `<(generator)`, can be read only once.
    let input = match Path::new(file).is_file() {
        true => Data::File(file.into()),
        false => Data::Bytes(fs::read(file).with_context(|| format!("cannot read {file}"))?.into()),
    };
    let mut case = Case::new(file, input, None);
    case.is_raw = problem.settings.raw_input;
    Ok((case, number))
}

/// The `case`, or its sub-case with this `number`, which runs of the `solution` find.
pub(super) fn narrowed(
    problem: &Problem,
    (case, number): (Case, Option<usize>),
    solution: impl FnOnce() -> Result<Program>,
) -> Result<Case> {
    let Some(number) = number else { return Ok(case) };
    Probe { program: &solution()?, rules: &plain_rules(problem), case: &case }.numbered(number)
}

/// The problem's rules without its checker, for runs that need no verdict.
pub(super) fn plain_rules(problem: &Problem) -> Rules {
    let mut rules = Rules::of_judge(&problem.judge, &problem.settings);
    (rules.limits, rules.comparison, rules.is_marked) =
        (problem.limits(), Comparison::None, problem.is_marked());
    rules
}

/// Our own standard input, either as it is or through a pipe that carries its clean text.
pub(super) struct OwnStdin(Option<PipeReader>);

impl OwnStdin {
    pub(super) fn new(is_cleaned: bool) -> io::Result<Self> {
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
