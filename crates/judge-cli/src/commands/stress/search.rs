//! Looks for a small input on which a solution and its reference disagree.

use crate::process::{Limit, Limits, Program};
use crate::verdict::{Judged, Rules, Verdict};
use crate::{cargo, report, terminal};
use anyhow::{Result, bail};
use fastrand::Rng;
use itertools::Itertools;
use judge_workspace::{Case, Problem};
use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, iter};
use tempfile::TempDir;

/// A reference may be slow, but it too must end.
const LEAST_TOOL_TIME: Duration = Duration::from_secs(10);
const TRIES_PER_SIZE: usize = 60;

pub(super) struct Counterexample {
    pub(super) input: Vec<u8>,
    pub(super) answer: Vec<u8>,
    pub(super) judged: Judged,
    size: u64,
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    solution: Program,
    reference: Program,
    generator: Program,
    seeds: Rng,
    scratch: TempDir,
    has_warned: Cell<bool>,
}

impl<'a> Search<'a> {
    pub(super) fn new(problem: &'a Problem, solution: Program, seed: u64) -> Result<Self> {
        Ok(Self {
            problem,
            solution,
            reference: cargo::example(problem, "reference")?,
            generator: cargo::example(problem, "generator")?,
            seeds: Rng::with_seed(seed),
            scratch: tempfile::tempdir()?,
            has_warned: Cell::new(false),
        })
    }

    pub(super) fn try_size(&mut self, size: u64) -> Result<Option<Counterexample>> {
        let input = self.generate(size)?;
        self.compare(input, size)
    }

    /// Asks the generator for smaller inputs rather than cutting this one, so that each is valid.
    pub(super) fn shrink(&mut self, found: Counterexample) -> Result<Counterexample> {
        let smaller = iter::successors(Some(1), |size| Some(size + 1 + size / 3));
        for size in smaller.take_while(|&size| size < found.size) {
            for _ in 0..TRIES_PER_SIZE {
                let input = self.generate(size)?;
                if input.len() < found.input.len()
                    && let Some(smaller) = self.compare(input, size)?
                {
                    return Ok(smaller);
                }
            }
        }
        Ok(found)
    }

    /// A wrong reference would put a wrong answer among the cases.
    pub(super) fn check_reference(&self) -> Result<()> {
        let rules = Rules { limits: self.tool_limits(), comparison: self.problem.comparison() };
        let cases = Case::all_in(&self.problem.cases_dir)?;
        let whole = cases.iter().filter(|case| case.answer().is_ok());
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
            smallest_first.into_iter().take_while(|_| start.elapsed() < LEAST_TOOL_TIME)
        {
            let judged = rules.judge_case(&self.reference, case)?;
            if !matches!(judged.verdict, Verdict::Accepted | Verdict::Exceeded(Limit::Time)) {
                bail!(
                    "the reference disagrees with the solution, but fails a stored case itself; fix \
                     examples/reference.rs first\n{}",
                    report::case(case, &judged, 0).trim_end()
                );
            }
        }
        Ok(())
    }

    fn generate(&mut self, size: u64) -> Result<Vec<u8>> {
        let seed = self.seeds.u32(..);
        let generator = self.generator.with_arguments([seed.to_string(), size.to_string()]);
        self.run_tool("generator", &generator, b"", || format!("      arguments: {seed} {size}\n"))
    }

    fn compare(&self, input: Vec<u8>, size: u64) -> Result<Option<Counterexample>> {
        let answer =
            self.run_tool("reference", &self.reference, &input, || report::block("input", &input))?;
        let rules = Rules::of(self.problem);
        let judged =
            rules.judge_run(self.solution.run(&self.input_path(), rules.limits)?, &answer)?;
        Ok((!judged.verdict.is_accepted()).then_some(Counterexample {
            input,
            answer,
            judged,
            size,
        }))
    }

    /// Leaves `input` in the file at [`Self::input_path`].
    fn run_tool(
        &self,
        role: &str,
        tool: &Program,
        input: &[u8],
        context: impl Fn() -> String,
    ) -> Result<Vec<u8>> {
        fs::write(self.input_path(), input)?;
        let limits = self.tool_limits();
        let run = tool.run(&self.input_path(), limits)?;
        let Some(verdict) = Verdict::of_ending(&run) else {
            // Such as a warning of leftover input, which would make every run meaningless.
            if !run.stderr.is_empty() && !self.has_warned.replace(true) {
                let said = report::block("standard error", &run.stderr) + &context();
                terminal::warning(format_args!(
                    "the {role} wrote to standard error\n{}",
                    said.trim_end()
                ));
            }
            return Ok(run.stdout);
        };
        let advice = match verdict {
            Verdict::Exceeded(_) => ", or lower `stress-size` in Cargo.toml",
            _ if input.is_empty() => "",
            _ => ", or examples/generator.rs if this input is not valid",
        };
        let details = report::reason(&Judged { verdict, run, limits }) + &context();
        bail!(
            "the {role} failed, not the solution; fix examples/{role}.rs{advice}\n{}",
            details.trim_end()
        )
    }

    fn tool_limits(&self) -> Limits {
        Limits::only_time(self.problem.time_limit().max(LEAST_TOOL_TIME))
    }

    fn input_path(&self) -> PathBuf {
        self.scratch.path().join("input")
    }
}
