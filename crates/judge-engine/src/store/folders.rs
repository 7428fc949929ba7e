//! Makes folders among the user's files.

use super::files;
use super::manifest::{RootManifest, WorkspaceLock};
use crate::Reporter;
use anyhow::{Context, Result};
use judge_problem::Problem;
use judge_problem::short_path;
use std::fs;
use std::path::{Path, PathBuf};

/// Makes `folder` and those above it, in a way that leaves any workspace around it loadable.
pub(crate) fn create_folder(folder: &Path, reporter: Reporter) -> Result<()> {
    exclude_from_members(folder, reporter)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", short_path(folder)))
}

/// Makes the new `folder` with these `files`, whole or not at all. It is put together in `root`.
pub(crate) fn place_folder(
    folder: &Path,
    files: Vec<(PathBuf, Vec<u8>)>,
    root: &Path,
) -> Result<()> {
    let staging = files::staging_folder(root)?;
    let staged = staging.path().join("folder");
    for (path, bytes) in files {
        files::create(&staged.join(path), &bytes)?;
    }
    fs::create_dir_all(folder.parent().unwrap_or(root))?;
    Ok(fs::rename(staged, folder)?)
}

/// A folder that does not exist yet, and those above it that do not either.
pub(crate) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub(crate) fn up_to(folder: &Path) -> Self {
        Self(folder.ancestors().take_while(|it| !it.exists()).map(PathBuf::from).collect())
    }

    pub(crate) fn create(&self) -> std::io::Result<()> {
        self.0.first().map_or(Ok(()), fs::create_dir_all)
    }

    /// Removes those that have been made since, and are empty.
    pub(crate) fn remove_if_empty(&self) {
        self.0.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }

    /// Removes the innermost one with all that it holds, and then the empty ones above it.
    pub(crate) fn remove_with_contents(&self) {
        let _ = self.0.first().map(fs::remove_dir_all);
        self.remove_if_empty();
    }
}

/// Cargo cannot load a workspace once a pattern in `members` matches a folder that is no package.
/// So if making `folder` would do that, the new folder is put on `exclude` first.
fn exclude_from_members(folder: &Path, reporter: Reporter) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let NewFolders(new_folders) = NewFolders::up_to(&folder);
    for root in
        folder.ancestors().filter(|it| !new_folders.is_empty() && it.join("Cargo.toml").is_file())
    {
        let Ok(manifest) = RootManifest::read(root) else { continue };
        let is_member = |path: &&str| {
            let mut patterns = manifest.list("members").map(|it| it.trim_end_matches('/'));
            !path.starts_with('.')
                && patterns.any(|pattern| fast_glob::glob_match(pattern, path))
                && !manifest.list("exclude").any(|excluded| Path::new(path).starts_with(excluded))
        };
        let mut paths =
            new_folders.iter().rev().filter_map(|it| it.strip_prefix(root).ok()?.to_str());
        if let Some(path) = paths.find(is_member) {
            let _lock = WorkspaceLock::take(root)?;
            // Another process may have changed it meanwhile.
            let mut manifest = RootManifest::read(root)?;
            if manifest.list("exclude").any(|excluded| excluded == path) {
                continue;
            }
            manifest.add_to_list("exclude", path);
            manifest.save()?;
            reporter.note(format_args!(
                "`members` would take {path} for a package, so it is now on `exclude` in {}",
                short_path(&root.join("Cargo.toml"))
            ));
        }
    }
    Ok(())
}

/// Makes the problem's target folder. Beside a loose file, Git is told to ignore it.
pub(crate) fn prepare_build(problem: &Problem, reporter: Reporter) -> Result<()> {
    if problem.target_dir.is_dir() {
        return Ok(());
    }
    create_folder(&problem.target_dir, reporter)?;
    if problem.sources.package_id.is_none() {
        files::create(&problem.target_dir.join(".gitignore"), b"*\n")?;
    }
    Ok(())
}
