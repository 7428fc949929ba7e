//! Locks, digests and writes of the files that builds use.

use crate::error::{Result, cannot_write};
use crate::events::{Event, report};
use std::env::{self, consts::EXE_SUFFIX};
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Waits until no other process uses `folder`, and keeps them out while the result lives.
pub fn lock(folder: &Path) -> Result<File> {
    let attempt = || {
        fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        let file = File::create(lock_file(folder))?;
        if file.try_lock().is_err() {
            report(Event::Waiting(folder));
            file.lock()?;
        }
        Ok(file)
    };
    attempt().map_err(cannot_write(folder))
}

/// The lock lies beside its folder, so that its holder can remove the folder.
pub(crate) fn lock_file(folder: &Path) -> PathBuf {
    let mut path = folder.as_os_str().to_owned();
    path.push(".lock");
    path.into()
}

/// Writes the file whole, unless it has these contents. Cargo rebuilds a file that was written.
pub(crate) fn update(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    let attempt = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(contents.as_ref())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(cannot_write(path))
}

/// Writes a script as [`update`] does, and makes it executable.
pub(crate) fn update_script(path: &Path, text: &str) -> Result<()> {
    update(path, text)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .map_err(cannot_write(path))?;
    Ok(())
}

/// A file name that stands for `value`.
pub(crate) fn name_for(value: impl Hash) -> String {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A digest of the files' paths and contents. A missing file counts too.
pub(crate) fn digest<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let of_file = |path| (path, fs::read(path).ok().map(|bytes| xxh3_64(&bytes)));
    name_for(files.into_iter().map(of_file).collect::<Vec<_>>())
}

/// A manifest or a configuration file. One that cannot be read is null, and Cargo says why.
pub(crate) fn read_toml(path: &Path) -> serde_json::Value {
    toml::from_str(&fs::read_to_string(path).unwrap_or_default()).unwrap_or_default()
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// When the file last changed. On Unix that includes a move into place, which keeps the time of
/// modification.
pub fn last_change(path: &Path) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let file = path.metadata().ok()?;
        let (seconds, nanos) = (file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanos))
    }
    #[cfg(not(unix))]
    modified(path)
}

/// The files below `folder`, in a fixed order. No link is followed.
pub(crate) fn files_in(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let files = entries.filter_entry(is_wanted).flatten().filter(|it| it.file_type().is_file());
    files.map(DirEntry::into_path).collect()
}

pub(crate) fn bytes_in(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum()
}

/// The first program of this name on `PATH`.
pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{EXE_SUFFIX}");
    env::split_paths(&env::var_os("PATH")?).map(|it| it.join(&file)).find(|it| it.is_file())
}

/// Only an empty path has no absolute form, and Cargo reports that one.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.into())
}
