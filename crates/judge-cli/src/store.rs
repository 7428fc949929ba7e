//! Decides what may be written or removed. Nobody ever sees half of a file.

use crate::terminal::short_path;
use anyhow::{Context, Result};
use judge_workspace::{Case, Problem};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes a file unless something has that name, and says whether it did. Makes its folders too.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    place(stage(path, bytes)?, path)
}

/// Stores both files of a case or neither, and gives the paths of its input and answer. Gives
/// `None` if `folder` has a case of that name, in any form or letter case.
pub(crate) fn create_case(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: &[u8],
) -> Result<Option<[PathBuf; 2]>> {
    if Case::all_in(folder)?.iter().any(|case| case.name.to_lowercase() == name.to_lowercase()) {
        return Ok(None);
    }
    let paths = ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")));
    let (input, answer) = (stage(&paths[0], input)?, stage(&paths[1], answer)?);
    if !place(input, &paths[0])? {
        return Ok(None);
    }
    let placed = place(answer, &paths[1]);
    if !matches!(placed, Ok(true)) {
        fs::remove_file(&paths[0])?;
    }
    Ok(placed?.then_some(paths))
}

/// A hidden file beside `path` that holds `bytes`, and goes unless it is moved.
fn stage(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // Opened by us, because tempfile would make it private to its owner.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        io::Result::Ok(file)
    };
    attempt().with_context(|| cannot_write(path))
}

fn place(staged: NamedTempFile, path: &Path) -> Result<bool> {
    match staged.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error).with_context(|| cannot_write(path)),
    }
}

fn cannot_write(path: &Path) -> String {
    format!(
        "cannot write {}; check the folder, its permissions and the free space",
        short_path(path)
    )
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if !create(path, bytes)? {
        stage(path, bytes)?.persist(path).with_context(|| cannot_write(path))?;
    }
    Ok(())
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
