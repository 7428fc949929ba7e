//! Runs a solution, or its drawing, on one input. The program prints straight to the user.

mod input;

pub use input::Input;

use self::input::{OwnStdin, case_named, narrowed, plain_rules};
use crate::contestant::Contestant;
use crate::{Engine, Event, Result, Subject, panics, programs, store};
use judge_problem::find::Found;
use judge_problem::{Case, Limits, Problem, Profile, Role};
use judge_runner::{Files, Judged, Program, Run};
use std::env;
use std::io::{self, IsTerminal};
use std::process::Stdio;
use std::time::Duration;

const PANIC_STATUS: i32 = 101;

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
}
