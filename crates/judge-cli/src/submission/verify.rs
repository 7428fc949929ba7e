//! Compiles a submission and runs it on the cases.

use super::blame::FailsACase;
use super::compile::{Compiled, Refusal};
use super::request::{Request, Submission};
use super::{blame, provided};
use crate::audit::{Audit, Snapshots};
use crate::terminal;
use anyhow::{Context, Error, Result, ensure};
use judge_problem::Case;
use judge_runner::Rules;

/// The outer error is for what another file would not cure, such as a broken case or a solution
/// that fails by itself.
type Checked<T> = Result<Result<T, Error>>;

impl Request<'_> {
    pub(crate) fn compiled(&self) -> Result<Compiled<'_>> {
        self.first_that_passes(|submission| self.compile(submission))
    }

    /// Builds what a file will need, also of the judge's crates that the solution does not use yet.
    pub(crate) fn prebuild(&self) -> Result<()> {
        let empty = provided::submission_with_all_listed(self);
        if !empty.external_crates.is_empty() {
            Compiled::new(self, empty)?;
        }
        self.compiled().map(drop)
    }

    /// A file that compiles and passes `cases`.
    pub(crate) fn verified(
        &self,
        rules: &Rules,
        cases: &[Case],
        snapshots: Snapshots,
    ) -> Result<Compiled<'_>> {
        self.first_that_passes(|submission| {
            let compiled = match self.compile(submission)? {
                Ok(compiled) => compiled,
                refused => return Ok(refused),
            };
            let _step = terminal::step(format_args!("running the cases of {}", self.problem.name));
            let mut audit = Audit::new(self.problem, rules, snapshots).bundled(true);
            for case in cases {
                let judged =
                    compiled.judge(rules, case).with_context(|| format!("case {}", case.name))?;
                if !judged.verdict.is_accepted() {
                    return blame::for_case(self, &compiled, rules, (case, &judged)).map(Err);
                }
                audit.check(case, &judged);
            }
            let findings = audit.finish(Some(cases));
            ensure!(findings.errors.is_empty(), findings.errors.join("\n"));
            Ok(Ok(compiled))
        })
    }

    fn compile(&self, submission: Submission) -> Checked<Compiled<'_>> {
        let edition = submission.edition.clone();
        match Compiled::new(self, submission) {
            Ok(compiled) => Ok(Ok(compiled)),
            Err(error) => {
                blame::for_refusal(self, &edition, &error.downcast::<Refusal>()?).map(Err)
            }
        }
    }

    /// Should the removal of dead code break the file, falls back on the whole one.
    fn first_that_passes<'a>(
        &self,
        check: impl Fn(Submission) -> Checked<Compiled<'a>>,
    ) -> Result<Compiled<'a>> {
        let is_solutions_fault = |failure: &FailsACase| failure.is_solutions_fault;
        let failure = match check(self.unverified()?)? {
            Err(failure) if !failure.downcast_ref().is_some_and(is_solutions_fault) => failure,
            settled => return settled,
        };
        let Ok(whole) = self.generate(false) else { return Err(failure) };
        let Ok(compiled) = check(whole)? else { return Err(failure) };
        terminal::warning(format_args!(
            "{}: THE FILE FAILS WITH DEAD CODE REMOVED, AND PASSES WITHOUT, so all code is kept. \
             Unless the solution is flaky, this is a bug in the bundler; please report it.\n{failure:#}",
            self.problem.name
        ));
        self.check_form(&compiled.submission)?;
        Ok(compiled)
    }
}
