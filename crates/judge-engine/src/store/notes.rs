//! Remembers which notes have been shown.

use super::files;
use judge_problem::{Problem, digest};

/// Whether `note` has not been shown for the problem's workspace. From now on it has.
pub(crate) fn is_new_note(problem: &Problem, note: &str) -> bool {
    let path = problem.builds_dir().join(format!("notes/{:016x}", digest::of(note.as_bytes())));
    files::create(&path, b"").unwrap_or(true)
}
