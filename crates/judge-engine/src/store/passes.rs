//! Remembers which problems passed last time. Losing a record only makes its cases run again.

use super::files;
use judge_problem::{Problem, digest};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

/// A run of all of a problem's cases in which nothing failed, and nothing was warned of.
#[derive(Deserialize, Serialize)]
pub(crate) struct Pass {
    /// Of everything that the verdicts depend on.
    pub(crate) digest: u64,
    /// Whether it would have passed `--snapshots` too.
    pub(crate) had_all_snapshots: bool,
}

impl Pass {
    pub(crate) fn last(problem: &Problem) -> Option<Self> {
        serde_json::from_slice(&fs::read(path(problem)).ok()?).ok()
    }

    pub(crate) fn remember(&self, problem: &Problem) {
        let bytes = serde_json::to_vec(self).unwrap_or_default();
        let _ = files::replace(&path(problem), &bytes);
    }

    pub(crate) fn forget(problem: &Problem) {
        let _ = fs::remove_file(path(problem));
    }
}

fn path(problem: &Problem) -> PathBuf {
    problem.builds_dir().join(format!("passes/{:016x}", digest::of(problem.file_stem.as_bytes())))
}
