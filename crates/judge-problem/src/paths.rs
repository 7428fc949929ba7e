//! Paths, as they are stored and shown.

use std::path::{Path, PathBuf};

/// `path` from the working directory, if it lies below there.
pub fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty());
    below.unwrap_or(path).display().to_string()
}

/// The way from the folder `from` to `to`. Both are absolute, and `from` has no `..`.
pub fn relative_path(from: &Path, to: &Path) -> PathBuf {
    pathdiff::diff_paths(to, from).unwrap_or_else(|| to.into())
}

/// `word`, quoted if a shell needs that.
pub(crate) fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.into(), Into::into)
}

/// The first few of `files` for a message, if there are any.
pub fn path_list(files: &[&Path]) -> Option<String> {
    const SHOWN: usize = 8;
    let mut names: Vec<_> = files.iter().take(SHOWN).map(|file| short_path(file)).collect();
    names.extend((files.len() > SHOWN).then(|| format!("and {} more", files.len() - SHOWN)));
    (!names.is_empty()).then(|| names.join(", "))
}
