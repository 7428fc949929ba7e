//! Makes a folder among the user's files.

use super::files;
use super::manifest::RootManifest;
use crate::terminal::{self, short_path};
use anyhow::{Context, Result};
use judge_problem::Problem;
use std::fs;
use std::path::{Path, PathBuf};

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

/// Makes the problem's target folder, and the package that a loose file is built in.
pub(crate) fn prepare_build(problem: &Problem) -> Result<()> {
    let (sources, is_new) = (&problem.sources, !problem.target_dir.exists());
    create_folder(&problem.target_dir)?;
    let Some(manifest) = &sources.generated_manifest else { return Ok(()) };
    if is_new {
        files::create(&problem.target_dir.join(".gitignore"), b"*\n")?;
    }
    if !fs::read_to_string(&sources.manifest_path).is_ok_and(|old| old == *manifest) {
        files::replace(&sources.manifest_path, manifest.as_bytes())?;
        let has_crates = !sources.dependencies.is_empty();
        if let Some(lock) =
            has_crates.then(|| largest_lock_file_beside(&sources.workspace_root)).flatten()
        {
            files::replace(&sources.workspace_root.join("Cargo.lock"), &fs::read(lock)?)?;
        }
    }
    Ok(())
}

/// Starting from a neighbour's lock file reuses its compiled crates, and often needs no network.
fn largest_lock_file_beside(folder: &Path) -> Option<PathBuf> {
    let locks =
        folder.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path().join("Cargo.lock"));
    locks.filter_map(|lock| Some((lock.metadata().ok()?.len(), lock))).max().map(|(_, lock)| lock)
}
