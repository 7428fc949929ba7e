//! A target folder in which Cargo's builds follow the sources' contents, and not only their times.

use crate::digest;
use crate::problem::Problem;
use crate::report::short_path;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

/// Nobody else builds here.
pub struct BuildFolder {
    path: PathBuf,
    workspace_root: PathBuf,
}

impl BuildFolder {
    /// The folder of that name in the problem's workspace.
    pub fn new(problem: &Problem, name: &str) -> Self {
        Self { path: problem.builds_dir.join(name), workspace_root: problem.workspace_root.clone() }
    }

    /// Runs `build`, which may use the folder that it is given as any Cargo's `--target-dir`.
    ///
    /// Cargo notices a changed source only if it is newer than the last build. For one that is
    /// not, as after `mv`, the folder is emptied first.
    pub fn build<T>(&self, build: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let failed = || format!("cannot build in {}", short_path(&self.path));
        let _turn = lock(&self.path).with_context(failed)?;
        let record = self.path.join("sources.json");
        let known: BTreeMap<PathBuf, Option<u64>> =
            serde_json::from_slice(&fs::read(&record).unwrap_or_default()).unwrap_or_default();
        let lists = dep_info_files(&self.path);
        let last_build = lists.iter().filter_map(|list| modified(list)).max();
        let escapes_cargo = |source: &PathBuf| {
            modified(source).is_some_and(|time| Some(time) <= last_build)
                && known.get(source) != Some(&digest::of_file(source))
        };
        let mut sources = self.sources_in(&lists);
        if sources.iter().any(escapes_cargo) {
            fs::remove_dir_all(&self.path).with_context(failed)?;
            fs::create_dir(&self.path).with_context(failed)?;
            sources.clear();
        }
        let remember = |sources: BTreeSet<PathBuf>| {
            let digests: BTreeMap<_, _> =
                sources.iter().map(|path| (path, digest::of_file(path))).collect();
            fs::write(&record, serde_json::to_vec(&digests)?).with_context(failed)
        };
        // Before as well, so that an interrupted build does not cost the folder.
        remember(sources)?;
        let outcome = build(&self.path);
        remember(self.sources())?;
        outcome
    }

    /// The user's own files that rustc and build scripts have read for the builds in this folder.
    pub fn sources(&self) -> BTreeSet<PathBuf> {
        self.sources_in(&dep_info_files(&self.path))
    }

    fn sources_in(&self, lists: &[PathBuf]) -> BTreeSet<PathBuf> {
        let downloads = env::var_os("CARGO_HOME").map(PathBuf::from);
        let downloads = downloads.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let is_own = |path: &PathBuf| {
            !path.starts_with(&self.path)
                && downloads.as_ref().is_none_or(|home| !path.starts_with(home))
        };
        let texts = lists.iter().filter_map(|list| fs::read_to_string(list).ok());
        let names = texts.flat_map(|text| prerequisites(&text));
        names.map(|name| self.workspace_root.join(name)).filter(is_own).collect()
    }
}

/// Waits until no other `judge` uses `folder`, and keeps them out while the result lives.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let mut path = folder.as_os_str().to_owned();
    path.push(".lock");
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn dep_info_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let found = entries.flat_map(|entry| match entry.path() {
        path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => dep_info_files(&path),
        path if path.extension().is_some_and(|extension| extension == "d") => vec![path],
        _ => Vec::new(),
    });
    found.collect()
}

/// What the first rule of a dep-info file depends on. Its other rules repeat that.
fn prerequisites(rules: &str) -> Vec<String> {
    let names = rules.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default().1;
    names.replace("\\ ", "\0").split_whitespace().map(|name| name.replace('\0', " ")).collect()
}
