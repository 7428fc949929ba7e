//! Finds the paths that a glob pattern matches. Hidden files and folders never match a wildcard.

use super::files::Files;
use anyhow::{Context, Result};
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The files at any depth of `folder` whose path from there matches `pattern`.
pub(super) fn files_below(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    validate(pattern)?;
    let files =
        visible_below(folder).filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path);
    let is_match = |file: &PathBuf| {
        let rest = file.strip_prefix(folder).unwrap_or(file);
        fast_glob::glob_match(pattern, rest.as_os_str().as_encoded_bytes())
    };
    Ok(files.filter(is_match).collect())
}

/// The files and folders that the setting `cases` names. `pattern` starts at `base`, and `{id}` in
/// it stands for `id`. Fails if the part before the first wildcard or `{id}` does not exist.
pub(super) fn expand(base: &Path, pattern: &Path, id: &str, files: &Files) -> Result<Vec<PathBuf>> {
    let is_fixed = |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '{']);
    let fixed: PathBuf = pattern.components().take_while(is_fixed).collect();
    let start = base.join(&fixed);
    let start = start.canonicalize().with_context(|| {
        format!("cannot open {}", crate::short_path(start.strip_prefix(".").unwrap_or(&start)))
    })?;
    let mut paths = vec![start];
    for part in pattern.components().skip_while(is_fixed) {
        let part = part.as_os_str().to_string_lossy();
        if part == "**" {
            let below = paths.iter().flat_map(|path| visible_below(path));
            let folders = below.filter(|it| it.file_type().is_dir()).map(DirEntry::into_path);
            paths = paths.iter().cloned().chain(folders).collect();
            continue;
        }
        let name = part.replace("{id}", id);
        if !part.replace("{id}", "").contains(['*', '?', '{']) {
            paths = paths.into_iter().map(|it| it.join(&name)).filter(|it| it.exists()).collect();
            continue;
        }
        let glob = part.replace("{id}", &escaped(id));
        validate(&glob)?;
        let prefix = &name[..name.find(['*', '?', '{', '[', '\\']).unwrap_or(0)];
        let mut matches = Vec::new();
        for folder in paths.into_iter().filter(|path| path.is_dir()) {
            let listing = files.listing(&folder)?;
            let names = listing.starting_with(prefix);
            let names = names.filter(|it| !it.starts_with('.') && fast_glob::glob_match(&glob, it));
            matches.extend(names.map(|name| folder.join(name)));
        }
        paths = matches;
    }
    Ok(paths)
}

fn validate(pattern: &str) -> Result<()> {
    fast_glob::validate(pattern).with_context(|| format!("`{pattern}` is not a valid pattern"))
}

fn escaped(text: &str) -> String {
    let escape = |letter| r"*?[]{},!\".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escape).collect()
}

/// Everything at any depth of `folder` that is not hidden.
fn visible_below(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    entries
        .into_iter()
        .filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b"."))
        .flatten()
}
