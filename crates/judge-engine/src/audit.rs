//! What is checked beside each case's verdict: the snapshots, and the time of all cases together.

use crate::{Reporter, programs};
use judge_problem::{Case, Problem, Profile};
use judge_runner::snapshot::{self, Change, Snapshot, Stream};
use judge_runner::{Judged, Program, Rules, Run};
use std::cell::OnceCell;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Snapshots {
    Ignored,
    /// A snapshot whose status or standard output differs is a failure.
    Checked,
    /// So is one whose standard error differs, one that is missing, and one whose case is gone.
    Required,
}

impl Snapshots {
    pub(crate) fn required_if(is_required: bool) -> Self {
        if is_required { Self::Required } else { Self::Checked }
    }
}

/// Why a case's snapshot does not vouch for its run.
#[derive(Debug)]
pub enum SnapshotFault {
    Changed {
        change: Change,
        /// Whether the input was saved with marks, whose effect the snapshot may have recorded.
        is_input_cleaned: bool,
    },
    Missing,
    Unreadable(PathBuf, io::Error),
}

/// The time of all cases, which is over a limit that holds for them together.
#[derive(Debug)]
pub struct TotalTime {
    pub judge: String,
    pub taken: Duration,
    pub limit: Duration,
}

/// What fails a run beside the verdicts.
#[derive(Debug, Default)]
pub struct Findings {
    /// The problem, as the user would name it to accept a change.
    pub argument: String,
    /// Each with its case's name.
    pub snapshot_faults: Vec<(String, SnapshotFault)>,
    /// The snapshots whose cases are gone.
    pub orphans: Vec<PathBuf>,
    pub total_time: Option<TotalTime>,
    /// Whether each case has a snapshot that matches in full, and each snapshot a case.
    pub(crate) has_all_snapshots: bool,
}

impl Findings {
    /// How many of the failures belong to no case.
    pub(crate) fn other_failures(&self) -> usize {
        self.orphans.len() + usize::from(self.total_time.is_some())
    }

    pub(crate) fn are_clean(&self) -> bool {
        self.snapshot_faults.is_empty() && self.other_failures() == 0
    }
}

pub(crate) struct Audit<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    snapshots: Snapshots,
    reporter: Reporter<'a>,
    /// Whether the runs are those of the file to submit.
    is_bundled: bool,
    native: OnceCell<Option<Program>>,
    total_time: Duration,
    faults: Vec<(String, SnapshotFault)>,
    /// Whether every run so far has a snapshot that matches in full.
    is_strictly_clean: bool,
}

impl<'a> Audit<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        rules: &'a Rules,
        snapshots: Snapshots,
        reporter: Reporter<'a>,
    ) -> Self {
        Self {
            problem,
            rules,
            snapshots: if problem.runs_own_cases() { snapshots } else { Snapshots::Ignored },
            reporter,
            is_bundled: false,
            native: OnceCell::new(),
            total_time: Duration::ZERO,
            faults: Vec::new(),
            is_strictly_clean: true,
        }
    }

    pub(crate) fn bundled(self, is_bundled: bool) -> Self {
        Self { is_bundled, ..self }
    }

    /// Whether a check may start Cargo.
    pub(crate) fn may_build(&self) -> bool {
        self.is_bundled && self.snapshots == Snapshots::Required
    }

    /// Takes a run that was accepted, and says whether it still passes.
    pub(crate) fn check(&mut self, case: &Case, judged: &Judged) -> bool {
        self.total_time += judged.run.time;
        let Some(fault) = self.snapshot_fault(case, &judged.run) else { return true };
        self.is_strictly_clean = false;
        let is_tolerated = self.snapshots == Snapshots::Checked
            && matches!(
                fault,
                SnapshotFault::Missing
                    | SnapshotFault::Changed { change: Change::Stream(Stream::Stderr, _), .. }
            );
        self.faults.extend((!is_tolerated).then(|| (case.name.clone(), fault)));
        is_tolerated
    }

    /// Sums up the runs. `all_cases` are given if all of the problem's were run.
    pub(crate) fn finish(self, all_cases: Option<&[Case]>) -> Findings {
        let problem = self.problem;
        let all_cases = all_cases.filter(|_| self.snapshots != Snapshots::Ignored);
        let orphans = all_cases.map(|cases| snapshot::orphans(&problem.snapshots_dir, cases));
        let (taken, limit) = (self.total_time, self.rules.limits.time);
        Findings {
            argument: problem.argument.clone(),
            has_all_snapshots: self.is_strictly_clean
                && orphans.as_ref().is_some_and(Vec::is_empty),
            snapshot_faults: self.faults,
            orphans: orphans.filter(|_| self.snapshots == Snapshots::Required).unwrap_or_default(),
            total_time: (self.rules.time_limit_is_total && taken > limit).then(|| TotalTime {
                judge: problem.judge.name.clone(),
                taken,
                limit,
            }),
        }
    }

    fn snapshot_fault(&self, case: &Case, run: &Run) -> Option<SnapshotFault> {
        let path = case.snapshot.as_deref().filter(|_| self.snapshots != Snapshots::Ignored)?;
        match Snapshot::read(path) {
            Ok(Some(stored)) => {
                let streams = self.problem.settings.snapshot;
                let rerun = || self.may_build().then(|| self.native_run(case)).flatten();
                let native = stored.deciding_run(run, streams, case, rerun);
                let change = stored.change(native.as_ref().unwrap_or(run), streams, case)?;
                Some(SnapshotFault::Changed { change, is_input_cleaned: case.is_input_cleaned() })
            }
            Ok(None) => Some(SnapshotFault::Missing),
            Err(error) => Some(SnapshotFault::Unreadable(path.into(), error)),
        }
    }

    fn native_run(&self, case: &Case) -> Option<Run> {
        let build = || programs::solution(self.problem, Profile::Release, self.reporter).ok();
        let program = self.native.get_or_init(build).as_ref()?;
        self.rules.judge(program, case).ok().map(|judged| judged.run)
    }
}
