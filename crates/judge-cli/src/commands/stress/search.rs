//! Looks for a small input that a solution fails.
//!
//! Inputs and answers stay in files, because a program's memory can be measured exactly only
//! while this process is small.

use crate::commands::create::is_starter_helper;
use crate::contestant::Contestant;
use crate::terminal::{self, short_path};
use anyhow::{Result, bail};
use fastrand::Rng;
use itertools::Itertools;
use judge_problem::Limit;
use judge_problem::{Case, Comparison, Data, Problem, Role};
use judge_runner::{Judged, Rules, Verdict, report};
use judge_runner::{Program, Run};
use std::cell::Cell;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, iter};
use tempfile::TempDir;

const TRIES_PER_SIZE: usize = 60;
const REFERENCE_CHECK_TIME: Duration = Duration::from_secs(10);

pub(super) struct Counterexample {
    pub(super) case: Case,
    pub(super) verdict: &'static str,
    pub(super) details: String,
    size: u64,
    len: u64,
}

pub(super) struct Helpers {
    generator: Program,
    reference: Option<Program>,
    /// The reference's file, if it is still the example that `judge new` wrote.
    starter: Option<PathBuf>,
    /// The same for the generator.
    pub(super) starter_generator: Option<PathBuf>,
}

impl Helpers {
    /// Takes the problem's generator and reference, where none is given.
    pub(super) fn build(
        problem: &Problem,
        [generator, reference]: [Option<Program>; 2],
        may_lack_reference: bool,
    ) -> Result<Self> {
        let _step = terminal::step(format_args!(
            "building the generator and reference of {}",
            problem.name
        ));
        let untouched = |role, given: &Option<Program>| {
            let file = problem.examples.get(&role).map(|example| example.main_file.clone());
            let is_used = given.is_none() && problem.settings.command(role).is_none();
            file.filter(|file| {
                is_used && fs::read_to_string(file).is_ok_and(|text| is_starter_helper(&text))
            })
        };
        let (starter, starter_generator) =
            (untouched(Role::Reference, &reference), untouched(Role::Generator, &generator));
        let is_optional = may_lack_reference || !problem.needs_answers();
        let is_usable =
            problem.has(Role::Reference) && starter.is_none() && !problem.has(Role::Interactor);
        let own = |role| match judge_build::helper(problem, role) {
            Err(error) if !problem.has(role) => bail!("{error}, or pass --{role} CMD"),
            built => built,
        };
        let reference = match reference {
            None if is_usable || !is_optional => Some(own(Role::Reference)?),
            given => given,
        };
        let generator = generator.map_or_else(|| own(Role::Generator), Ok)?;
        Ok(Self {
            generator,
            starter_generator,
            starter: starter.filter(|_| reference.is_some()),
            reference,
        })
    }
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    rules: Rules,
    solution: &'a Contestant<'a>,
    helpers: Helpers,
    seeds: Rng,
    scratch: TempDir,
    has_warned: Cell<bool>,
    /// The longest run of the solution so far.
    pub(super) slowest: Duration,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        mut rules: Rules,
        solution: &'a Contestant,
        helpers: Helpers,
        seed: u64,
    ) -> Result<Self> {
        if helpers.reference.is_none() && problem.needs_answers() {
            rules.comparison = Comparison::None;
        }
        let (seeds, scratch) = (Rng::with_seed(seed), tempfile::tempdir()?);
        Ok(Self {
            problem,
            rules,
            solution,
            helpers,
            seeds,
            scratch,
            has_warned: Cell::new(false),
            slowest: Duration::ZERO,
        })
    }

    /// What runs that did not fail have shown.
    pub(super) fn success(&self) -> &'static str {
        match self.helpers.reference {
            Some(_) => "agree with the reference",
            None if self.problem.needs_answers() => "end well; no reference checked their answers",
            None => "pass",
        }
    }

    pub(super) fn passes(&self, other: &Contestant, found: &Counterexample) -> Result<bool> {
        Ok(other.judge(&self.rules, &found.case)?.verdict.is_accepted())
    }

    pub(super) fn try_size(&mut self, size: u64) -> Result<Option<Counterexample>> {
        let len = self.generate(size)?;
        self.compare(size, len)
    }

    /// Asks the generator for smaller inputs rather than cutting this one, so that each is valid.
    pub(super) fn shrink(&mut self, found: Counterexample) -> Result<Counterexample> {
        let _step = terminal::step("looking for a smaller input");
        let smaller = iter::successors(Some(1), |size| Some(size + 1 + size / 3));
        for size in smaller.take_while(|&size| size < found.size) {
            for _ in 0..TRIES_PER_SIZE {
                let len = self.generate(size)?;
                if len < found.len
                    && let Some(smaller) = self.compare(size, len)?
                {
                    return Ok(smaller);
                }
            }
        }
        Ok(found)
    }

    /// A wrong reference would put a wrong answer among the cases.
    pub(super) fn check_reference(&self) -> Result<()> {
        let Some(reference) = &self.helpers.reference else { return Ok(()) };
        let advice = |file: Option<&PathBuf>| {
            let place = file.map_or("its place".into(), |file| short_path(file));
            format!("write a slow but sure solution of this problem in {place}")
        };
        if let Some(file) = &self.helpers.starter {
            let also = match &self.helpers.starter_generator {
                Some(file) => format!(", and a generator of its input in {}", short_path(file)),
                None => ", or look only for crashes with --size N".into(),
            };
            bail!(
                "the reference is still the example that `judge new` wrote, so nothing is saved; {}{also}",
                advice(Some(file))
            );
        }
        let _step = terminal::step("checking the reference on the stored cases");
        let cases = self.problem.cases()?.cases;
        let whole = cases.iter().filter(|case| case.open_answer().is_ok());
        let sized =
            whole.filter_map(|case| Some((case.open_input().ok()?.metadata().ok()?.len(), case)));
        let start = Instant::now();
        let smallest_first = sized.sorted_by_key(|&(len, _)| len).collect_vec();
        if smallest_first.is_empty() {
            terminal::warning(
                "there is no stored case to check the reference on; check its answer yourself",
            );
        }
        for (_, case) in
            smallest_first.into_iter().take_while(|_| start.elapsed() < REFERENCE_CHECK_TIME)
        {
            let mut judged =
                Judged::by_ending(self.run_reference(reference, case)?, self.rules.helper_limits());
            if judged.verdict.is_accepted() {
                judged.verdict = self.rules.judge_output(case, &judged.run.stdout)?;
            }
            if !matches!(judged.verdict, Verdict::Accepted | Verdict::Exceeded(Limit::Time)) {
                let example = self.problem.examples.get(&Role::Reference);
                bail!(
                    "the reference disagrees with the solution, but fails a stored case itself; {}\n{}",
                    advice(example.map(|example| &example.main_file)),
                    report::case(case, &judged, 0).trim_end()
                );
            }
        }
        Ok(())
    }

    /// Where the problem has files, the reference may use either those or the standard streams.
    fn run_reference(&self, reference: &Program, case: &Case) -> Result<Run> {
        let start =
            |program: &Program, _| program.run_with(case.open_input()?, self.rules.helper_limits());
        let (run, written) = self.rules.files.run(reference, case.open_input()?, start)?;
        Ok(Run { stdout: written.unwrap_or(run.stdout), ..run })
    }

    /// Writes the file `input`, and gives its length.
    fn generate(&mut self, size: u64) -> Result<u64> {
        let seed = self.seeds.u32(..);
        let generator = self.helpers.generator.with_arguments([seed.to_string(), size.to_string()]);
        let run = generator.run_with(Stdio::null(), self.rules.helper_limits())?;
        let input =
            self.output_of(Role::Generator, run, || format!("      arguments: {seed} {size}\n"))?;
        fs::write(self.path("input"), &input)?;
        Ok(input.len() as u64)
    }

    fn compare(&mut self, size: u64, len: u64) -> Result<Option<Counterexample>> {
        let shown =
            |title, file| report::block(title, &fs::read(self.path(file)).unwrap_or_default());
        let case = |files: [&str; 2]| {
            let [input, answer] = files.map(|file| Data::File(self.path(file)));
            Case::new(
                format!("of size {size}"),
                input,
                self.helpers.reference.as_ref().map(|_| answer),
            )
        };
        let (files, kept_files) = (["input", "answer"], ["found-input", "found-answer"]);
        let answer = self.helpers.reference.as_ref().map(|reference| {
            let run = self.run_reference(reference, &case(files))?;
            self.output_of(Role::Reference, run, || shown("input", "input"))
        });
        fs::write(self.path("answer"), answer.transpose()?.unwrap_or_default())?;

        let judged = match self.solution.judge(&self.rules, &case(files)) {
            Ok(judged) if judged.verdict.is_accepted() => {
                if let Some(warning) = judged.warning.filter(|_| !self.has_warned.replace(true)) {
                    terminal::warning(warning);
                }
                self.slowest = self.slowest.max(judged.run.time);
                return Ok(None);
            }
            Ok(judged) => judged,
            Err(error) => bail!("{error:#}\n{}", shown("input", "input").trim_end()),
        };
        let mut details = shown("input", "input");
        if self.helpers.reference.is_some() {
            details += &shown("reference", "answer");
        }
        // A dialogue is shown with the reason.
        if !self.rules.is_interactive() {
            details += &report::block("solution", &judged.run.stdout);
        }
        details += &report::reason(&judged);
        for (file, kept) in files.into_iter().zip(kept_files) {
            fs::rename(self.path(file), self.path(kept))?;
        }
        Ok(Some(Counterexample {
            case: case(kept_files),
            verdict: judged.verdict.code(),
            details,
            size,
            len,
        }))
    }

    /// Blames the program that plays `role` unless its run ended well.
    fn output_of(&self, role: Role, run: Run, context: impl Fn() -> String) -> Result<Vec<u8>> {
        if run.ended_well() {
            // Such as a warning of leftover input, which would make every run meaningless.
            if !run.stderr.is_empty() && !self.has_warned.replace(true) {
                let said = report::block("standard error", &run.stderr) + &context();
                terminal::warning(format_args!(
                    "the {role} wrote to standard error\n{}",
                    said.trim_end()
                ));
            }
            return Ok(run.stdout);
        }
        let advice = match (run.exceeded, role) {
            (Some(_), _) => ", or ask for less with `stress-size` or --size",
            (None, Role::Reference) => ", or the generator if this input is not valid",
            (None, _) => "",
        };
        let details =
            report::reason(&Judged::by_ending(run, self.rules.helper_limits())) + &context();
        bail!("the {role} failed, not the solution; fix it{advice}\n{}", details.trim_end())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.scratch.path().join(file)
    }
}
