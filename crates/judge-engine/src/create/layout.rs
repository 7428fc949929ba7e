//! Gives a new problem its place in a workspace, however that is laid out.

use super::draft::Draft;
use super::template;
use crate::store::{self, NewFolders, RootManifest, WorkspaceLock};
use crate::{Engine, interrupt};
use anyhow::{Context, Result, ensure};
use judge_problem::find::{Finder, Overrides};
use judge_problem::short_path;
use std::path::{Path, PathBuf};

const USUAL_FOLDER: &str = "crates";

/// Whether no pattern in `members` can match, since Cargo reads `root` as a part of each.
pub(super) fn spoils_patterns(root: &Path) -> bool {
    root.to_string_lossy().contains('[')
}

impl Engine<'_> {
    /// Keeps other processes from changing the workspace, which is then read anew.
    pub(super) fn lock_workspace(self) -> Result<WorkspaceLock> {
        let lock = WorkspaceLock::take(self.finder.workspace()?.root())?;
        self.finder.forget();
        Ok(lock)
    }

    /// Creates the crate and the data folder, or nothing. Gives the solution's file.
    pub(super) fn lay_out(self, draft: &Draft) -> Result<PathBuf> {
        let Self { finder, reporter } = self;
        let workspace = finder.workspace()?;
        let (root, name) = (workspace.root(), &draft.name);
        let manifest = RootManifest::read(root)?;
        let open_folder = open_folder(&manifest).map(String::from);
        ensure!(
            open_folder.is_none() || !spoils_patterns(root),
            "Cargo cannot match a pattern in `members` while the workspace's path has a `[`; write \
         `members = []` in Cargo.toml, or rename the folder"
        );
        let member = format!("{}/{name}", open_folder.as_deref().unwrap_or(USUAL_FOLDER));
        let folder = root.join(member.trim_start_matches('/'));
        let is_taken = workspace.has_package(name) || workspace.has_problem(name);
        let or_else = match draft.grader {
            Some(_) => {
                ". To give it a grader, copy that into its folder, and set `grader` to the file's \
                    name under [package.metadata.judge] in its Cargo.toml"
            }
            None => "",
        };
        ensure!(
            !is_taken && folder.symlink_metadata().is_err(),
            "{name} already exists; choose another name, or delete it first{or_else}"
        );
        let files = match draft.template(root) {
            Some(path) => template::files(&path, &folder, draft)?,
            None => draft
                .own_files(&manifest)
                .into_iter()
                .map(|(path, text)| (path.into(), text.into()))
                .chain(draft.grader.iter().flat_map(|grader| grader.files.clone()))
                .collect(),
        };

        let _uninterrupted = interrupt::defer();
        let data_dir = workspace.data_dir().join(name);
        let [new_data, new_crate] = [&data_dir, &folder].map(|it| NewFolders::up_to(it));
        let would_hide_problems = workspace.would_hide_problems();
        let move_in = || {
            store::create_folder(&data_dir, reporter)?;
            // Half of a crate would break Cargo.
            store::place_folder(&folder, files, root)?;
            // Making the data folder may have changed it.
            let mut manifest = RootManifest::read(root)?;
            if open_folder.is_none() {
                manifest.add_to_list("members", &member);
            }
            if would_hide_problems {
                manifest.keep_every_binary_a_problem();
            }
            if open_folder.is_none() || would_hide_problems {
                manifest.save()?;
            }
            main_file(finder, name)
        };
        let main_file = move_in().inspect_err(|_| {
            let _ = manifest.restore();
            new_crate.remove_with_contents();
            new_data.remove_if_empty();
            finder.forget();
        });
        let main_file =
            main_file.with_context(|| format!("cannot create {}", short_path(&folder)))?;
        if would_hide_problems {
            reporter.note(
            "Cargo.toml now has `every-binary = true`, so that the binaries without judge settings stay problems",
        );
        }
        Ok(main_file)
    }
}

/// A folder in which every crate is a member.
fn open_folder(manifest: &RootManifest) -> Option<&str> {
    let folders = manifest.list("members").filter_map(|member| member.strip_suffix('*'));
    let whole = folders.filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let plain = whole.filter(|folder| !folder.contains(['*', '?', '[']));
    plain.map(|folder| folder.trim_end_matches('/')).min_by_key(|&name| name != USUAL_FOLDER)
}

/// The new solution's file. Fails unless Cargo now sees the crate as that one problem.
fn main_file(finder: &Finder, name: &str) -> Result<PathBuf> {
    finder.forget();
    let workspace = finder.workspace()?;
    ensure!(
        workspace.has_package(name),
        "the workspace would leave it out; take it off `exclude` in Cargo.toml"
    );
    ensure!(workspace.has_problem(name), "the template must have exactly one binary");
    Ok(finder.select_one(Some(name), &Overrides::default())?.problem?.sources.main_file)
}
