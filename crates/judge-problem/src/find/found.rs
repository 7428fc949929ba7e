//! Reads the settings of the candidates that were selected.

use super::candidate::Candidate;
use super::files::folder_of;
use super::locate::Locator;
use super::overrides::Overrides;
use super::workspace::{self, Workspace};
use super::{loose, names};
use crate::Problem;
use crate::paths::quoted;
use anyhow::{Result, anyhow};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// One problem of a selection. Its bad settings do not stop work on the others.
pub struct Found {
    /// No other problem of the selection has this name.
    pub name: String,
    pub problem: Result<Problem>,
    /// As in [`Problem`], but also known after an error, so that outdated files can be withdrawn.
    pub root: PathBuf,
    pub target_dir: PathBuf,
}

/// Reads each candidate, once. `home` is the workspace whose problems a bare name selects.
pub(super) fn all(
    candidates: Vec<Candidate>,
    locator: &Locator,
    home: Option<&Rc<Workspace>>,
    overrides: &Overrides,
) -> Vec<Found> {
    let identity = |it: &Candidate| (it.file().as_os_str().to_owned(), it.name());
    let candidates = candidates.into_iter().unique_by(identity).collect_vec();
    let found = |(candidate, name): (&Candidate, String)| {
        let (root, target_dir, mut problem) = read(candidate, locator, overrides);
        let is_declared = candidate.entry().is_some_and(|entry| entry.has_settings());
        if let Ok(problem) = &mut problem {
            if matches!((candidate, home), (Candidate::Target(own, _), Some(home)) if Rc::ptr_eq(own, home))
                && !candidate.entry().is_some_and(|entry| entry.is_unlisted())
            {
                problem.argument = quoted(&problem.name);
            }
            problem.name.clone_from(&name);
            problem.needs_cases =
                candidates.len() == 1 || is_declared || problem.snapshots_dir.exists();
        }
        Found { name, problem, root, target_dir }
    };
    candidates.iter().zip(names::distinct_names(&candidates)).map(found).collect()
}

/// The candidate's root, its target folder and its problem.
fn read(
    candidate: &Candidate,
    locator: &Locator,
    overrides: &Overrides,
) -> (PathBuf, PathBuf, Result<Problem>) {
    match candidate {
        Candidate::Target(workspace, index) => {
            let problem = workspace.problem(&workspace.entry(*index), overrides);
            (workspace.root().into(), workspace.target_dir().into(), problem)
        }
        Candidate::Loose(file) => {
            let around =
                Workspace::manifest_around(folder_of(file)).map(|it| judge_tables(&it, locator));
            let around = around.as_ref().map(|(root, tables)| (&**root, tables));
            let problem = loose::problem(file, around, &locator.files, overrides);
            (folder_of(file).into(), loose::target_dir(file), problem)
        }
        Candidate::Broken(manifest, complaint) => {
            let (root, _) = workspace::likely_root(manifest, &locator.files);
            let named =
                std::env::var_os("CARGO_TARGET_DIR").and_then(|it| std::path::absolute(it).ok());
            let target_dir = named.unwrap_or_else(|| root.join("target"));
            (root, target_dir, Err(anyhow!(complaint.clone())))
        }
    }
}

/// The root and the `[workspace.metadata.judge]` of a manifest's workspace, even of a broken one.
fn judge_tables(manifest: &Path, locator: &Locator) -> (PathBuf, serde_json::Value) {
    match locator.workspace(manifest) {
        Ok(workspace) => (workspace.root().into(), workspace.judge_tables().1.clone()),
        Err(_) => workspace::likely_root(manifest, &locator.files),
    }
}
