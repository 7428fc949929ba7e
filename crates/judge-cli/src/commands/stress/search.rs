//! Looks for a small input that a solution fails.
//!
//! Inputs and answers stay in files, because a program's memory can be measured exactly only
//! while this process is small.

use crate::contestant::Contestant;
use crate::terminal;
use anyhow::{Result, bail};
use fastrand::Rng;
use itertools::Itertools;
use judge_workspace::process::{Limit, Program, Run};
use judge_workspace::{Case, Judged, Problem, Rules, Verdict, cargo, report};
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

pub(super) struct Search<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    solution: &'a Contestant<'a>,
    reference: Option<Program>,
    generator: Program,
    seeds: Rng,
    scratch: TempDir,
    has_warned: Cell<bool>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        rules: &'a Rules,
        solution: &'a Contestant,
        seed: u64,
    ) -> Result<Self> {
        let _step = terminal::step(format_args!(
            "building the generator and reference of {}",
            problem.name
        ));
        let has_reference = problem.needs_answers()
            || problem.example("reference").is_some() && !rules.is_interactive();
        Ok(Self {
            problem,
            rules,
            solution,
            reference: has_reference.then(|| cargo::example(problem, "reference")).transpose()?,
            generator: cargo::example(problem, "generator")?,
            seeds: Rng::with_seed(seed),
            scratch: tempfile::tempdir()?,
            has_warned: Cell::new(false),
        })
    }

    pub(super) fn has_reference(&self) -> bool {
        self.reference.is_some()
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
    pub(super) fn check_reference(&self, found: &Counterexample) -> Result<()> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let _step = terminal::step("checking the reference on the stored cases");
        let mut rules = self.rules.clone();
        rules.limits = rules.tool_limits();
        if !rules.judge_output(&found.case, &found.case.answer()?)?.is_accepted() {
            bail!(
                "the checker rejects the reference's own answer; fix one of the two\n{}",
                found.details.trim_end()
            );
        }
        let cases = self.problem.cases()?.cases;
        let whole = cases.iter().filter(|case| case.answer().is_ok() && case.open_input().is_ok());
        let sized =
            whole.filter_map(|case| Some((case.input_path().ok()?.metadata().ok()?.len(), case)));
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
            let judged = rules.judge(reference, case)?;
            if !matches!(judged.verdict, Verdict::Accepted | Verdict::Exceeded(Limit::Time)) {
                let source = self.problem.example_source("reference").expect("it was built");
                bail!(
                    "the reference disagrees with the solution, but fails a stored case itself; \
                     write a slow but sure solution of this problem in {}\n{}",
                    report::short_path(source),
                    report::case(case, &judged, 0).trim_end()
                );
            }
        }
        Ok(())
    }

    /// Writes the file `input`, and gives its length.
    fn generate(&mut self, size: u64) -> Result<u64> {
        let seed = self.seeds.u32(..);
        let generator = self.generator.with_arguments([seed.to_string(), size.to_string()]);
        let run = generator.run_with(Stdio::null(), self.rules.tool_limits())?;
        let input =
            self.output_of("generator", run, || format!("      arguments: {seed} {size}\n"))?;
        fs::write(self.path("input"), &input)?;
        Ok(input.len() as u64)
    }

    fn compare(&self, size: u64, len: u64) -> Result<Option<Counterexample>> {
        let shown =
            |title, file| report::block(title, &fs::read(self.path(file)).unwrap_or_default());
        let answer = self.reference.as_ref().map(|reference| {
            let run = reference.run(&self.path("input"), self.rules.tool_limits())?;
            self.output_of("reference", run, || shown("input", "input"))
        });
        fs::write(self.path("answer"), answer.transpose()?.unwrap_or_default())?;

        let case = |input, answer| {
            let mut case = Case::of_files(self.path(input), self.path(answer));
            case.name = format!("of size {size}");
            case
        };
        let judged = match self.solution.judge(self.rules, &case("input", "answer")) {
            Ok(judged) if judged.verdict.is_accepted() => return Ok(None),
            Ok(judged) => judged,
            Err(error) => bail!("{error:#}\n{}", shown("input", "input").trim_end()),
        };
        let mut details = shown("input", "input");
        if self.has_reference() {
            details += &shown("reference", "answer");
        }
        // For these, the reason shows the output.
        if !self.rules.is_interactive() && !matches!(judged.verdict, Verdict::Rejected { .. }) {
            details += &report::block("solution", &judged.run.stdout);
        }
        details += &report::reason(&judged);
        fs::rename(self.path("input"), self.path("found-input"))?;
        fs::rename(self.path("answer"), self.path("found-answer"))?;
        let case = case("found-input", "found-answer");
        Ok(Some(Counterexample { case, verdict: judged.verdict.code(), details, size, len }))
    }

    /// Blames the program that plays `role` unless its run ended well.
    fn output_of(&self, role: &str, run: Run, context: impl Fn() -> String) -> Result<Vec<u8>> {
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
            (Some(_), _) => ", or lower `stress-size` in Cargo.toml",
            (None, "reference") => ", or the generator if this input is not valid",
            (None, _) => "",
        };
        let details =
            report::reason(&Judged::by_ending(run, self.rules.tool_limits())) + &context();
        bail!("the {role} failed, not the solution; fix it{advice}\n{}", details.trim_end())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.scratch.path().join(file)
    }
}
