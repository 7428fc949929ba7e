//! A `.rs` file that belongs to no package. Its data and its `target` folder lie beside it.

use super::describe::{self, Storage};
use super::files::{Files, folder_of};
use super::loose_package;
use super::overrides::Overrides;
use super::solution::Solution;
use crate::{Example, Judge, Problem, Role, Settings, judge_command, short_path};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub(super) fn target_dir(file: &Path) -> PathBuf {
    file.with_file_name("target")
}

pub(super) fn cases_dir(file: &Path) -> PathBuf {
    file.with_file_name("judge-data").join(file.file_stem().unwrap_or_default())
}

/// Makes the problem of the file at the absolute path `file`. `workspace` is the root of the
/// workspace around it, and that workspace's `[workspace.metadata.judge]`.
pub(super) fn problem(
    file: &Path,
    workspace: Option<(&Path, &Value)>,
    files: &Files,
    overrides: &Overrides,
) -> Result<Problem> {
    let name = file.to_str().and(file.file_stem()).and_then(|stem| stem.to_str());
    let name = name
        .with_context(|| format!("Cargo takes only paths in UTF-8; rename {}", short_path(file)))?;
    let (root, listing) = (folder_of(file), files.listing(folder_of(file))?);
    let helpers = Role::ALL.into_iter().filter_map(|role| {
        let file_name = Some(format!("{name}-{role}.rs")).filter(|it| listing.has(it))?;
        let main_file = root.join(file_name);
        Some((role, Example { name: role.to_string(), main_file, required_features: Vec::new() }))
    });
    let helpers = helpers.collect();
    let solution =
        Solution { main_file: file, name, helpers, workspace, package: None, compete: None };
    let storage = Storage {
        root: root.into(),
        target_dir: target_dir(file),
        cases_dir: cases_dir(file),
        snapshots_dir: cases_dir(file).join("snapshots"),
        example_prefix: root.join(format!("{name}-")),
    };
    let sources = |judge: &Judge, settings: &Settings| {
        ensure!(
            !judge.calls_solution,
            "{0} calls your function, and such a problem is a package; run `{1} init` in an empty folder, then \
             `{1} new {0}-ID`, and move this code to its src/lib.rs",
            judge.name,
            judge_command()
        );
        ensure!(
            settings.grader.is_none() && settings.features.is_empty(),
            "a grader and features need a package, which `{} new` makes",
            judge_command()
        );
        let edition = overrides.edition.clone().or(settings.edition.map(|it| it.to_string()));
        Ok(loose_package::sources(file, judge, edition.as_ref()))
    };
    describe::problem(&solution, storage, files, overrides, || None, sources)
}
