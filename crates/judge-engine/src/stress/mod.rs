//! Compares a solution with its reference on generated input, and saves a counterexample.

mod helpers;
mod outcome;
mod search;
mod trim;

pub use outcome::{Counterexample, Evidence, Given, SavedCase, StressFailure, Stressed};

use crate::cases::namesake;
use crate::contestant::Contestant;
use crate::outdated::{self, LANGUAGES};
use crate::{Choices, Engine, Event, Result, Subject, panics, programs, store};
use helpers::Helpers;
use judge_problem::find::Found;
use judge_problem::{Case, Language, Problem};
use judge_runner::Program;
use search::Search;
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct StressOptions {
    /// By default the C++ file of a problem that is submitted as one, and otherwise Cargo's build.
    pub subject: Option<Subject>,
    /// In place of the problem's generator.
    pub generator: Option<Program>,
    /// In place of the problem's reference.
    pub reference: Option<Program>,
    /// The size of every input. With it, no reference is needed.
    pub size: Option<NonZeroU64>,
    pub seed: u64,
    pub runs: NonZeroU64,
}

impl Engine<'_> {
    pub fn stress(self, found: Found, options: &StressOptions) -> Result<Stressed> {
        self.after_sweep_of(found, |problem| self.stress_problem(problem, options))
    }

    fn stress_problem(self, problem: &Problem, options: &StressOptions) -> Result<Stressed> {
        let reporter = self.reporter;
        let helpers = Helpers::build(problem, options, reporter)?;
        let solution = self.contestant_to_stress(problem, options)?;
        let rules = programs::rules(problem, reporter)?;
        let mut search = Search::new(problem, rules, &solution, &helpers, options.seed, reporter)?;

        let (runs, largest) = (options.runs.get(), problem.stress_size());
        let size_of =
            |run| options.size.map_or_else(|| size_of_run(run - 1, runs, largest), u64::from);
        let _step = reporter.step(format_args!("trying {runs} inputs"));
        let (mut last_report, compiler) = (Instant::now(), solution.compiler().cloned());
        for run in 1..=runs {
            if last_report.elapsed() > BETWEEN_REPORTS {
                reporter
                    .report(Event::Progress(format!("run {run} of {runs}, size {}", size_of(run))));
                last_report = Instant::now();
            }
            let Some(found) = search.try_size(size_of(run))? else { continue };
            let found = if options.size.is_some() { found } else { search.shrink(found)? };
            search.check_reference()?;
            let mut found = search.drop_sub_cases(found)?;
            panics::relocate(problem, &mut found.failed.judged.run);
            let is_only_the_file = compiler.is_some()
                && search
                    .passes(&Contestant::build(problem, &Subject::Solution, reporter)?, &found)?;
            let counterexample = Counterexample {
                run,
                seed: options.seed,
                failed: found.failed,
                compiler,
                is_only_the_file,
            };
            reporter.report(Event::CounterexampleFound(&counterexample));
            let saved = self.save(problem, &counterexample.failed.case, options.seed)?;
            let failing = match &solution {
                _ if matches!(options.subject, Some(Subject::Command(_))) => &[][..],
                Contestant::Submission(compiled) if is_only_the_file => {
                    &[compiled.request.language]
                }
                _ => &LANGUAGES,
            };
            outdated::withdraw_failing(problem, failing, None, reporter)?;
            return Ok(Stressed::Failed(saved));
        }
        Ok(Stressed::Passed {
            evidence: search.evidence(),
            largest_size: size_of(runs),
            slowest: search.slowest,
            compiler,
        })
    }

    fn contestant_to_stress<'a>(
        self,
        problem: &'a Problem,
        options: &StressOptions,
    ) -> Result<Contestant<'a>>
    where
        Self: 'a,
    {
        let build = |subject| Contestant::build(problem, subject, self.reporter);
        match (&options.subject, problem.language()) {
            (Some(subject), _) => build(subject),
            (None, Language::Rust) => build(&Subject::Solution),
            (None, Language::Cpp) => {
                Contestant::build(problem, &Subject::Submission(Choices::default()), self.reporter)
                    .or_else(|error| {
                        let native = build(&Subject::Solution)?;
                        self.reporter.report(Event::StressesCargosBuild(&error));
                        Ok(native)
                    })
            }
        }
    }

    /// Stores `found` as one of the problem's cases, unless one has that input already.
    fn save(self, problem: &Problem, found: &Case, seed: u64) -> Result<SavedCase> {
        let (input, answer) = (found.input()?, found.answer().ok());
        let cases = problem.cases()?.into_all();
        let saved = |name, files| SavedCase { problem: Box::new(problem.clone()), name, files };
        if let Some(case) =
            cases.iter().find(|case| case.input().is_ok_and(|stored| stored == input))
        {
            return Ok(saved(case.name.clone(), Vec::new()));
        }
        store::create_folder(&problem.cases_dir, self.reporter)?;
        let (mut name, mut attempt) = (format!("{}{seed}", Case::STRESS_PREFIX), 1);
        loop {
            if namesake(&cases, &name).is_none()
                && let Some(files) =
                    store::create_case(&problem.cases_dir, &name, &input, answer.as_deref())?
            {
                return Ok(saved(name, files));
            }
            attempt += 1;
            name = format!("{}{seed}-{attempt}", Case::STRESS_PREFIX);
        }
    }
}

/// Grows from 1 to `largest` by equal factors, since most bugs show on small input.
fn size_of_run(run: u64, runs: u64, largest: u64) -> u64 {
    let fraction = run as f64 / (runs - 1).max(1) as f64;
    (largest as f64).powf(fraction).round() as u64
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
