//! Stores all files of a case, or none.

use super::files::{place, remove, replace_with, stage, staging_folder};
use crate::interrupt;
use anyhow::{Context, Result};
use judge_problem::{Case, short_path};
use std::fs;
use std::path::{Path, PathBuf};

/// Stores a new case, and gives the paths of its input and its answer. Gives `None` if a file of
/// that name is there.
pub(crate) fn create_case(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<Vec<PathBuf>>> {
    let _uninterrupted = interrupt::defer();
    let [input_path, answer_path] = paths(folder, name);
    let input = stage(&input_path, input)?;
    let answer = answer.map(|answer| stage(&answer_path, answer)).transpose()?;
    if !place(input, &input_path)? {
        return Ok(None);
    }
    let Some(answer) = answer else { return Ok(Some(vec![input_path])) };
    let placed = place(answer, &answer_path);
    if !matches!(placed, Ok(true)) {
        fs::remove_file(&input_path)?;
    }
    Ok(placed?.then(|| vec![input_path, answer_path]))
}

/// Stores a case in place of the `old` one, and gives the new files as [`create_case`] does.
///
/// Two files cannot be replaced at once. So until both are, a copy of the old case stands in a
/// subfolder, where it is a case like any other should this process be killed.
pub(crate) fn replace_case(
    folder: &Path,
    old: &Case,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<Vec<PathBuf>>> {
    let _uninterrupted = interrupt::defer();
    let [input_path, answer_path] = paths(folder, &old.name);
    let is_anothers =
        |path: &Path| path.symlink_metadata().is_ok() && old.files().all(|it| it != path);
    if is_anothers(&input_path) || is_anothers(&answer_path) {
        return Ok(None);
    }
    let input = stage(&input_path, input)?;
    let answer = answer.map(|answer| stage(&answer_path, answer)).transpose()?;
    let (hidden, copy) = (staging_folder(folder)?, free_name(folder, &old.name));
    let copy_all = || {
        for file in old.files().filter(|file| file.is_file()) {
            let target = hidden.path().join("copy").join(file.strip_prefix(folder)?);
            fs::create_dir_all(target.with_file_name(""))?;
            fs::copy(file, target)?;
        }
        fs::create_dir_all(hidden.path().join("copy"))?;
        anyhow::Ok(fs::rename(hidden.path().join("copy"), &copy)?)
    };
    copy_all().with_context(|| format!("cannot replace the case {}", old.name))?;

    // The old answer goes first, so that the new input never stands beside it.
    let swap = || {
        old.files().filter(|&file| file != input_path).try_for_each(remove)?;
        replace_with(input, &input_path)?;
        let answer = answer.map(|answer| replace_with(answer, &answer_path)).transpose()?;
        anyhow::Ok(
            [input_path.clone()].into_iter().chain(answer.map(|()| answer_path.clone())).collect(),
        )
    };
    let files = swap().with_context(|| format!("the old case is left in {}", short_path(&copy)))?;
    fs::rename(&copy, hidden.path().join("copy"))?;
    Ok(Some(files))
}

fn paths(folder: &Path, name: &str) -> [PathBuf; 2] {
    ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")))
}

/// A path in `folder` for the copy of the case `name`, at which there is nothing yet.
fn free_name(folder: &Path, name: &str) -> PathBuf {
    let mut paths = (1..).map(|number| folder.join(format!("{name}-replaced-{number}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("some number is free")
}
