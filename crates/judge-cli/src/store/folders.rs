//! Makes a folder among the user's files.

use super::manifest::RootManifest;
use crate::terminal::{self, short_path};
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

/// Also for `target`, which Cargo would make without looking at `members`.
pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    exclude_from_members(folder)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", short_path(folder)))
}

/// Cargo cannot load a workspace once a pattern in `members` matches a folder that is no package.
/// So if making `folder` would do that, the new folder is put on `exclude` first.
fn exclude_from_members(folder: &Path) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let new_folders: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
    for root in
        folder.ancestors().filter(|it| !new_folders.is_empty() && it.join("Cargo.toml").is_file())
    {
        let Ok(mut manifest) = RootManifest::read(root) else { continue };
        let is_member = |path: &&str| {
            let mut patterns = manifest
                .list("members")
                .filter_map(|it| glob::Pattern::new(it.trim_end_matches('/')).ok());
            !path.starts_with('.')
                && patterns.any(|pattern| pattern.matches_with(path, options))
                && !manifest.list("exclude").any(|excluded| Path::new(path).starts_with(excluded))
        };
        let mut paths =
            new_folders.iter().rev().filter_map(|it| it.strip_prefix(root).ok()?.to_str());
        if let Some(path) = paths.find(is_member) {
            manifest.add_to_list("exclude", path);
            manifest.save()?;
            terminal::note(format_args!(
                "`members` would take {path} for a package, so it is now on `exclude` in {}",
                short_path(&root.join("Cargo.toml"))
            ));
        }
    }
    Ok(())
}
