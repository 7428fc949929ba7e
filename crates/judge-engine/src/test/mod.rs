//! Runs problems' cases.

mod digest;

use crate::audit::{Audit, Snapshots};
use crate::contestant::Contestant;
use crate::outdated::{self, LANGUAGES, Named};
use crate::store::Pass;
use crate::{CaseOutcome, Engine, Event, Result, Subject, Tally, Totals, cases, programs};
use itertools::Itertools;
use judge_problem::find::{Found, Overrides};
use judge_problem::{Case, Cases, Comparison, Problem, Settings};
use judge_runner::{Program, Rules};
use std::path::Path;

const FOLDER_ADVICE: &str = "name the files NAME.in and NAME.out, or store them with `judge add`";

#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    pub subject: Subject,
    /// The name of the only case to run.
    pub case: Option<String>,
    /// Whether each case needs a snapshot that matches in full, and each snapshot a case.
    pub requires_snapshots: bool,
    /// Whether to skip a problem that passed last time with the same program, cases and settings.
    pub skips_unchanged: bool,
}

impl TestOptions {
    /// Whether the program and the cases are those that a submission is checked with.
    fn is_as_submitted(&self, problem: &Problem) -> bool {
        matches!(self.subject, Subject::Solution | Subject::Submission(_))
            && problem.runs_own_cases()
    }
}

impl Engine<'_> {
    pub fn test(self, found: Vec<Found>, options: &TestOptions) -> Result<Totals> {
        let has_cases = |found: Cases| !found.cases.is_empty();
        self.on_those_with_cases(found, has_cases, |named| self.test_all(named, options))
    }

    /// Judges a `program` that belongs to no problem on the cases in `folder`, or on one of them.
    pub fn test_program(
        self,
        program: Program,
        folder: &Path,
        case: Option<&str>,
        overrides: &Overrides,
    ) -> Result<Tally> {
        let judges = self.finder.judges()?;
        let mut settings = Settings::default();
        overrides.apply_to_settings(&mut settings);
        let rules = Rules::of_judge(judges.get(overrides.judge.as_deref())?, &settings);
        let mut found = Cases::in_folder(folder)?;
        found.adopt_lone_inputs(|_| matches!(rules.comparison, Comparison::None));
        let all_cases = self.cases_from_folder(found, folder)?;
        let cases = cases::chosen(&all_cases, case)?;
        let (tally, _) = self.run_cases(&Contestant::Program(program), &rules, cases, None)?;
        tally.finish(self.reporter);
        Ok(tally)
    }

    /// Builds everything first, so that no timed run competes with a compiler.
    pub(crate) fn test_all(self, named: Vec<Named>, options: &TestOptions) -> Result<Totals> {
        let with_cases = |problem: Problem| Ok((problem.cases()?, problem));
        let loaded =
            named.into_iter().map(|(name, it)| (name, it.and_then(with_cases))).collect_vec();
        let readable = loaded.iter().filter_map(|(_, loaded)| loaded.as_ref().ok());
        let wanted =
            readable.filter(|(found, _)| !found.cases.is_empty()).map(|(_, it)| it).collect_vec();
        let built =
            options.subject.profile().map(|it| programs::solutions(&wanted, it, self.reporter));
        let mut built = built.into_iter().flatten();

        let mut totals = Totals::default();
        for (name, loaded) in loaded {
            let outcome = loaded.and_then(|(found, problem)| {
                let program = (!found.cases.is_empty()).then(|| built.next()).flatten();
                let outcome = self.test_problem(&problem, found, program, options);
                if !matches!(outcome, Ok(None | Some(true))) {
                    Pass::forget(&problem);
                }
                outcome
            });
            match outcome.transpose() {
                Some(passed) => totals.add(&name, passed, self.reporter)?,
                None => totals.skipped += 1,
            }
        }
        Ok(totals)
    }

    /// Says whether the problem passed, or `None` if it was skipped.
    fn test_problem(
        self,
        problem: &Problem,
        found: Cases,
        built: Option<Result<Program>>,
        options: &TestOptions,
    ) -> Result<Option<bool>> {
        let reporter = self.reporter;
        let all_cases = cases::with_notes(problem, found, reporter);
        cases::require_own(&all_cases, problem)?;
        let cases = cases::chosen(&all_cases, options.case.as_deref())?;
        let contestant = match built {
            Some(program) => Contestant::Program(program?),
            None => Contestant::build(problem, &options.subject, reporter)?,
        };
        let rules = programs::rules(problem, reporter)?;

        let is_whole = !matches!(options.subject, Subject::Command(_)) && options.case.is_none();
        let digest = is_whole
            .then(|| digest::of_run(problem, contestant.program(), &rules, cases))
            .flatten();
        let is_same = |last: Pass| {
            Some(last.digest) == digest && (last.had_all_snapshots || !options.requires_snapshots)
        };
        if options.skips_unchanged && Pass::last(problem).is_some_and(is_same) {
            return Ok(None);
        }
        // An interrupted run is no pass.
        if is_whole {
            Pass::forget(problem);
        }

        let compiler = contestant.compiler();
        reporter.report(Event::ProblemStarted { problem, compiler });
        // The snapshots are of the problem's own solution on its own cases, without debug prints.
        let snapshots = match options.is_as_submitted(problem) || options.requires_snapshots {
            true => Snapshots::required_if(options.requires_snapshots),
            false => Snapshots::Ignored,
        };
        let mut audit =
            Audit::new(problem, &rules, snapshots, reporter).bundled(compiler.is_some());
        let (mut tally, has_wrong_run) =
            self.run_cases(&contestant, &rules, cases, Some(&mut audit))?;
        if has_wrong_run && options.is_as_submitted(problem) {
            let languages = match options.subject {
                Subject::Submission(choices) => &[choices.language_for(problem)][..],
                _ => &LANGUAGES,
            };
            outdated::withdraw_failing(problem, languages, None, reporter)?;
        }
        tally.findings = audit.finish(options.case.is_none().then_some(cases));
        let passed = tally.finish(reporter);
        if let Some(digest) = digest.filter(|_| passed) {
            Pass { digest, had_all_snapshots: tally.findings.has_all_snapshots }.remember(problem);
        }
        Ok(Some(passed))
    }

    /// Reports each case. Also says whether the program itself failed one.
    fn run_cases(
        self,
        contestant: &Contestant,
        rules: &Rules,
        cases: &[Case],
        mut audit: Option<&mut Audit>,
    ) -> Result<(Tally, bool)> {
        let _step = self.reporter.step("running the cases");
        self.reporter.report(Event::CasesStarted(cases));
        let (mut tally, mut has_wrong_run) = (Tally::default(), false);
        for case in cases {
            let outcome =
                CaseOutcome::of(case, contestant.judge(rules, case), audit.as_deref_mut())?;
            has_wrong_run |= outcome.is_wrong_run();
            tally.add(case, &outcome, self.reporter);
        }
        Ok((tally, has_wrong_run))
    }

    fn cases_from_folder(self, found: Cases, folder: &Path) -> Result<Vec<Case>> {
        found.notes("").iter().for_each(|note| self.reporter.note(note));
        cases::require(&found.cases, folder, FOLDER_ADVICE).map(|()| found.cases)
    }
}
