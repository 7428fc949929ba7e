//! Compares the runs of a problem's cases with their snapshots.

use crate::terminal::{self, short_path};
use anyhow::{Result, ensure};
use judge_workspace::snapshot::{self, Part, Snapshot};
use judge_workspace::{Case, Judged, Problem, report};

const SHOWN_CHANGES: usize = 3;

pub(crate) struct SnapshotCheck<'a> {
    problem: &'a Problem,
    /// Whether a change is a failure, and a missing snapshot is a change.
    is_strict: bool,
    changes: Vec<String>,
}

impl<'a> SnapshotCheck<'a> {
    pub(crate) fn new(problem: &'a Problem, is_strict: bool) -> Self {
        Self { problem, is_strict, changes: Vec::new() }
    }

    /// A case that fails has said enough already.
    pub(crate) fn compare(&mut self, case: &Case, judged: &Judged) {
        if !judged.verdict.is_accepted() {
            return;
        }
        let path = snapshot::path(&self.problem.snapshots_dir, &case.name);
        let change = match Snapshot::read(&path) {
            Ok(Some(stored)) => stored.difference(&judged.run).map(|(part, mismatch)| {
                let part = match part {
                    Part::Stdout => "the output",
                    Part::Stderr => "standard error",
                    Part::Text => "the snapshot's text",
                };
                format!("{part} has changed\n{}", report::difference(&mismatch).trim_end())
            }),
            Ok(None) => self.is_strict.then(|| "it has no snapshot".into()),
            Err(error) => Some(format!("cannot read {}: {error}", short_path(&path))),
        };
        self.changes.extend(change.map(|change| format!("  {}: {change}", case.name)));
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let (name, count) = (&self.problem.name, self.changes.len());
        if count == 0 {
            return Ok(());
        }
        if count > SHOWN_CHANGES {
            self.changes.splice(SHOWN_CHANGES.., [format!("  and {} more", count - SHOWN_CHANGES)]);
        }
        let subject = match count {
            1 => "a case does not match its snapshot".into(),
            _ => format!("{count} cases do not match their snapshots"),
        };
        let message = format!(
            "{subject}; if that is meant, run `{} accept {name}`\n{}",
            terminal::judge(),
            self.changes.join("\n")
        );
        ensure!(!self.is_strict, message);
        terminal::warning(format_args!("{name}: {message}"));
        Ok(())
    }
}
