//! Paths relative to a folder.

use std::iter;
use std::path::{Component, Path, PathBuf};

/// `path` from the working directory, if it lies below there.
pub fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    below.unwrap_or(path).display().to_string()
}

/// The way from the folder `from` to `to`. Both are absolute, and `from` has no `..`.
pub fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = iter::repeat_n(Component::ParentDir, from.components().count() - shared);
    up.chain(to.components().skip(shared)).collect()
}

/// The first few of `files` for a message, if there are any.
pub fn path_list(files: &[&Path]) -> Option<String> {
    const SHOWN: usize = 8;
    let mut names: Vec<_> = files.iter().take(SHOWN).map(|file| short_path(file)).collect();
    names.extend((files.len() > SHOWN).then(|| format!("and {} more", files.len() - SHOWN)));
    (!names.is_empty()).then(|| names.join(", "))
}
