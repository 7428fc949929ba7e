//! Runs a solution, or its drawing, on one input. The program prints straight to the user.

use crate::contestant::Contestant;
use crate::sub_cases::{self, Probe};
use crate::{Engine, Error, Event, Result, Subject, cases, panics, programs, store};
use anyhow::Context;
use judge_problem::find::{Found, Overrides};
use judge_problem::{Case, Comparison, Data, Limits, Problem, Profile, Role, short_path, text};
use judge_runner::{Files, Judged, Program, Rules, Run};
use std::io::{self, IsTerminal, PipeReader};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Duration;
use std::{env, fs};

const PANIC_STATUS: i32 = 101;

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

pub enum Ran {
    /// The program has printed straight to the user.
    Attached(Box<Attached>),
    /// It has talked to the problem's interactor.
    Dialogue(Box<Judged>),
}

pub struct Attached {
    pub run: Run,
    pub limits: Limits,
    /// What the program wrote to the problem's output file.
    pub output_file: Option<Vec<u8>>,
    /// Whether it took longer than the limit, with no wait for typed input to blame.
    pub is_too_slow: bool,
    /// The line of the user's own code at which it panicked.
    pub own_line: Option<String>,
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

    /// Runs the solution with no time limit, since the user may be typing. The memory limit still
    /// guards the machine. On a case of an interactive problem, it talks to the interactor.
    pub fn run(self, found: Found, subject: &Subject, input: Input) -> Result<Ran> {
        self.after_sweep_of(found, |problem| {
            let named = match input {
                Input::Named(name) => Some(case_named(problem, name)?),
                Input::Stdin => None,
            };
            let contestant = Contestant::build(problem, subject, self.reporter)?;
            let program = contestant.program();
            let case =
                named.map(|named| narrowed(problem, named, || Ok(program.clone()))).transpose()?;
            if let Some(case) = case.as_ref().filter(|_| problem.has(Role::Interactor)) {
                let judged = contestant.judge(&programs::rules(problem, self.reporter)?, case)?;
                return Ok(Ran::Dialogue(judged.into()));
            }
            self.run_attached(problem, subject, program, case.as_ref())
                .map(|ran| Ran::Attached(ran.into()))
        })
    }

    fn run_attached(
        self,
        problem: &Problem,
        subject: &Subject,
        program: &Program,
        case: Option<&Case>,
    ) -> Result<Attached> {
        let limits = match subject {
            Subject::Submission(_) => problem.submission_limits(),
            _ => problem.limits(),
        };
        let untimed = Limits { time: Duration::MAX, ..limits };
        let start = |program: &Program, stdin: Stdio| program.run_attached(stdin, untimed);
        // The user may ask for a backtrace, as std advises. Standard input cannot be given again, so
        // there a checked build must show the user's line at once.
        let shows_backtrace = env::var_os("RUST_BACKTRACE").is_some_and(|it| it != "0")
            || case.is_none() && matches!(subject, Subject::Checked);
        let program =
            &if shows_backtrace { panics::with_backtrace(program) } else { program.clone() };
        let files = Files::of(&problem.settings);
        let (run, output_file) = match case {
            Some(case) => files.run(program, case.open_input()?, start)?,
            None => {
                let is_typed = io::stdin().is_terminal();
                if is_typed {
                    self.reporter.report(Event::AwaitsInput);
                }
                let stdin = OwnStdin::new(!is_typed && !problem.settings.raw_input)?;
                match files.are_used() {
                    true => files.run(program, stdin, start)?,
                    // With no input named, the program may read any file in the user's folder.
                    false => (start(&program.with_judges_environment(), stdin.into())?, None),
                }
            }
        };
        let has_panicked = run.status.code() == Some(PANIC_STATUS) && subject.profile().is_some();
        let own_line = case
            .filter(|_| has_panicked)
            .and_then(|case| panics::own_line(problem, program, &plain_rules(problem), case));
        let is_too_slow = case.is_some() && run.time > limits.time;
        Ok(Attached { run, limits, output_file, is_too_slow, own_line })
    }

    /// Runs the problem's drawing, by default on the newest case, and says whether it ended well.
    pub fn explain(self, problem: &Problem, input: Option<Input>) -> Result<bool> {
        store::prepare_build(problem, self.reporter)?;
        let step = self.reporter.step(format_args!("building the drawing of {}", problem.name));
        let explain = Program::helper(problem, Role::Explain, Problem::build_helper)?;
        drop(step);
        let solution = || programs::solution(problem, Profile::Release, self.reporter);
        let input = match input {
            Some(Input::Stdin) => {
                OwnStdin::new(!io::stdin().is_terminal() && !problem.settings.raw_input)?.into()
            }
            Some(Input::Named(name)) => {
                narrowed(problem, case_named(problem, name)?, solution)?.open_input()?.into()
            }
            None => Stdio::from(self.newest_case(problem)?.open_input()?),
        };
        Ok(explain.command().stdin(input).status()?.success())
    }

    fn newest_case(self, problem: &Problem) -> Result<Case> {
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
fn case_named(problem: &Problem, name: &str) -> Result<(Case, Option<usize>)> {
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
fn narrowed(
    problem: &Problem,
    (case, number): (Case, Option<usize>),
    solution: impl FnOnce() -> Result<Program>,
) -> Result<Case> {
    let Some(number) = number else { return Ok(case) };
    Probe { program: &solution()?, rules: &plain_rules(problem), case: &case }.numbered(number)
}

/// The problem's rules without its checker, for runs that need no verdict.
fn plain_rules(problem: &Problem) -> Rules {
    let mut rules = Rules::of_judge(&problem.judge, &problem.settings);
    (rules.limits, rules.comparison, rules.is_marked) =
        (problem.limits(), Comparison::None, problem.is_marked());
    rules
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
