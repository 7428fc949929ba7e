//! The files to submit, with a record of what each held and was made from when it was written.

use super::files;
use super::fingerprint::Fingerprint;
use crate::{Reporter, interrupt};
use anyhow::{Context, Result};
use judge_problem::{Language, Problem, digest, relative_path, short_path};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Deserialize, Serialize)]
struct Record {
    /// The root that the file was made for, from the target folder. Several can share that folder.
    owner: PathBuf,
    digest: u64,
    fingerprint: Fingerprint,
}

/// A file that was taken away, and the note that says so.
pub(crate) struct Withdrawal {
    pub(crate) path: PathBuf,
    pub(crate) note: String,
    /// Whether it was renamed and not removed, since it is not as `judge` wrote it.
    pub(crate) is_set_aside: bool,
}

#[derive(PartialEq, Eq, Hash, Clone)]
pub(crate) struct Submissions {
    root: PathBuf,
    target_dir: PathBuf,
}

impl Submissions {
    pub(crate) fn new(root: &Path, target_dir: &Path) -> Self {
        Self { root: root.into(), target_dir: target_dir.into() }
    }

    pub(crate) fn of(problem: &Problem) -> Self {
        Self::new(&problem.root, &problem.target_dir)
    }

    /// The stores that `folder` may belong to, for when Cargo cannot say which it is.
    pub(crate) fn around(folder: &Path) -> impl Iterator<Item = Self> {
        let named =
            std::env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
        let roots = folder.ancestors().filter(|root| root.join("Cargo.toml").is_file());
        roots
            .map(move |root| Self::new(root, &named.clone().unwrap_or_else(|| root.join("target"))))
    }

    /// Where the problem's file goes, in `out_dir` or else in `target/submit`. It goes in a
    /// subfolder if another workspace with the same target folder has taken that name.
    pub(crate) fn path(
        &self,
        problem: &Problem,
        language: Language,
        out_dir: Option<&Path>,
    ) -> PathBuf {
        let file = format!("{}.{}", problem.file_stem, language.extension());
        let usual = out_dir.map_or_else(|| self.folder(), PathBuf::from).join(&file);
        let apart = self.own_folder().join(file);
        let is_taken =
            self.record(&usual).is_some_and(|it| self.is_anothers(&it)) && usual.exists();
        if out_dir.is_none() && (is_taken || apart.exists()) { apart } else { usual }
    }

    pub(crate) fn write(
        &self,
        path: &Path,
        text: &str,
        fingerprint: Fingerprint,
        reporter: Reporter,
    ) -> Result<()> {
        let owner = relative_path(&self.target_dir, &self.root);
        let record = Record { owner, digest: digest::of(text.as_bytes()), fingerprint };
        if self.is_untouched(path) {
            files::replace(path, text.as_bytes())?;
        } else if digest::of_file(path) != Some(record.digest) {
            while !files::create(path, text.as_bytes())? {
                reporter.note(set_aside(path, "is not as `judge` wrote it")?);
            }
        }
        self.save(path, &record)
    }

    /// Takes away the file at `path`, for a `reason` such as "fails a case". One that `judge` did
    /// not write is only renamed, and in a folder of the user's it is left alone.
    fn withdraw(&self, path: &Path, reason: &str) -> Result<Option<Withdrawal>> {
        let is_ours = self.is_untouched(path);
        let note = if is_ours {
            files::remove(path)?;
            format!("{} {reason}, and is removed", short_path(path))
        } else if path.is_file() && path.starts_with(self.folder()) {
            set_aside(path, reason)?
        } else {
            return Ok(None);
        };
        let _ = fs::remove_file(self.record_path(path));
        Ok(Some(Withdrawal { path: path.into(), note, is_set_aside: !is_ours }))
    }

    /// Withdraws the file at `path` if what it was made from has changed. Where there is no record
    /// of that, `is_doubtful` decides.
    pub(crate) fn withdraw_if_stale(
        &self,
        path: &Path,
        is_doubtful: bool,
    ) -> Result<Option<Withdrawal>> {
        match self.record(path) {
            Some(record) if self.is_anothers(&record) => Ok(None),
            Some(mut record) => match record.fingerprint.first_change(&self.root) {
                Some(file) => {
                    self.withdraw(path, &format!("no longer matches {}", short_path(&file)))
                }
                None if record.fingerprint.refresh(&self.root) => {
                    self.save(path, &record).map(|()| None)
                }
                None => Ok(None),
            },
            None if is_doubtful => self.withdraw(path, "may not match its sources"),
            None => Ok(None),
        }
    }

    /// Withdraws the file at `path`, unless it was made with other settings than those under which
    /// the problem has just failed.
    pub(crate) fn withdraw_failing(
        &self,
        path: &Path,
        problem: &Problem,
    ) -> Result<Option<Withdrawal>> {
        match self.record(path) {
            Some(record) if !record.fingerprint.has_settings_of(problem) => Ok(None),
            _ => self.withdraw(path, "fails a case"),
        }
    }

    /// The files that the one at `path` was made from, if that is on record.
    pub(crate) fn sources(&self, path: &Path) -> Vec<PathBuf> {
        self.record(path).map(|record| record.fingerprint.sources(&self.root)).unwrap_or_default()
    }

    /// Leaves nothing of ours in `target/submit` that is known to be out of date.
    pub(crate) fn sweep(&self) -> Result<Vec<Withdrawal>> {
        let folders = [self.folder(), self.own_folder()];
        let entries: Vec<_> =
            folders.iter().flat_map(|it| it.read_dir()).flatten().flatten().collect();
        entries
            .iter()
            .filter_map(|entry| self.withdraw_if_stale(&entry.path(), false).transpose())
            .collect()
    }

    fn folder(&self) -> PathBuf {
        self.target_dir.join("submit")
    }

    fn own_folder(&self) -> PathBuf {
        let name = self.root.file_name().unwrap_or_default().display();
        let key = digest::of(self.root.as_os_str().as_encoded_bytes()) as u16;
        self.folder().join(format!("{name}-{key:04x}"))
    }

    /// Whether the file was made for another root. One that is gone was probably moved, and may be ours.
    fn is_anothers(&self, record: &Record) -> bool {
        let owner = self.target_dir.join(&record.owner).canonicalize();
        record.owner != relative_path(&self.target_dir, &self.root)
            && owner.is_ok_and(|owner| self.root.canonicalize().is_ok_and(|root| root != owner))
    }

    /// Whether `judge` wrote the file, and nobody has changed it since.
    pub(crate) fn is_untouched(&self, path: &Path) -> bool {
        !path.is_symlink()
            && self.record(path).is_some_and(|it| digest::of_file(path) == Some(it.digest))
    }

    fn record(&self, path: &Path) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.record_path(path)).ok()?).ok()
    }

    fn save(&self, path: &Path, record: &Record) -> Result<()> {
        files::replace(&self.record_path(path), &serde_json::to_vec(record)?)
    }

    /// Where the file's record is. That is named for the file's path from the target folder, which a move of the workspace keeps.
    fn record_path(&self, path: &Path) -> PathBuf {
        let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
        let file = real(&path.with_file_name("")).join(path.file_name().unwrap_or_default());
        let key = digest::of(
            relative_path(&real(&self.target_dir), &file).as_os_str().as_encoded_bytes(),
        );
        self.target_dir.join(format!("judge/written/{key:016x}.json"))
    }
}

/// Renames `path` to `NAME.old`, or `NAME.old2` and so on, unless one of those is a copy already.
/// Gives the note that says so.
fn set_aside(path: &Path, reason: &str) -> Result<String> {
    interrupt::block_if_interrupted();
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
    Ok(format!("{} {reason}, and is kept as {}", short_path(path), short_path(&kept)))
}
