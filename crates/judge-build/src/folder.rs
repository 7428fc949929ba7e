//! A target folder in which Cargo's builds follow the sources' contents, and not only their times.

use crate::dep_info::{SourceList, files_in, is_dep_info, is_downloaded, modified, source_lists};
use anyhow::{Context, Result};
use judge_problem::{Problem, digest, short_path};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

type Digests = BTreeMap<PathBuf, Option<u64>>;

/// Shared by the problems of one workspace, so that a library is compiled once. Nobody else
/// builds here.
pub struct BuildFolder<'a> {
    path: PathBuf,
    problem: &'a Problem,
}

impl<'a> BuildFolder<'a> {
    /// For the compiler that Cargo chooses.
    pub fn native(problem: &'a Problem) -> Self {
        Self { path: problem.builds_dir().join("native"), problem }
    }

    /// For the compiler that C++ files come from.
    pub fn wasm(problem: &'a Problem) -> Self {
        Self { path: problem.builds_dir().join("wasm"), problem }
    }

    /// Runs `build`, which may use the folder that it is given as any Cargo's `--target-dir`.
    ///
    /// Cargo notices a changed source only if it is newer than the last build. For one that is
    /// not, as after `mv`, the builds are made to look older first.
    pub fn build<T>(&self, build: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let failed = || format!("cannot build in {}", short_path(&self.path));
        let _lock = lock(&self.path).with_context(failed)?;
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

    /// The user's own files that the problem's program was made from: those among `read` by the
    /// caller itself, and those that rustc and build scripts have read here. Ask during
    /// [`Self::build`].
    pub fn sources(&self, read: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let sources = &self.problem.sources;
        let packages = sources.local_packages.iter();
        let roots =
            packages.flat_map(|package| package.library.iter().chain(&package.build_script));
        let real = |path: &PathBuf| path.canonicalize().ok();
        let roots: BTreeSet<_> = roots.chain([&sources.main_file]).filter_map(real).collect();
        let is_needed = |list: &SourceList| {
            list.crate_root.as_ref().and_then(real).is_some_and(|root| roots.contains(&root))
        };
        let built = self.lists().into_iter().filter(is_needed).flat_map(|list| list.sources);
        let builds_dir = self.problem.builds_dir();
        let is_own = |path: &PathBuf| !is_downloaded(path) && !path.starts_with(&builds_dir);
        built.chain(read).chain([sources.main_file.clone()]).filter(is_own).collect()
    }

    /// Makes every build older than a `change`. Cargo then compiles the user's crates again, but
    /// keeps the downloaded ones, whose times it never reads.
    fn outdate(&self, change: SystemTime) -> io::Result<()> {
        let backdate =
            |file: &PathBuf| File::options().write(true).open(file)?.set_modified(UNIX_EPOCH);
        let mut files = files_in(&self.path, |_| true);
        // These tell when the last build was. With them last, an interrupted attempt is repeated.
        files.sort_by_key(|file| is_dep_info(file));
        if change > UNIX_EPOCH && files.iter().try_for_each(backdate).is_ok() {
            return Ok(());
        }
        fs::remove_dir_all(&self.path)?;
        fs::create_dir(&self.path)
    }

    fn lists(&self) -> Vec<SourceList> {
        source_lists(&self.path, &self.problem.root)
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
