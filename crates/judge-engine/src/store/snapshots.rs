//! Writes and removes the snapshots of cases, and leaves those of other tests alone.

use super::files;
use super::folders::create_folder;
use crate::Reporter;
use anyhow::{Context, Result, ensure};
use judge_problem::{Case, Problem, short_path};
use judge_runner::Run;
use judge_runner::snapshot::{self, Change, Snapshot};
use std::path::{Path, PathBuf};

/// Why a snapshot was written.
#[derive(Debug)]
pub enum SnapshotWrite {
    New,
    Changed(Change),
    /// The run is the same, and takes less room in today's format.
    Shortened,
}

/// Writes the case's snapshot at `path`, unless the one there will do.
pub(crate) fn write(
    problem: &Problem,
    case: &Case,
    path: &Path,
    run: &Run,
    reporter: Reporter,
) -> Result<Option<SnapshotWrite>> {
    let streams = problem.settings.snapshot;
    let old = Snapshot::read(path).with_context(|| format!("cannot read {}", short_path(path)))?;
    let written = match old.map(|old| (old.change(run, streams, case), old)) {
        None => Some(SnapshotWrite::New),
        Some((Some(change), _)) => Some(SnapshotWrite::Changed(change)),
        Some((None, old)) => old.can_be_shortened(run, streams).then_some(SnapshotWrite::Shortened),
    };
    if written.is_some() {
        ensure!(
            !path.exists() || snapshot::is_of_a_case(path),
            "{} is not the snapshot of a case; rename the case {}, or delete that file",
            short_path(path),
            case.name
        );
        create_folder(&problem.snapshots_dir, reporter)?;
        files::replace(path, snapshot::file(run, streams).as_bytes())?;
    }
    // What a failed `cargo test` left for review is now settled.
    let pending = path.with_extension("snap.new");
    if snapshot::is_of_a_case(&pending) {
        files::remove(&pending)?;
    }
    Ok(written)
}

/// Removes the snapshots whose case is not among `cases`, and gives their paths.
pub(crate) fn remove_orphans(problem: &Problem, cases: &[Case]) -> Result<Vec<PathBuf>> {
    let orphans = snapshot::orphans(&problem.snapshots_dir, cases);
    orphans.iter().try_for_each(|path| files::remove(path))?;
    Ok(orphans)
}
