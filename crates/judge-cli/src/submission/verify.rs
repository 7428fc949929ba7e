//! Checks a submission and, if it fails, finds out whose fault that is.

use super::{Compiled, Order, Submission, compile};
use crate::verdict::{Judged, Rules};
use crate::{cargo, report, terminal};
use anyhow::{Context, Error, Result, anyhow, bail};
use judge_workspace::{Case, Language};

enum Failure<'a> {
    Compiling(Error),
    Case(&'a Case, Box<Judged>),
}

impl Order<'_> {
    /// A file that compiles and passes `cases`. Should the removal of dead code break a Rust file,
    /// this falls back on the whole one.
    pub(crate) fn verified(&self, cases: &[Case]) -> Result<(Submission, Compiled)> {
        let submission = self.unverified()?;
        let failure = match self.check(&submission, cases)? {
            Ok(compiled) => return Ok((submission, compiled)),
            Err(failure) => self.clear_the_solution(failure)?,
        };
        if self.language == Language::Cpp {
            return Err(failure);
        }
        let Ok(whole) = self.generate(false) else { return Err(failure) };
        let Ok(compiled) = self.check(&whole, cases)? else { return Err(failure) };
        terminal::warning(format_args!(
            "{}: THE FILE FAILS WITH DEAD CODE REMOVED, AND PASSES WITHOUT, so all code is kept. \
             Unless the solution is flaky, this is a bug in the bundler; please report it.\n{failure:#}",
            self.problem.name
        ));
        self.check_form(&whole)?;
        Ok((whole, compiled))
    }

    /// The outer error is for what another file would not cure, such as a broken case.
    fn check<'c>(
        &self,
        submission: &Submission,
        cases: &'c [Case],
    ) -> Result<Result<Compiled, Failure<'c>>> {
        let compiled = match compile::as_the_judge_does(self, submission) {
            Ok(compiled) => compiled,
            Err(error) => return Ok(Err(Failure::Compiling(error))),
        };
        for case in cases {
            let judged = Rules::of(&self.problem).judge_case(&compiled.program, case);
            let judged = judged.with_context(|| format!("case {}", case.name))?;
            if !judged.verdict.is_accepted() {
                return Ok(Err(Failure::Case(case, judged.into())));
            }
        }
        Ok(Ok(compiled))
    }

    /// Fails if Cargo's own build fails the same check. Otherwise, describes the file's failure.
    fn clear_the_solution(&self, failure: Failure) -> Result<Error> {
        let native = cargo::solution(&self.problem)?;
        let (case, judged) = match failure {
            Failure::Compiling(error) => return Ok(error),
            Failure::Case(case, judged) => (case, judged),
        };
        let native = Rules::of(&self.problem).judge_case(&native, case)?;
        if !native.verdict.is_accepted() {
            bail!(
                "the solution fails a case; fix it first\n{}",
                report::case(case, &native, 0).trim_end()
            );
        }
        let suspects = match self.language {
            Language::Rust => "look for unspecified behaviour, such as the order of a HashMap",
            Language::Cpp => {
                "there `usize` has 32 bits (use `u64`), calls take more stack, and code runs slower"
            }
        };
        let details = report::case(case, &judged, 0);
        Ok(anyhow!(
            "the file fails a case that the solution passes; {suspects}\n{}",
            details.trim_end()
        ))
    }
}
