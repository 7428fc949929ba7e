//! Writes a file aside, and moves it into place whole.

use crate::interrupt;
use anyhow::{Context, Result};
use judge_problem::short_path;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use tempfile::{NamedTempFile, TempDir};

/// Starts the name of everything that is written aside, which is how `watch` knows our own writes.
pub const STAGING_PREFIX: &str = ".judge-";

/// Writes a file unless something has that name, and says whether it did. Makes its folders too.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let _uninterrupted = interrupt::defer();
    Ok(path.symlink_metadata().is_err() && place(stage(path, bytes)?, path)?)
}

/// Writes a file in place of any that has that name, and keeps the old one's permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let _uninterrupted = interrupt::defer();
    replace_with(stage(path, bytes)?, path)
}

/// Moves a staged file to `path`, as [`replace`] does.
pub(super) fn replace_with(staged: NamedTempFile, path: &Path) -> Result<()> {
    if let Ok(old) = path.metadata() {
        staged.as_file().set_permissions(old.permissions()).with_context(|| cannot_write(path))?;
    }
    let moved = staged.persist(path);
    moved.map(drop).map_err(|failure| failure.error).with_context(|| cannot_write(path))
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    interrupt::block_if_interrupted();
    fs::remove_file(path).with_context(|| format!("cannot remove {}", short_path(path)))
}

/// A hidden folder in `folder`, which is deleted with what is left in it.
pub(super) fn staging_folder(folder: &Path) -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix(STAGING_PREFIX)
        .tempdir_in(folder)
        .with_context(|| cannot_write(folder))
}

/// A hidden file beside `path` that holds `bytes`, and is deleted unless it is moved.
pub(super) fn stage(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // Opened by us, because tempfile would make it private to its owner.
        let mut file = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        io::Result::Ok(file)
    };
    attempt().with_context(|| cannot_write(path))
}

/// Moves a staged file to `path` unless something has that name, and says whether it did.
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
