//! Small facts that one command leaves for the next, under `target/judge/`. Losing one only makes
//! a case run again, or a note show again.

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
        serde_json::from_slice(&fs::read(path(problem, "passes", &problem.name)).ok()?).ok()
    }

    pub(crate) fn remember(&self, problem: &Problem) {
        let bytes = serde_json::to_vec(self).unwrap_or_default();
        let _ = files::replace(&path(problem, "passes", &problem.name), &bytes);
    }

    pub(crate) fn forget(problem: &Problem) {
        let _ = fs::remove_file(path(problem, "passes", &problem.name));
    }
}

/// Whether `note` has not been shown for the problem's workspace. From now on it has.
pub(crate) fn is_new_note(problem: &Problem, note: &str) -> bool {
    files::create(&path(problem, "notes", note), b"").unwrap_or(true)
}

fn path(problem: &Problem, kind: &str, key: &str) -> PathBuf {
    problem.builds_dir().join(format!("{kind}/{:016x}", digest::of(key.as_bytes())))
}
