//! Writes and removes the snapshots of cases, and leaves those of other tests alone.

use super::files;
use crate::terminal::short_path;
use anyhow::{Context, Result, ensure};
use judge_workspace::process::Run;
use judge_workspace::snapshot::{self, Snapshot};
use judge_workspace::{Case, Problem};
use std::path::{Path, PathBuf};

/// Gives the snapshot's path if it is new or has changed.
pub(crate) fn write(problem: &Problem, case: &Case, run: &Run) -> Result<Option<PathBuf>> {
    let path = snapshot::path(&problem.snapshots_dir, &case.name);
    let old =
        Snapshot::read(&path).with_context(|| format!("cannot read {}", short_path(&path)))?;
    let is_new = old.as_ref().is_none_or(|old| old.difference(run).is_some());
    if is_new {
        ensure!(
            old.is_none_or(|old| old.is_of_a_case),
            "{} is not the snapshot of a case; rename the case {}, or delete that file",
            short_path(&path),
            case.name
        );
        files::replace(&path, snapshot::file(run).as_bytes())?;
    }
    // What a failed `cargo test` left for review is now settled.
    let pending = path.with_extension("snap.new");
    if is_of_a_case(&pending) {
        files::remove(&pending)?;
    }
    Ok(is_new.then_some(path))
}

/// Removes the snapshots whose case is not among `cases`, and gives their paths.
pub(crate) fn remove_orphans(problem: &Problem, cases: &[Case]) -> Result<Vec<PathBuf>> {
    let wanted: Vec<_> =
        cases.iter().map(|case| snapshot::path(&problem.snapshots_dir, &case.name)).collect();
    // By the real name, for a system on which `A.snap` is `a.snap`.
    let wanted: Vec<_> = wanted.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let entries = problem.snapshots_dir.read_dir().into_iter().flatten().flatten();
    let mut orphans: Vec<_> = entries.map(|entry| entry.path()).collect();
    orphans.retain(|path| {
        path.extension().is_some_and(|extension| extension == "snap")
            && path.canonicalize().is_ok_and(|real| !wanted.contains(&real))
            && is_of_a_case(path)
    });
    orphans.sort();
    orphans.iter().try_for_each(|path| files::remove(path))?;
    Ok(orphans)
}

fn is_of_a_case(path: &Path) -> bool {
    matches!(Snapshot::read(path), Ok(Some(snapshot)) if snapshot.is_of_a_case)
}
