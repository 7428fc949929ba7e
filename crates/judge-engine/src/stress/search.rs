//! Looks for a small input that a solution fails.
//!
//! Inputs and answers stay in files, because a program's memory can be measured exactly only
//! while this process is small.

use super::helpers::Helpers;
use super::outcome::{Evidence, Given, StressFailure};
use super::trim;
use crate::contestant::Contestant;
use crate::{Error, Event, FailedCase, Reporter, Result};
use fastrand::Rng;
use itertools::Itertools;
use judge_problem::{Case, Comparison, Data, Limit, Problem, Role};
use judge_runner::{Judged, Program, Rules, Run, Verdict};
use std::cell::Cell;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, iter};
use tempfile::TempDir;

const TRIES_PER_SIZE: usize = 60;
const REFERENCE_CHECK_TIME: Duration = Duration::from_secs(10);
/// The files of the input that is being tried, and those of the last one that failed.
const TRIED: [&str; 2] = ["input", "answer"];
const KEPT: [&str; 2] = ["found-input", "found-answer"];

/// A generated input that the solution fails.
pub(super) struct Disagreement {
    pub(super) failed: FailedCase,
    size: u64,
    len: u64,
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    rules: Rules,
    solution: &'a Contestant<'a>,
    helpers: &'a Helpers,
    reporter: Reporter<'a>,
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
        solution: &'a Contestant<'a>,
        helpers: &'a Helpers,
        seed: u64,
        reporter: Reporter<'a>,
    ) -> Result<Self> {
        if helpers.reference.is_none() && problem.needs_answers() {
            rules.comparison = Comparison::None;
        }
        let (seeds, scratch) = (Rng::with_seed(seed), tempfile::tempdir()?);
        let (has_warned, slowest) = Default::default();
        Ok(Self {
            problem,
            rules,
            solution,
            helpers,
            reporter,
            seeds,
            scratch,
            has_warned,
            slowest,
        })
    }

    pub(super) fn evidence(&self) -> Evidence {
        match self.helpers.reference {
            Some(_) => Evidence::AgreedWithReference,
            None if self.problem.needs_answers() => Evidence::EndedWell,
            None => Evidence::Accepted,
        }
    }

    /// Whether an `other` program passes the input that the solution fails.
    pub(super) fn passes(&self, other: &Contestant, found: &Disagreement) -> Result<bool> {
        Ok(other.judge(&self.rules, &found.failed.case)?.verdict.is_accepted())
    }

    pub(super) fn try_size(&mut self, size: u64) -> Result<Option<Disagreement>> {
        let len = self.generate(size)?;
        self.compare(size, len)
    }

    /// Asks the generator for smaller inputs rather than cutting this one, so that each is valid.
    pub(super) fn shrink(&mut self, found: Disagreement) -> Result<Disagreement> {
        let _step = self.reporter.step("looking for a smaller input");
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

    /// Drops the sub-cases that the failure does not need, if the input has any.
    pub(super) fn drop_sub_cases(&mut self, found: Disagreement) -> Result<Disagreement> {
        let Some(reference) = &self.helpers.reference else { return Ok(found) };
        let _step = self.reporter.step("dropping sub-cases");
        let Some(input) =
            trim::to_needed_sub_cases(&found.failed, self.solution, reference, &self.rules)
        else {
            return Ok(found);
        };
        fs::write(self.path(TRIED[0]), &input)?;
        Ok(self.compare(found.size, input.len() as u64)?.unwrap_or(found))
    }

    /// Fails unless the reference passes the stored cases. A wrong one would put a wrong answer
    /// among them.
    pub(super) fn check_reference(&self) -> Result<()> {
        let Some(reference) = &self.helpers.reference else { return Ok(()) };
        if let Some(reference) = self.helpers.starter_reference.clone() {
            return Err(StressFailure::StarterReference(reference).into());
        }
        let _step = self.reporter.step("checking the reference on the stored cases");
        let whole =
            self.problem.cases()?.cases.into_iter().filter(|case| case.open_answer().is_ok());
        let sized =
            whole.filter_map(|case| Some((case.open_input().ok()?.metadata().ok()?.len(), case)));
        let (start, smallest_first) = (Instant::now(), sized.sorted_by_key(|&(len, _)| len));
        if smallest_first.len() == 0 {
            self.reporter.warning(
                "there is no stored case to check the reference on; check its answer yourself",
            );
        }
        for (_, case) in smallest_first.take_while(|_| start.elapsed() < REFERENCE_CHECK_TIME) {
            let mut judged = Judged::by_ending(
                self.run_reference(reference, &case)?,
                self.rules.helper_limits(),
            );
            if judged.verdict.is_accepted() {
                let ruling = self.rules.judge_output(&case, &judged.run.stdout);
                judged.take(ruling.map_err(|error| Error::in_case(&case.name, error))?);
            }
            if !judged.verdict.is_accepted()
                && !matches!(judged.verdict, Verdict::Exceeded(Limit::Time))
            {
                let file =
                    self.problem.examples.get(&Role::Reference).map(|it| it.main_file.clone());
                return Err(StressFailure::WrongReference {
                    file,
                    failed: FailedCase { case, judged },
                }
                .into());
            }
        }
        Ok(())
    }

    /// Runs the reference, which may use either the problem's files or the standard streams.
    fn run_reference(&self, reference: &Program, case: &Case) -> Result<Run> {
        let start =
            |program: &Program, _| program.run_with(case.open_input()?, self.rules.helper_limits());
        let (run, written) = self.rules.files.run(reference, case.open_input()?, start)?;
        Ok(Run { stdout: written.unwrap_or(run.stdout), ..run })
    }

    /// Writes the next input to try, and gives its length.
    fn generate(&mut self, size: u64) -> Result<u64> {
        let seed = self.seeds.u32(..);
        let generator = self.helpers.generator.with_arguments([seed.to_string(), size.to_string()]);
        let run = generator.run_with(Stdio::null(), self.rules.helper_limits())?;
        let input = self.output_of(Role::Generator, run, || Given::Arguments { seed, size })?;
        fs::write(self.path(TRIED[0]), &input)?;
        Ok(input.len() as u64)
    }

    /// Judges the solution on the input that was written last.
    fn compare(&mut self, size: u64, len: u64) -> Result<Option<Disagreement>> {
        let case = self.case_in(TRIED);
        let input = || case.input().unwrap_or_default();
        let answer = self.helpers.reference.as_ref().map(|reference| {
            self.output_of(Role::Reference, self.run_reference(reference, &case)?, || {
                Given::Input(input())
            })
        });
        fs::write(self.path(TRIED[1]), answer.transpose()?.unwrap_or_default())?;

        let judged = self.solution.judge(&self.rules, &case);
        let judged = judged.map_err(|cause| StressFailure::NoVerdict { cause, input: input() })?;
        if judged.verdict.is_accepted() {
            self.slowest = self.slowest.max(judged.run.time);
            return Ok(None);
        }
        for (tried, kept) in TRIED.into_iter().zip(KEPT) {
            fs::rename(self.path(tried), self.path(kept))?;
        }
        Ok(Some(Disagreement {
            failed: FailedCase { case: self.case_in(KEPT), judged },
            size,
            len,
        }))
    }

    /// What a helper printed. Fails, blaming the one that plays `role`, unless its run ended well.
    fn output_of(&self, role: Role, run: Run, given: impl Fn() -> Given) -> Result<Vec<u8>> {
        if !run.ended_well() {
            let judged = Judged::by_ending(run, self.rules.helper_limits());
            return Err(StressFailure::Helper { role, judged, given: given() }.into());
        }
        // It may warn of leftover input, for one, which would make every run meaningless.
        if !run.stderr.is_empty() && !self.has_warned.replace(true) {
            self.reporter.report(Event::HelperComplained {
                role,
                stderr: &run.stderr,
                given: &given(),
            });
        }
        Ok(run.stdout)
    }

    fn case_in(&self, files: [&str; 2]) -> Case {
        let [input, answer] = files.map(|file| Data::File(self.path(file)));
        let mut case =
            Case::new("from the generator", input, self.helpers.reference.as_ref().map(|_| answer));
        case.is_raw = self.problem.settings.raw_input;
        case
    }

    fn path(&self, file: &str) -> PathBuf {
        self.scratch.path().join(file)
    }
}
