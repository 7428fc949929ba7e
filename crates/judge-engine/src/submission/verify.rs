//! Compiles a submission and runs it on the cases.

use super::blame;
use super::compile::Compiled;
use super::request::{Request, Submission};
use crate::audit::{Audit, Snapshots};
use crate::{Error, Event, FailedCase, Result};
use judge_problem::Case;
use judge_runner::Rules;

impl<'a> Request<'a> {
    /// A file that compiles.
    pub(crate) fn compiled(self) -> Result<Compiled<'a>> {
        self.first_that_passes(|submission| self.compile(submission))
    }

    /// A file that compiles and passes `cases`.
    pub(crate) fn verified(
        self,
        rules: &Rules,
        cases: &[Case],
        snapshots: Snapshots,
    ) -> Result<Compiled<'a>> {
        self.first_that_passes(|submission| {
            let compiled = self.compile(submission)?;
            let _step =
                self.reporter.step(format_args!("running the cases of {}", self.problem.name));
            let mut audit = Audit::new(self.problem, rules, snapshots, self.reporter).bundled(true);
            for case in cases {
                let judged = compiled.judge(rules, case)?;
                if !judged.verdict.is_accepted() {
                    return Err(blame::for_case(
                        &compiled,
                        rules,
                        FailedCase { case: case.clone(), judged },
                    ));
                }
                audit.check(case, &judged);
            }
            let findings = audit.finish(Some(cases));
            if findings.are_clean() { Ok(compiled) } else { Err(Error::Findings(findings.into())) }
        })
    }

    /// The file is blamed for a compile error only if Cargo builds the solution.
    fn compile(self, submission: Submission) -> Result<Compiled<'a>> {
        let compiled = Compiled::new(self, submission);
        if let Err(Error::Refused(_)) = compiled {
            blame::native(self)?;
        }
        compiled
    }

    /// Gives the file without its dead code if that passes the `check`. Should the file be at fault,
    /// and not the solution or a case, the whole one is tried too.
    fn first_that_passes(
        self,
        check: impl Fn(Submission) -> Result<Compiled<'a>>,
    ) -> Result<Compiled<'a>> {
        let failure = match check(self.unverified()?) {
            Err(failure @ (Error::Refused(_) | Error::FileFails { .. })) => failure,
            settled => return settled,
        };
        let compiled = match self.generate(false).map(check) {
            Err(_) | Ok(Err(Error::Refused(_) | Error::FileFails { .. })) => return Err(failure),
            Ok(checked) => checked?,
        };
        self.reporter.report(Event::DeadCodeKept { problem: self.problem, failure: &failure });
        self.check_form(&compiled.submission)?;
        Ok(compiled)
    }
}
