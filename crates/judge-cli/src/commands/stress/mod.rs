mod search;

use super::common::rules_of;
use crate::contestant::Contestant;
use crate::store;
use crate::submission::{Choices, Features, Order};
use crate::terminal::{self, BAD, GOOD, say, short_path};
use anyhow::Result;
use judge_workspace::process::Program;
use judge_workspace::{Case, Language, Problem, Workspace};
use search::{Counterexample, Search};
use std::fs;
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: the one you stand in]
    problem: Option<String>,
    /// Test this program instead of the solution, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = Program::parse, conflicts_with = "bundled")]
    command: Option<Program>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    #[command(flatten)]
    features: Features,
    /// Test the file that would be submitted [default: if that is C++]
    #[arg(long)]
    bundled: bool,
    #[command(flatten, next_help_heading = "With --bundled")]
    choices: Choices,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        self.choices.require_bundled(self.bundled)?;
        let name = workspace.select_one(self.problem.as_deref())?;
        let order = Order::new(workspace, &name, &self.choices, &self.features)?;
        let (problem, seed) = (&order.problem, self.seed);
        let solution = self.contestant(&order)?;
        let rules = rules_of(problem)?;
        let mut search = Search::new(problem, &rules, &solution, seed)?;

        let (runs, largest) = (self.runs.get(), problem.stress_size());
        let _step = terminal::step(format_args!("trying {runs} inputs"));
        let mut last_report = Instant::now();
        for run in 1..=runs {
            let size = size_of_run(run - 1, runs, largest);
            if last_report.elapsed() > BETWEEN_REPORTS {
                terminal::progress(format_args!("run {run} of {runs}, size {size}"));
                last_report = Instant::now();
            }
            if let Some(found) = search.try_size(size)? {
                let smallest = search.shrink(found)?;
                search.check_reference(&smallest)?;
                say(format_args!(
                    "{BAD}{}{BAD:#} on run {run} with seed {seed}{}",
                    smallest.verdict,
                    solution.label()
                ));
                say(smallest.details.trim_end());
                if let Contestant::Submission(_) = solution
                    && Contestant::native(problem, false)?
                        .judge(&rules, &smallest.case)?
                        .verdict
                        .is_accepted()
                {
                    say("Cargo's build passes this input; only the file to submit fails it.");
                }
                save(problem, &smallest, seed)?;
                return Ok(false);
            }
        }
        let outcome = if search.has_reference() { "agree with the reference" } else { "pass" };
        let reached = size_of_run(runs - 1, runs, largest);
        say(format_args!(
            "{GOOD}{runs} runs {outcome}{GOOD:#} (seed {seed}, sizes 1 to {reached}){}",
            solution.label()
        ));
        Ok(true)
    }

    fn contestant<'a>(&self, order: &'a Order) -> Result<Contestant<'a>> {
        if let Some(program) = &self.command {
            return Ok(Contestant::Program(program.clone()));
        }
        if !self.bundled && order.language == Language::Rust {
            return Contestant::native(&order.problem, false);
        }
        Contestant::bundled(order).or_else(|error| {
            if self.bundled {
                return Err(error);
            }
            let native = Contestant::native(&order.problem, false)?;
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
    let (input, answer) = (fs::read(found.case.input_path()?)?, found.case.answer()?);
    let is_stored = |case: &Case| {
        case.input_path().is_ok_and(|path| fs::read(path).is_ok_and(|stored| stored == input))
    };
    let mut name = format!("stress-{seed}");
    if let Some(case) = problem.cases()?.cases.into_iter().find(is_stored) {
        name = case.name;
        say(format_args!("This input is already the case {name}."));
    } else {
        for attempt in 2.. {
            if let Some([input, answer]) =
                store::create_case(&problem.cases_dir, &name, &input, &answer)?
            {
                say(format_args!("Saved {} and {}.", short_path(&input), short_path(&answer)));
                break;
            }
            name = format!("stress-{seed}-{attempt}");
        }
        if problem.snapshots_dir.is_dir() {
            say(format_args!(
                "Once it passes, record its snapshot: {} accept {}",
                terminal::judge(),
                problem.name
            ));
        }
    }
    if problem.example("explain").is_some() {
        say(format_args!("Draw it: {} explain {} {name}", terminal::judge(), problem.name));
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
