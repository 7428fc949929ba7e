//! Compiles a submission and runs it on the cases.

use super::blame;
use super::compile::{Compiled, Refusal};
use super::order::{Order, Submission};
use crate::snapshots::SnapshotCheck;
use crate::terminal;
use anyhow::{Context, Error, Result};
use judge_workspace::{Case, Language, Rules};

/// The outer error is for what another file would not cure, such as a broken case or a solution
/// that fails by itself.
type Checked<T> = Result<Result<T, Error>>;

impl Order<'_> {
    pub(crate) fn compiled(&self) -> Result<Compiled<'_>> {
        self.first_that_passes(|submission| self.compile(submission))
    }

    /// A file that compiles and passes `cases`. With `strict_snapshots`, it matches those too.
    pub(crate) fn verified(
        &self,
        rules: &Rules,
        cases: &[Case],
        strict_snapshots: bool,
    ) -> Result<Compiled<'_>> {
        self.first_that_passes(|submission| {
            let compiled = match self.compile(submission)? {
                Ok(compiled) => compiled,
                refused => return Ok(refused),
            };
            let _step = terminal::step(format_args!("running the cases of {}", self.problem.name));
            let mut snapshots = SnapshotCheck::new(&self.problem, strict_snapshots);
            for case in cases {
                let judged =
                    compiled.judge(rules, case).with_context(|| format!("case {}", case.name))?;
                if !judged.verdict.is_accepted() {
                    return blame::for_case(self, &compiled, rules, (case, &judged)).map(Err);
                }
                snapshots.compare(case, &judged);
            }
            snapshots.finish()?;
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

    /// Should the removal of dead code break a Rust file, falls back on the whole one.
    fn first_that_passes<'a>(
        &self,
        check: impl Fn(Submission) -> Checked<Compiled<'a>>,
    ) -> Result<Compiled<'a>> {
        let failure = match check(self.unverified()?)? {
            Err(failure) if self.language == Language::Rust => failure,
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
