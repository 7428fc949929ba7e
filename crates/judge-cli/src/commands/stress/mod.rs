//! `judge stress`.

mod search;

use super::add::namesake;
use super::common::rules_of;
use super::outdated::{self, LANGUAGES};
use crate::contestant::Contestant;
use crate::store;
use crate::submission::{Choices, Request};
use crate::terminal::{self, BAD, GOOD, say, short_path};
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_build::Profile;
use judge_problem::find::Finder;
use judge_problem::{Language, Problem, Role, judge_command};
use judge_runner::Program;
use search::{Counterexample, Helpers, Search};
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name, its ending, or a .rs file [default: the one you stand in]
    problem: Option<String>,
    /// Test this program instead of the solution, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// Prints an input, given the arguments SEED SIZE [default: the problem's]
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    generator: Option<Program>,
    /// Prints the right answer [default: the problem's]
    #[arg(long, value_name = "CMD", value_parser = Program::parse)]
    reference: Option<Program>,
    /// Use only this size. With no reference, look only for crashes and time-outs
    #[arg(long, value_name = "N")]
    size: Option<NonZeroU64>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    /// Test the file that would be submitted [default: if that is C++]
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    choices: Choices,
    #[command(flatten)]
    overrides: crate::flags::SettingFlags,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<bool> {
        self.choices.require_bundled(self.bundled)?;
        let found = finder.select_one(self.problem.as_deref(), &self.overrides.overrides());
        outdated::after_sweep(finder, found.map(|it| vec![it]), |mut found| {
            self.stress(&found.remove(0).problem?)
        })
    }

    fn stress(&self, problem: &Problem) -> Result<bool> {
        let (request, seed) = (self.choices.request(problem), self.seed);
        let solution = self.contestant(&request)?;
        let rules = rules_of(problem)?;
        let given = [self.generator.clone(), self.reference.clone()];
        let helpers = Helpers::build(problem, given, self.size.is_some())?;
        let starter_generator = helpers.starter_generator.clone();
        let mut search = Search::new(problem, rules, &solution, helpers, seed)?;

        let (runs, largest) = (self.runs.get(), problem.stress_size());
        let _step = terminal::step(format_args!("trying {runs} inputs"));
        let mut last_report = Instant::now();
        for run in 1..=runs {
            let size = self.size.map_or_else(|| size_of_run(run - 1, runs, largest), u64::from);
            if last_report.elapsed() > BETWEEN_REPORTS {
                terminal::progress(format_args!("run {run} of {runs}, size {size}"));
                last_report = Instant::now();
            }
            if let Some(found) = search.try_size(size)? {
                let found = if self.size.is_some() { found } else { search.shrink(found)? };
                search.check_reference()?;
                let (verdict, label) = (found.verdict, solution.label());
                say(format_args!("{BAD}{verdict}{BAD:#} on run {run} with seed {seed}{label}"));
                say(found.details.trim_end());
                let is_only_the_file = matches!(solution, Contestant::Submission(_))
                    && search.passes(&Contestant::native(problem, Profile::Release)?, &found)?;
                if is_only_the_file {
                    say("Cargo's build passes this input; only the file to submit fails it.");
                }
                if let Some(file) = &starter_generator {
                    bail!(
                        "the generator is still the example that `judge new` wrote, so this input may not be \
                         valid, and is not saved; print this problem's input in {}",
                        short_path(file)
                    );
                }
                save(problem, &found, seed)?;
                if self.command.is_none() {
                    let languages =
                        if is_only_the_file { &[request.language][..] } else { &LANGUAGES };
                    outdated::withdraw_failing(problem, languages, None)?;
                }
                return Ok(false);
            }
        }
        let sizes = match self.size {
            Some(size) => format!("size {size}, the slowest in {} ms", search.slowest.as_millis()),
            None => format!("sizes 1 to {}", size_of_run(runs - 1, runs, largest)),
        };
        say(format_args!(
            "{GOOD}{runs} runs {}{GOOD:#} (seed {seed}, {sizes}){}",
            search.success(),
            solution.label()
        ));
        Ok(true)
    }

    fn contestant<'a>(&self, request: &'a Request) -> Result<Contestant<'a>> {
        if let Some(program) = &self.command {
            return Ok(Contestant::Program(program.clone()));
        }
        if !self.bundled && request.language == Language::Rust {
            return Contestant::native(request.problem, Profile::Release);
        }
        Contestant::bundled(request).or_else(|error| {
            if self.bundled {
                return Err(error);
            }
            let native = Contestant::native(request.problem, Profile::Release)?;
            terminal::warning(format_args!(
                "testing Cargo's build, NOT the C++ file, which cannot be made: {error:#}"
            ));
            Ok(native)
        })
    }
}

/// Grows from 1 to `largest` by equal factors, since most bugs show on small input.
fn size_of_run(run: u64, runs: u64, largest: u64) -> u64 {
    let fraction = run as f64 / (runs - 1).max(1) as f64;
    (largest as f64).powf(fraction).round() as u64
}

fn save(problem: &Problem, found: &Counterexample, seed: u64) -> Result<()> {
    let (input, answer) = (found.case.input()?, found.case.answer().ok());
    let (judge, argument) = (judge_command(), &problem.argument);
    let mut name = format!("stress-{seed}");
    let cases = problem.cases()?.into_all();
    if let Some(case) = cases.iter().find(|case| case.input().is_ok_and(|stored| stored == input)) {
        name = case.name.clone();
        say(format_args!("This input is already the case {name}."));
    } else {
        for attempt in 2.. {
            if namesake(&cases, &name).is_none()
                && let Some(files) =
                    store::create_case(&problem.cases_dir, &name, &input, answer.as_deref())?
            {
                say(format_args!(
                    "Saved {}.",
                    files.iter().map(|file| short_path(file)).join(" and ")
                ));
                break;
            }
            name = format!("stress-{seed}-{attempt}");
        }
        if problem.snapshots_dir.is_dir() || answer.is_none() && problem.needs_answers() {
            say(format_args!("Once it passes, record its snapshot: {judge} accept {argument}"));
        }
    }
    if problem.has(Role::Explain) {
        say(format_args!("Draw it: {judge} explain {argument} {name}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_grow_from_the_smallest_to_the_largest() {
        let sizes: Vec<_> = (0..5).map(|run| super::size_of_run(run, 5, 10_000)).collect();
        assert_eq!(sizes, [1, 10, 100, 1000, 10_000]);
        assert_eq!(super::size_of_run(0, 1, 100), 1);
    }
}
