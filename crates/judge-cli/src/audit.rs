//! What is checked beside each case's verdict: the snapshots, and the time of all cases together.

use crate::native;
use crate::terminal::{self, counted, short_path};
use itertools::Itertools;
use judge_build::Profile;
use judge_problem::{Case, Problem, judge_command};
use judge_runner::snapshot::{self, Change, Snapshot, Stream};
use judge_runner::{Judged, Rules, Verdict, report};
use judge_runner::{Program, Run};
use std::cell::OnceCell;
use std::time::Duration;

const SHOWN_CHANGES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Snapshots {
    Ignored,
    /// A change is a warning, unless the case has no answer.
    Checked,
    /// A changed, missing or left-over snapshot is a failure.
    Required,
}

impl Snapshots {
    pub(crate) fn required_if(is_required: bool) -> Self {
        if is_required { Self::Required } else { Self::Checked }
    }
}

pub(crate) struct Audit<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    snapshots: Snapshots,
    /// Whether the runs are those of the file to submit.
    is_bundled: bool,
    native: OnceCell<Option<Program>>,
    total_time: Duration,
    failing_changes: Vec<String>,
    other_changes: Vec<String>,
    warnings: Vec<&'static str>,
    lacks_snapshots: bool,
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Why the run fails, beside the verdicts.
    pub(crate) errors: Vec<String>,
    /// How many of the failures belong to no case.
    pub(crate) other_failures: usize,
    pub(crate) has_warned: bool,
    /// Whether each case has a snapshot, and each snapshot a case.
    pub(crate) has_all_snapshots: bool,
}

impl<'a> Audit<'a> {
    pub(crate) fn new(problem: &'a Problem, rules: &'a Rules, snapshots: Snapshots) -> Self {
        Self {
            problem,
            rules,
            snapshots,
            is_bundled: false,
            native: OnceCell::new(),
            total_time: Duration::ZERO,
            failing_changes: Vec::new(),
            other_changes: Vec::new(),
            warnings: Vec::new(),
            lacks_snapshots: false,
        }
    }

    pub(crate) fn bundled(self, is_bundled: bool) -> Self {
        Self { is_bundled, ..self }
    }

    /// Takes a run that was accepted, and says whether it still passes.
    pub(crate) fn check(&mut self, case: &Case, judged: &Judged) -> bool {
        self.total_time += judged.run.time;
        self.warnings.extend(judged.warning);
        let Some(change) = self.snapshot_change(case, judged) else { return true };
        let fails =
            self.snapshots == Snapshots::Required || matches!(judged.verdict, Verdict::Unchanged);
        let changes = if fails { &mut self.failing_changes } else { &mut self.other_changes };
        changes.push(format!("  {}: {}", case.name, change.trim()));
        !fails
    }

    /// Prints the warnings. `all_cases` are given if all of the problem's were run.
    pub(crate) fn finish(self, all_cases: Option<&[Case]>) -> Findings {
        let warnings = self.warnings.iter().unique().map(|warning| warning.to_string());
        let warnings = warnings.chain(self.summary(&self.other_changes)).collect_vec();
        for warning in &warnings {
            terminal::warning(format_args!("{}: {warning}", self.problem.name));
        }
        let mut findings = Findings { has_warned: !warnings.is_empty(), ..Findings::default() };
        findings.errors.extend(self.summary(&self.failing_changes));

        let all_cases = all_cases.filter(|_| self.snapshots != Snapshots::Ignored);
        let orphans = all_cases.map(|cases| snapshot::orphans(&self.problem.snapshots_dir, cases));
        findings.has_all_snapshots =
            !self.lacks_snapshots && orphans.as_ref().is_some_and(Vec::is_empty);
        if let Some(orphans) =
            orphans.filter(|it| !it.is_empty() && self.snapshots == Snapshots::Required)
        {
            findings.other_failures += orphans.len();
            findings.errors.push(format!(
                "the case is gone of {}; bring it back or, if that is meant, run `{}`\n{}",
                counted(orphans.len(), "snapshot"),
                self.accept_command(),
                shortened(
                    &orphans.iter().map(|path| format!("  {}", short_path(path))).collect_vec()
                )
            ));
        }
        let limit = self.rules.limits.time;
        if self.rules.time_limit_is_total && self.total_time > limit {
            findings.other_failures += 1;
            findings.errors.push(format!(
                "TLE: the cases take {} ms together, and {}'s limit of {} ms is for all of its files",
                self.total_time.as_millis(),
                self.problem.judge.name,
                limit.as_millis()
            ));
        }
        findings
    }

    fn snapshot_change(&mut self, case: &Case, judged: &Judged) -> Option<String> {
        let path = case.snapshot.as_deref().filter(|_| self.snapshots != Snapshots::Ignored)?;
        match Snapshot::read(path) {
            Ok(Some(stored)) => {
                let change_in = |run| stored.change(run, self.problem.settings.snapshot, case);
                let change = change_in(&judged.run)?;
                // The file's `dbg!` names other lines than the snapshot has, so Cargo's build decides.
                let is_in_doubt =
                    self.is_bundled && matches!(change, Change::Stream(Stream::Stderr, _));
                let native = is_in_doubt.then(|| self.native_run(case)).flatten();
                let change = native.as_ref().map_or(Some(change), change_in)?;
                let advice = matches!(change, Change::Stream(Stream::Stderr, _)).then(|| {
                    let how = report::how_to_set("snapshot", "\"stdout\"");
                    format!("only standard error differs; to leave it out, {how}")
                });
                Some(report::change(&change) + &report::indented(&advice.unwrap_or_default()))
            }
            Ok(None) => {
                self.lacks_snapshots = true;
                (self.snapshots == Snapshots::Required).then(|| "it has no snapshot".into())
            }
            Err(error) => Some(format!("cannot read {}: {error}", short_path(path))),
        }
    }

    fn native_run(&self, case: &Case) -> Option<Run> {
        let build = || native::build(&[self.problem], Profile::Release).remove(0).ok();
        let program = self.native.get_or_init(build).as_ref()?;
        self.rules.judge(program, case).ok().map(|judged| judged.run)
    }

    fn summary(&self, changes: &[String]) -> Option<String> {
        let subject = match changes.len() {
            0 => return None,
            1 => "a case does not match its snapshot".into(),
            count => format!("{count} cases do not match their snapshots"),
        };
        Some(format!(
            "{subject}; if that is meant, run `{}`\n{}",
            self.accept_command(),
            shortened(changes)
        ))
    }

    fn accept_command(&self) -> String {
        format!("{} accept {}", judge_command(), self.problem.argument)
    }
}

fn shortened(entries: &[String]) -> String {
    let rest = entries.len().checked_sub(SHOWN_CHANGES).filter(|&rest| rest > 0);
    entries
        .iter()
        .take(SHOWN_CHANGES)
        .cloned()
        .chain(rest.map(|rest| format!("  and {rest} more")))
        .join("\n")
}
