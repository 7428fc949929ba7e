//! Stores all files of a case, or none.

use super::files::{place, stage, staging_folder};
use crate::interrupt;
use anyhow::{Context, Result};
use judge_problem::{Case, short_path};
use std::fs;
use std::path::{Path, PathBuf};

/// Gives the paths of the input and the answer, or `None` if a file of that name is there.
pub(crate) fn create_case(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<Vec<PathBuf>>> {
    let _uninterrupted = interrupt::defer();
    write_case(folder, name, input, answer)
}

/// The old case stays unless the new one is stored.
pub(crate) fn replace_case(
    folder: &Path,
    old: &Case,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<Vec<PathBuf>>> {
    let _uninterrupted = interrupt::defer();
    let backup = staging_folder(folder)?;
    let mut backed_up = Vec::new();
    let moved = old.files().try_for_each(|file| {
        let copy = backup.path().join(backed_up.len().to_string());
        fs::rename(file, &copy).with_context(|| format!("cannot replace {}", short_path(file)))?;
        backed_up.push((copy, file));
        Ok(())
    });
    let written = moved.and_then(|()| write_case(folder, &old.name, input, answer));
    if !matches!(written, Ok(Some(_))) {
        let restored = backed_up.into_iter().try_for_each(|(copy, file)| fs::rename(copy, file));
        restored
            .with_context(|| format!("the old case is left in {}", short_path(&backup.keep())))?;
    }
    written
}

fn write_case(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<Vec<PathBuf>>> {
    let [input_path, answer_path] =
        ["in", "out"].map(|extension| folder.join(format!("{name}.{extension}")));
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
