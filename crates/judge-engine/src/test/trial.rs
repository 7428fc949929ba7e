//! Judges one program on its cases, and looks for the cause of its first failure.

use super::pool::{Pool, Task};
use crate::audit::Audit;
use crate::contestant::Contestant;
use crate::sub_cases::Probe;
use crate::{CaseOutcome, Error, Event, Reporter, Result, Tally, panics};
use judge_problem::{Case, Problem};
use judge_runner::{Rules, Verdict};

/// A program with its rules and its cases, ready to run.
pub(super) struct Trial<'a> {
    pub(super) contestant: Contestant<'a>,
    pub(super) rules: Rules,
    pub(super) cases: Vec<Case>,
    /// The problem whose solution Cargo has built, if it is that.
    pub(super) source: Option<&'a Problem>,
    /// Whether the build has the line numbers that a backtrace needs.
    pub(super) has_line_numbers: bool,
    /// The rules as the contestant's own runs have them.
    own_rules: Rules,
}

impl<'a> Trial<'a> {
    pub(super) fn new(contestant: Contestant<'a>, rules: Rules, cases: Vec<Case>) -> Self {
        let own_rules = contestant.own_rules(&rules);
        Self { contestant, rules, cases, source: None, has_line_numbers: false, own_rules }
    }

    /// The runs that may be made beside others. Where the cases share one time limit, each
    /// one's exact time counts, and there are none.
    pub(super) fn tasks(&self) -> impl ExactSizeIterator<Item = Task<'_>> {
        let cases = if self.rules.time_limit_is_total { &[] } else { &self.cases[..] };
        cases.iter().map(|case| Task {
            program: self.contestant.program(),
            rules: &self.own_rules,
            case,
        })
    }

    /// Reports each case. Its tasks start at `first_task` in the `pool`. Also says whether the
    /// program itself failed a case.
    pub(super) fn run(
        &self,
        (pool, first_task): (&Pool, usize),
        mut audit: Option<&mut Audit>,
        reporter: Reporter,
    ) -> Result<(Tally, bool)> {
        let _step = reporter.step("running the cases");
        reporter.report(Event::CasesStarted(&self.cases));
        let (mut tally, mut has_wrong_run) = (Tally::default(), false);
        for (index, case) in self.cases.iter().enumerate() {
            let judged =
                match (index < self.tasks().len()).then(|| pool.take(first_task + index)).flatten()
                {
                    Some(Ok(judged)) => Ok(self.contestant.amend(judged)),
                    Some(Err(error)) => Err(Error::in_case(&case.name, error)),
                    None => {
                        let _alone = pool.pause();
                        self.contestant.judge(&self.rules, case)
                    }
                };
            let building =
                audit.as_ref().is_some_and(|audit| audit.may_build()).then(|| pool.pause());
            let mut outcome = CaseOutcome::of(case, judged, audit.as_deref_mut())?;
            drop(building);
            let needs_trace = self.relocate_panic(&mut outcome);
            tally.add(case, &outcome, reporter);

            let probe = Probe { program: self.contestant.program(), rules: &self.own_rules, case };
            if let Some(problem) = self.source.filter(|_| needs_trace) {
                let _alone = pool.pause();
                let line = panics::own_line(problem, probe.program, probe.rules, case);
                line.iter().for_each(|line| reporter.report(Event::OwnLineFound(line)));
            }
            if let (CaseOutcome::Failed(judged), false) = (&outcome, has_wrong_run) {
                let _alone = pool.pause();
                probe
                    .failing_sub_case(judged)
                    .iter()
                    .for_each(|it| reporter.report(Event::SubCaseFound(it)));
            }
            has_wrong_run |= outcome.is_wrong_run();
        }
        Ok((tally, has_wrong_run))
    }

    /// Gives a panic a path that the user can open. Says whether it takes a backtrace to find
    /// their own line.
    fn relocate_panic(&self, outcome: &mut CaseOutcome) -> bool {
        let (Some(problem), CaseOutcome::Failed(judged)) = (self.source, outcome) else {
            return false;
        };
        let is_elsewhere = panics::is_elsewhere(problem, &judged.run);
        panics::relocate(problem, &mut judged.run);
        is_elsewhere && self.has_line_numbers && matches!(judged.verdict, Verdict::RuntimeError)
    }
}
