//! The user's cache, which all folders share. It may be deleted at any time.

use crate::error::{Error, Result};
use crate::files::{absolute, bytes_in, lock_file, modified};
use std::cmp::Reverse;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The most that the shared build folders keep, together.
const BUILDS_LIMIT: u64 = 2 << 30;
/// Measuring them takes too long to do it for every build.
const MEASURING_INTERVAL: Duration = Duration::from_secs(60 * 60);

/// The folder `name` in the user's cache.
pub fn cache_folder(name: &str) -> Result<PathBuf> {
    let cache = home_folder("XDG_CACHE_HOME", ".cache").ok_or(Error::NoCache)?;
    Ok(absolute(&cache.join("judge").join(name)))
}

/// The folder that `variable` names, or else `default` in the user's home.
pub(crate) fn home_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).filter(|value| !value.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default)))
}

pub(crate) fn cargo_home() -> Option<PathBuf> {
    home_folder("CARGO_HOME", ".cargo").map(|home| absolute(&home))
}

/// Whether Cargo fetched the file, from a registry or with Git.
pub fn is_downloaded(file: &Path) -> bool {
    let is_in =
        |home: PathBuf| ["registry", "git"].iter().any(|it| file.starts_with(home.join(it)));
    cargo_home().is_some_and(is_in)
}

/// Whether `mark` was written less than `interval` ago.
pub(crate) fn is_recent(mark: &Path, interval: Duration) -> bool {
    modified(mark).and_then(|time| time.elapsed().ok()).is_some_and(|age| age < interval)
}

/// Brings the build folders in `builds` back within their limit, if it is time to look.
pub(crate) fn trim_if_due(builds: &Path) {
    let mark = builds.join("measured");
    if !is_recent(&mark, MEASURING_INTERVAL) && File::create(mark).is_ok() {
        trim(builds, BUILDS_LIMIT);
    }
}

/// Keeps the most recently used folders that fit in `limit` bytes, and any that is in use.
fn trim(builds: &Path, limit: u64) {
    let entries = builds.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|it| it.path()).filter(|it| it.is_dir()).collect();
    // Taking a lock writes its file.
    folders.sort_by_cached_key(|folder| Reverse(modified(&lock_file(folder))));
    let mut room = limit;
    for folder in folders {
        if let Some(rest) = room.checked_sub(bytes_in(&folder)) {
            room = rest;
        } else if let Ok(lock) = File::create(lock_file(&folder))
            && lock.try_lock().is_ok()
        {
            // What cannot be removed now is tried again next time.
            let _ = fs::remove_dir_all(&folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::UNIX_EPOCH;

    #[test]
    fn the_folders_used_longest_ago_go_unless_they_are_in_use() {
        let builds = tempfile::tempdir().unwrap();
        let folders = ["busy", "old", "new"].map(|name| builds.path().join(name));
        let mut locks = Vec::new();
        for (folder, second) in folders.iter().zip(1..) {
            crate::files::update(&folder.join("file"), [0; 100_000]).unwrap();
            let lock = crate::lock(folder).unwrap();
            lock.set_modified(UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            locks.push(lock);
        }
        locks[1..].iter().for_each(|lock| lock.unlock().unwrap());
        trim(builds.path(), 150_000);
        assert_eq!(folders.map(|folder| folder.exists()), [true, false, true]);
    }
}
