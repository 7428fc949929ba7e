//! A target folder in which Cargo's builds follow the sources' contents, and not only their times.

use crate::digest;
use crate::problem::Problem;
use crate::report::short_path;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, io};

type Digests = BTreeMap<PathBuf, Option<u64>>;

/// Shared by the problems of one workspace, so that a library is compiled once. Nobody else
/// builds here.
pub struct BuildFolder<'a> {
    path: PathBuf,
    problem: &'a Problem,
}

/// What one dep-info file names of the user's own files.
struct SourceList {
    /// The first source, if rustc wrote the list. Cargo's lists cover a whole program.
    crate_root: Option<PathBuf>,
    sources: Vec<PathBuf>,
    written: Option<SystemTime>,
}

impl<'a> BuildFolder<'a> {
    /// For the compiler that Cargo chooses.
    pub fn native(problem: &'a Problem) -> Self {
        Self { path: problem.builds_dir.join("native"), problem }
    }

    /// For the compiler that C++ files come from.
    pub fn wasm(problem: &'a Problem) -> Self {
        Self { path: problem.builds_dir.join("wasm"), problem }
    }

    /// Runs `build`, which may use the folder that it is given as any Cargo's `--target-dir`.
    ///
    /// Cargo notices a changed source only if it is newer than the last build. For one that is
    /// not, as after `mv`, the builds are made to look older first.
    pub fn build<T>(&self, build: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let failed = || format!("cannot build in {}", short_path(&self.path));
        let _turn = lock(&self.path).with_context(failed)?;
        let record = self.path.join("sources.json");
        let known: Digests =
            serde_json::from_slice(&fs::read(&record).unwrap_or_default()).unwrap_or_default();
        let lists = self.lists();
        let last_build = lists.iter().filter_map(|list| list.written).max();
        let mut digests = Digests::new();
        add_digests(&mut digests, lists);
        let changed = digests.iter().filter(|&(path, digest)| known.get(path) != Some(digest));
        let oldest_change = changed.filter_map(|(path, _)| modified(path)).min();
        if let Some(time) = oldest_change.filter(|&time| Some(time) <= last_build) {
            self.outdate(time).with_context(failed)?;
        }
        let remember = |digests: &Digests| {
            fs::write(&record, serde_json::to_vec(digests)?).with_context(failed)
        };
        // Before as well, since the build may be interrupted.
        remember(&digests)?;
        let outcome = build(&self.path);
        // A file that was replaced meanwhile keeps its old digest, and so counts as changed.
        add_digests(&mut digests, self.lists());
        remember(&digests)?;
        outcome
    }

    /// The user's own files that rustc and build scripts have read here for the problem's binary,
    /// and for the crates whose roots are among `own`. Ask during [`Self::build`].
    pub fn sources(&self, own: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let own: BTreeSet<_> = own.iter().filter_map(real).collect();
        let main = real(&self.problem.source_path);
        let is_needed = |list: &SourceList| match &list.crate_root {
            Some(root) => real(root).is_some_and(|root| own.contains(&root)),
            None => list.sources.iter().any(|source| real(source) == main),
        };
        self.lists().into_iter().filter(is_needed).flat_map(|list| list.sources).collect()
    }

    /// Makes every build older than a `change`. Cargo then compiles the user's crates again, but
    /// keeps the downloaded ones, whose times it never reads.
    fn outdate(&self, change: SystemTime) -> io::Result<()> {
        let backdate =
            |file: &PathBuf| File::options().write(true).open(file)?.set_modified(UNIX_EPOCH);
        let mut files = files_in(&self.path);
        // These tell when the last build was. With them last, an interrupted attempt is repeated.
        files.sort_by_key(|file| is_dep_info(file));
        if change > UNIX_EPOCH && files.iter().try_for_each(backdate).is_ok() {
            return Ok(());
        }
        fs::remove_dir_all(&self.path)?;
        fs::create_dir(&self.path)
    }

    fn lists(&self) -> Vec<SourceList> {
        let downloads = env::var_os("CARGO_HOME").map(PathBuf::from);
        let downloads = downloads.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let is_own = |path: &PathBuf| {
            !path.starts_with(&self.path)
                && downloads.as_ref().is_none_or(|home| !path.starts_with(home))
        };
        let read = |file: PathBuf| {
            let rules = fs::read_to_string(&file).ok()?;
            // The other rules repeat the first.
            let (target, names) = rules.lines().next()?.split_once(": ")?;
            let names = names.replace("\\ ", "\0");
            let paths = names.split(' ').filter(|name| !name.is_empty());
            let paths = paths.map(|name| self.problem.workspace_root.join(name.replace('\0', " ")));
            Some(SourceList {
                crate_root: paths.clone().next().filter(|_| target.ends_with(".d")),
                sources: paths.filter(is_own).collect(),
                written: modified(&file),
            })
        };
        files_in(&self.path).into_iter().filter(|file| is_dep_info(file)).filter_map(read).collect()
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

fn add_digests(digests: &mut Digests, lists: Vec<SourceList>) {
    for source in lists.into_iter().flat_map(|list| list.sources) {
        digests.entry(source).or_insert_with_key(|path| digest::of_file(path));
    }
}

fn is_dep_info(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "d")
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Follows no link, so all are really in `folder`.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let found = entries.flat_map(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_in(&entry.path()),
        Ok(kind) if kind.is_file() => vec![entry.path()],
        _ => Vec::new(),
    });
    found.collect()
}
