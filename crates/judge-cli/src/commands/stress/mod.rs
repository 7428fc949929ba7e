mod search;

use super::parse_program;
use crate::process::Program;
use crate::submission::{Choices, Features, Order};
use crate::terminal::{self, BAD, GOOD, short_path};
use crate::{cargo, report, store};
use anstream::{print, println};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judge_workspace::{Case, Problem, Workspace};
use search::{Counterexample, Search};
use std::fs;
use std::num::NonZeroU64;

#[derive(clap::Args)]
pub(super) struct Args {
    problem: String,
    /// Test this program instead of the solution, such as "python3 solution.py"
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    command: Option<Program>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    #[command(flatten)]
    features: Features,
}

impl Args {
    pub(super) fn run(self, workspace: &Workspace) -> Result<bool> {
        let problem =
            Order::new(workspace, &self.problem, &Choices::default(), &self.features)?.problem;
        let solution = self.command.map_or_else(|| cargo::solution(&problem), Ok)?;
        let mut search = Search::new(&problem, solution, self.seed)?;
        let (runs, largest) = (self.runs.get(), problem.stress_size());
        let progress = ProgressBar::new(runs)
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}")?)
            .with_finish(ProgressFinish::AndClear);
        for run in 0..runs {
            let size = size_of_run(run, runs, largest);
            progress.set_message(format!("size {size}"));
            if let Some(found) = search.try_size(size)? {
                progress.set_message("looking for a smaller input");
                let smallest = search.shrink(found)?;
                drop(progress);
                search.check_reference()?;
                println!(
                    "{BAD}{}{BAD:#} on run {} with seed {}",
                    smallest.judged.verdict.code(),
                    run + 1,
                    self.seed
                );
                show_and_save(&problem, &smallest, self.seed)?;
                return Ok(false);
            }
            progress.inc(1);
        }
        drop(progress);
        let reached = size_of_run(runs - 1, runs, largest);
        println!(
            "{GOOD}{runs} runs agree{GOOD:#} with the reference (seed {}, sizes 1 to {reached})",
            self.seed
        );
        Ok(true)
    }
}

/// Grows from 1 to `largest` by equal factors, since most bugs show on small input.
fn size_of_run(run: u64, runs: u64, largest: u64) -> u64 {
    let fraction = run as f64 / (runs - 1).max(1) as f64;
    (largest as f64).powf(fraction).round() as u64
}

fn show_and_save(problem: &Problem, found: &Counterexample, seed: u64) -> Result<()> {
    print!("{}", report::block("input", &found.input));
    print!("{}", report::block("reference", &found.answer));
    print!("{}", report::block("solution", &found.judged.run.stdout));
    print!("{}", report::reason(&found.judged));
    let cases = Case::all_in(&problem.cases_dir)?;
    let is_stored = |case: &&Case| {
        case.input_path().is_ok_and(|path| fs::read(path).is_ok_and(|input| input == found.input))
    };
    let name = if let Some(case) = cases.iter().find(is_stored) {
        println!("This input is already the case {}.", case.name);
        case.name.clone()
    } else {
        let mut name = format!("stress-{seed}");
        for attempt in 2.. {
            if !cases.iter().any(|case| case.name.eq_ignore_ascii_case(&name)) {
                break;
            }
            name = format!("stress-{seed}-{attempt}");
        }
        let saved = store::create_case(&problem.cases_dir, &name, &found.input, &found.answer)?;
        let [input, answer] =
            saved.with_context(|| format!("the case {name} has just appeared"))?;
        println!("Saved {} and {}.", short_path(&input), short_path(&answer));
        if let Some(command) = store::accept_command(problem) {
            println!("Once it passes, record its snapshot: {command}");
        }
        name
    };
    if problem.example("explain").is_some() {
        println!("Draw it: {} explain {} {name}", terminal::judge(), problem.name);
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
