//! The files to submit, with a record of what each held and was made from when it was written.

use super::files;
use crate::interrupt;
use crate::terminal::{self, short_path};
use anyhow::{Context, Result};
use judge_workspace::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Files, and what they held when each was added.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Sources(BTreeMap<PathBuf, Option<u64>>);

impl Sources {
    pub(crate) fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| digest::of_file(path));
        }
    }

    pub(crate) fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| {
            self.0.keys().any(|source| source.canonicalize().is_ok_and(|source| source == real))
        })
    }

    fn first_changed(&self) -> Option<&Path> {
        self.0
            .iter()
            .find(|&(path, &known)| digest::of_file(path) != known)
            .map(|(path, _)| &**path)
    }
}

#[derive(Deserialize, Serialize)]
struct Record {
    digest: u64,
    sources: Sources,
}

pub(crate) struct Submissions {
    target_dir: PathBuf,
}

impl Submissions {
    pub(crate) fn new(target_dir: &Path) -> Self {
        Self { target_dir: target_dir.into() }
    }

    /// For when Cargo cannot say where the target folder is.
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        let named = std::env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
        let guesses =
            named.into_iter().chain(folder.ancestors().map(|folder| folder.join("target")));
        guesses.map(|target_dir| Self { target_dir }).find(|guess| guess.folder().is_dir())
    }

    /// Where the files go unless the user names a folder.
    pub(crate) fn folder(&self) -> PathBuf {
        self.target_dir.join("submit")
    }

    pub(crate) fn write(&self, path: &Path, text: &str, sources: Sources) -> Result<()> {
        let record = Record { digest: digest::of(text.as_bytes()), sources };
        if self.is_untouched(path) {
            files::replace(path, text.as_bytes())?;
        } else if digest::of_file(path) != Some(record.digest) {
            while !files::create(path, text.as_bytes())? {
                set_aside(path, "is not as `judge` wrote it")?;
            }
        }
        files::replace(&self.record_path(path), &serde_json::to_vec(&record)?)
    }

    /// Takes away the file at `path`, for a `reason` such as "fails a case". One that `judge` did
    /// not write is only renamed, and in a folder of the user's it is left alone.
    pub(crate) fn withdraw(&self, path: &Path, reason: &str) -> Result<()> {
        if self.is_untouched(path) {
            files::remove(path)?;
            terminal::note(format_args!("{} {reason}, and is removed", short_path(path)));
        } else if path.is_file() && path.parent() == Some(&self.folder()) {
            set_aside(path, reason)?;
        } else {
            return Ok(());
        }
        let _ = fs::remove_file(self.record_path(path));
        Ok(())
    }

    /// Withdraws the file at `path` if one of its sources has changed. Where there is no record of
    /// those, `is_doubtful` decides.
    pub(crate) fn withdraw_if_stale(&self, path: &Path, is_doubtful: bool) -> Result<()> {
        match self.record(path).as_ref().map(|record| record.sources.first_changed()) {
            Some(Some(source)) => {
                self.withdraw(path, &format!("no longer matches {}", short_path(source)))
            }
            None if is_doubtful => self.withdraw(path, "may not match its sources"),
            _ => Ok(()),
        }
    }

    /// Leaves nothing in [`Self::folder`] that is known to be out of date.
    pub(crate) fn sweep(&self) -> Result<()> {
        let entries: Vec<_> = self.folder().read_dir().into_iter().flatten().flatten().collect();
        entries.iter().try_for_each(|entry| self.withdraw_if_stale(&entry.path(), false))
    }

    /// Whether `judge` wrote the file, and nobody has changed it since.
    pub(crate) fn is_untouched(&self, path: &Path) -> bool {
        !path.is_symlink()
            && self.record(path).is_some_and(|record| digest::of_file(path) == Some(record.digest))
    }

    fn record(&self, path: &Path) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.record_path(path)).ok()?).ok()
    }

    fn record_path(&self, path: &Path) -> PathBuf {
        let folder =
            path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let real = folder.join(path.file_name().unwrap_or_default());
        let key = digest::of(real.as_os_str().as_encoded_bytes());
        self.target_dir.join(format!("judge/written/{key:016x}.json"))
    }
}

/// Renames `path` to `NAME.old`, or `NAME.old2` and so on, unless one of those is a copy already.
fn set_aside(path: &Path, reason: &str) -> Result<()> {
    interrupt::give_way();
    let contents = fs::read(path).ok().filter(|_| !path.is_symlink());
    let is_usable = |kept: &PathBuf| {
        kept.symlink_metadata().is_err()
            || !kept.is_symlink() && contents.is_some() && fs::read(kept).ok() == contents
    };
    let mut names = (1..).map(|number| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { ".old".into() } else { format!(".old{number}") });
        PathBuf::from(name)
    });
    let kept = names.find(is_usable).context("no name is free")?;
    let moved = if kept.exists() { fs::remove_file(path) } else { fs::rename(path, &kept) };
    moved.with_context(|| format!("cannot move {} aside", short_path(path)))?;
    terminal::note(format_args!(
        "{} {reason}, and is kept as {}",
        short_path(path),
        short_path(&kept)
    ));
    Ok(())
}
