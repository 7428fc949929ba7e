//! Runs problems' cases.

mod digest;
mod pool;
mod trial;

use self::pool::Pool;
use self::trial::Trial;
use crate::audit::{Audit, Snapshots};
use crate::contestant::Contestant;
use crate::outdated::{self, LANGUAGES, Named};
use crate::store::Pass;
use crate::{Engine, Event, Result, Subject, Tally, Totals, cases, programs};
use itertools::{Itertools, izip};
use judge_problem::find::{Found, Overrides};
use judge_problem::{Cases, Comparison, Problem, Settings};
use judge_runner::{Program, Rules};
use std::num::NonZeroUsize;
use std::path::Path;

const FOLDER_ADVICE: &str = "name the files NAME.in and NAME.out, or store them with `judge add`";

#[derive(Clone, Debug, Default)]
pub struct TestOptions {
    pub subject: Subject,
    /// The name of the only case to run, or of a sub-case as `CASE#K`.
    pub case: Option<String>,
    /// Whether each case needs a snapshot that matches in full, and each snapshot a case.
    pub requires_snapshots: bool,
    /// Whether to skip a problem that passed last time with the same program, cases and settings.
    pub skips_unchanged: bool,
    /// How many cases may run at once. By default that is one for a lone problem, and for several
    /// as many as the cores and the memory allow.
    pub jobs: Option<NonZeroUsize>,
}

/// A problem's trial, unless it is skipped, and the digest of all that its verdicts depend on.
type Plan<'a> = (Option<Trial<'a>>, Option<u64>);

impl TestOptions {
    /// Whether the problem's own code runs on all of the cases.
    fn is_whole(&self) -> bool {
        !matches!(self.subject, Subject::Command(_)) && self.case.is_none()
    }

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

    /// Judges a `program` that belongs to no problem on the cases in `folder`.
    pub fn test_program(
        self,
        program: &Program,
        folder: &Path,
        options: &TestOptions,
        overrides: &Overrides,
    ) -> Result<Tally> {
        let judges = self.finder.judges()?;
        let mut settings = Settings::default();
        overrides.apply_to_settings(&mut settings);
        let rules = Rules::of_judge(judges.get(overrides.judge.as_deref())?, &settings);
        let mut found = Cases::in_folder(folder)?;
        found.adopt_lone_inputs(|_| matches!(rules.comparison, Comparison::None));
        found.notes("").iter().for_each(|note| self.reporter.note(note));
        cases::require(&found.cases, folder, FOLDER_ADVICE)?;
        let cases = cases::chosen(found.cases, options.case.as_deref(), program, &rules)?;
        let trial = Trial::new(Contestant::Program(program.clone()), rules, cases);
        let (tasks, jobs) =
            (trial.tasks().collect_vec(), options.jobs.map_or(1, NonZeroUsize::get));
        let (tally, _) = Pool::run(&tasks, jobs, |pool| trial.run((pool, 0), None, self.reporter))?;
        tally.finish(self.reporter);
        Ok(tally)
    }

    /// Builds everything first, so that no timed run competes with a compiler.
    pub(crate) fn test_all(self, named: Vec<Named>, options: &TestOptions) -> Result<Totals> {
        let (mut problems, mut turns) = (Vec::new(), Vec::new());
        for (name, problem) in named {
            let loaded = problem.and_then(|problem| Ok((problem.cases()?, problem)));
            turns.push((name, loaded.map(|loaded| problems.push(loaded))));
        }
        let plans = self.plan_all(&problems, options);
        let (trials, plans): (Vec<_>, Vec<_>) = plans
            .into_iter()
            .map(|plan| match plan {
                Ok((trial, digest)) => (trial, Ok(digest)),
                Err(error) => (None, Err(error)),
            })
            .unzip();
        let tasks = trials.iter().flatten().flat_map(Trial::tasks).collect_vec();
        // A problem that runs alone keeps its exact times.
        let usual_jobs =
            || if trials.iter().flatten().count() > 1 { pool::room_for(&tasks) } else { 1 };

        Pool::run(&tasks, options.jobs.map_or_else(usual_jobs, NonZeroUsize::get), |pool| {
            let (mut totals, mut first_task) = (Totals::default(), 0);
            let mut planned = izip!(&problems, &trials, plans);
            for (name, loaded) in turns {
                let passed = loaded.and_then(|()| {
                    let ((found, problem), trial, digest) =
                        planned.next().expect("each problem has a plan");
                    cases::report_notes(problem, found, self.reporter);
                    let digest = digest.inspect_err(|_| Pass::forget(problem))?;
                    let Some(trial) = trial else { return Ok(None) };
                    let place = (pool, first_task);
                    first_task += trial.tasks().len();
                    self.test_problem(problem, trial, digest, place, options).map(Some)
                });
                match passed.transpose() {
                    Some(passed) => totals.add(&name, passed, self.reporter)?,
                    None => totals.skipped += 1,
                }
            }
            Ok(totals)
        })
    }

    fn plan_all<'p>(
        self,
        problems: &'p [(Cases, Problem)],
        options: &TestOptions,
    ) -> Vec<Result<Plan<'p>>>
    where
        Self: 'p,
    {
        let has_cases = |found: &Cases| !found.cases.is_empty();
        let wanted =
            problems.iter().filter(|(found, _)| has_cases(found)).map(|(_, it)| it).collect_vec();
        let built =
            options.subject.profile().map(|it| programs::solutions(&wanted, it, self.reporter));
        let mut built = built.into_iter().flatten();
        let plan = |(found, problem): &'p (Cases, Problem)| {
            cases::require_own(&found.cases, problem)?;
            let contestant = match built.next() {
                Some(program) => Contestant::Program(program?),
                None => Contestant::build(problem, &options.subject, self.reporter)?,
            };
            let rules = programs::rules(problem, self.reporter)?;
            let cases = cases::chosen(
                found.cases.clone(),
                options.case.as_deref(),
                contestant.program(),
                &rules,
            )?;
            let digest = options
                .is_whole()
                .then(|| digest::of_run(problem, contestant.program(), &rules, &cases))
                .flatten();
            let is_same = |last: Pass| {
                Some(last.digest) == digest
                    && (last.had_all_snapshots || !options.requires_snapshots)
            };
            if options.skips_unchanged && Pass::last(problem).is_some_and(is_same) {
                return Ok((None, digest));
            }
            let mut trial = Trial::new(contestant, rules, cases);
            trial.source = options.subject.profile().map(|_| problem);
            trial.has_line_numbers = matches!(options.subject, Subject::Checked);
            Ok((Some(trial), digest))
        };
        problems.iter().map(plan).collect()
    }

    /// Says whether the problem passed, and remembers that under the `digest` of its run.
    fn test_problem(
        self,
        problem: &Problem,
        trial: &Trial,
        digest: Option<u64>,
        place: (&Pool, usize),
        options: &TestOptions,
    ) -> Result<bool> {
        let (reporter, compiler) = (self.reporter, trial.contestant.compiler());
        // An interrupted run is no pass.
        if options.is_whole() {
            Pass::forget(problem);
        }
        reporter.report(Event::ProblemStarted { problem, compiler });
        // The snapshots are of the problem's own solution on its own cases, without debug prints.
        let snapshots = match options.is_as_submitted(problem) || options.requires_snapshots {
            true => Snapshots::required_if(options.requires_snapshots),
            false => Snapshots::Ignored,
        };
        let mut audit =
            Audit::new(problem, &trial.rules, snapshots, reporter).bundled(compiler.is_some());
        let (mut tally, has_wrong_run) = trial.run(place, Some(&mut audit), reporter)?;
        if has_wrong_run && options.is_as_submitted(problem) {
            let languages = match options.subject {
                Subject::Submission(choices) => &[choices.language_for(problem)][..],
                _ => &LANGUAGES,
            };
            outdated::withdraw_failing(problem, languages, None, reporter)?;
        }
        tally.findings = audit.finish(options.case.is_none().then_some(&trial.cases));
        let passed = tally.finish(reporter);
        match digest {
            _ if !passed => Pass::forget(problem),
            Some(digest) => Pass { digest, had_all_snapshots: tally.findings.has_all_snapshots }
                .remember(problem),
            None => {}
        }
        Ok(passed)
    }
}
