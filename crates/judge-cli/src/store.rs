//! Writes files so that nobody ever sees half of one.

use crate::terminal::short_path;
use anyhow::{Context, Result};
use judge_workspace::Problem;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // In a folder of its own, because a temporary file would be private to its owner.
        let staging = tempfile::tempdir_in(folder)?;
        let staged = staging.path().join("file");
        fs::write(&staged, bytes)?;
        fs::rename(staged, path)
    };
    attempt().with_context(|| {
        format!("cannot write {}; check the folder and its permissions", short_path(path))
    })
}

/// Stores a case, and gives the paths of its input and answer.
pub(crate) fn case(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: &[u8],
) -> Result<[PathBuf; 2]> {
    let paths =
        ["in", "out"].map(|extension| problem.cases_dir.join(format!("{name}.{extension}")));
    write(&paths[0], input)?;
    write(&paths[1], answer)?;
    Ok(paths)
}

/// The command that records a problem's snapshots, if it keeps any.
pub(crate) fn accept_command(problem: &Problem) -> Option<String> {
    let package = &problem.package;
    problem
        .has_snapshots
        .then(|| format!("INSTA_UPDATE=always cargo test -p {package} --test cases"))
}
