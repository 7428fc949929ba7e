//! Judges a program on cases, with a line for each.

use crate::audit::{Audit, Findings};
use crate::contestant::Contestant;
use crate::terminal::{self, BAD, GOOD, say};
use anyhow::Result;
use judge_problem::{BrokenCase, Case};
use judge_runner::{Judged, Rules, Verdict, report};

pub(super) struct Scoreboard<'a> {
    rules: &'a Rules,
    /// For a program that is a problem's solution.
    pub(super) audit: Option<Audit<'a>>,
    /// Whether a case that passes shows its input and output too.
    pub(super) is_verbose: bool,
    /// If present, the lines gather here instead of being printed, and the first failure ends the run.
    pub(super) held_lines: Option<Vec<String>>,
    passed: usize,
    failed: usize,
    /// Whether the program surely did wrong, and not a case or a snapshot.
    pub(super) has_wrong_run: bool,
}

impl<'a> Scoreboard<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            audit: None,
            is_verbose: false,
            held_lines: None,
            passed: 0,
            failed: 0,
            has_wrong_run: false,
        }
    }

    /// `inspect` sees each verdict before it is shown, and may change it.
    pub(super) fn run(
        &mut self,
        contestant: &Contestant,
        cases: &[Case],
        mut inspect: impl FnMut(&Case, &mut Judged) -> Result<()>,
    ) -> Result<()> {
        let _step = terminal::step("running the cases");
        let name_width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        for case in cases {
            let (passed, text) = match contestant.judge(self.rules, case) {
                Ok(mut judged) => {
                    inspect(case, &mut judged)?;
                    self.entry(case, &judged, name_width)
                }
                Err(error) if error.is::<BrokenCase>() => (
                    false,
                    format!(
                        "  {BAD}--{BAD:#}  {:name_width$} {error}",
                        case.name,
                        name_width = name_width.min(80)
                    ),
                ),
                Err(error) => return Err(error),
            };
            *if passed { &mut self.passed } else { &mut self.failed } += 1;
            match &mut self.held_lines {
                Some(_) if !passed => break,
                Some(lines) => lines.push(text),
                None => say(text.trim_end()),
            }
        }
        Ok(())
    }

    pub(super) fn has_failure(&self) -> bool {
        self.failed > 0
    }

    /// Prints what is left to say, and the totals. `all_cases` are given if all of the problem's
    /// were run. Gives the audit's findings if everything passed.
    pub(super) fn finish(self, all_cases: Option<&[Case]>) -> Option<Findings> {
        self.held_lines.iter().flatten().for_each(|line| say(line.trim_end()));
        let findings = self.audit.map(|audit| audit.finish(all_cases)).unwrap_or_default();
        findings.errors.iter().for_each(terminal::error);
        let failed = self.failed + findings.other_failures;
        let style = if failed == 0 { GOOD } else { BAD };
        say(format_args!("{style}{} passed, {failed} failed{style:#}", self.passed));
        (failed == 0).then_some(findings)
    }

    fn entry(&mut self, case: &Case, judged: &Judged, name_width: usize) -> (bool, String) {
        if !judged.verdict.is_accepted() {
            self.has_wrong_run |= !matches!(judged.verdict, Verdict::NoAnswer { .. });
            return (false, report::case(case, judged, name_width));
        }
        let passed = self.audit.as_mut().is_none_or(|audit| audit.check(case, judged));
        let code = if passed { (judged.verdict.code(), GOOD) } else { ("DIF", BAD) };
        let details = self.is_verbose.then(|| report::details(case, judged));
        (
            passed,
            report::heading(code, case, &judged.run, name_width) + &details.unwrap_or_default(),
        )
    }
}
