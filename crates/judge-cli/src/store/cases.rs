//! Stores both files of a case, or neither.

use super::files::{place, stage};
use crate::interrupt;
use crate::terminal::short_path;
use anyhow::{Context, Result};
use judge_workspace::{Case, CaseFolder};
use std::fs;
use std::path::{Path, PathBuf};

/// Gives the paths of the input and the answer, or `None` if `folder` has a case of that name, in
/// any form or letter case.
pub(crate) fn create_case(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: &[u8],
) -> Result<Option<[PathBuf; 2]>> {
    let _whole = interrupt::postpone();
    // Names that differ only in case are one file on macOS and Windows.
    let cases = CaseFolder::read(folder, false)?.cases;
    if cases.iter().any(|case| case.name.to_lowercase() == name.to_lowercase()) {
        return Ok(None);
    }
    write_pair(folder, name, input, answer)
}

/// The old case stays unless the new one is stored.
pub(crate) fn replace_case(
    folder: &Path,
    old: &Case,
    input: &[u8],
    answer: &[u8],
) -> Result<Option<[PathBuf; 2]>> {
    let _whole = interrupt::postpone();
    let shelf = tempfile::tempdir_in(folder)
        .with_context(|| format!("cannot write in {}", short_path(folder)))?;
    let mut shelved = Vec::new();
    let moved = old.files().try_for_each(|file| {
        let spot = shelf.path().join(shelved.len().to_string());
        fs::rename(file, &spot).with_context(|| format!("cannot replace {}", short_path(file)))?;
        shelved.push((spot, file));
        Ok(())
    });
    let written = moved.and_then(|()| write_pair(folder, &old.name, input, answer));
    if !matches!(written, Ok(Some(_))) {
        let restored = shelved.into_iter().try_for_each(|(spot, file)| fs::rename(spot, file));
        restored
            .with_context(|| format!("the old case is left in {}", short_path(&shelf.keep())))?;
    }
    written
}

fn write_pair(
    folder: &Path,
    name: &str,
    input: &[u8],
    answer: &[u8],
) -> Result<Option<[PathBuf; 2]>> {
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
