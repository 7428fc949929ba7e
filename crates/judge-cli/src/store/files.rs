//! Writes a file aside, and moves it into place whole.

use crate::interrupt;
use crate::terminal::short_path;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Writes a file unless something has that name, and says whether it did. Makes its folders too.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let _whole = interrupt::postpone();
    Ok(path.symlink_metadata().is_err() && place(stage(path, bytes)?, path)?)
}

pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let _whole = interrupt::postpone();
    let moved = stage(path, bytes)?.persist(path);
    moved.map(drop).map_err(|failure| failure.error).with_context(|| cannot_write(path))
}

pub(super) fn remove(path: &Path) -> Result<()> {
    interrupt::give_way();
    fs::remove_file(path).with_context(|| format!("cannot remove {}", short_path(path)))
}

/// A hidden file beside `path` that holds `bytes`, and goes unless it is moved.
pub(super) fn stage(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // Opened by us, because tempfile would make it private to its owner.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        io::Result::Ok(file)
    };
    attempt().with_context(|| cannot_write(path))
}

/// Says `false` if something has that name.
pub(super) fn place(staged: NamedTempFile, path: &Path) -> Result<bool> {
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
