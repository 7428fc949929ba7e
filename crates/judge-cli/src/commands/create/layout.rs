//! Gives a new problem its place in a workspace, however that is laid out.

use super::draft::Draft;
use crate::store;
use crate::terminal::{self, short_path};
use anyhow::{Context, Result, ensure};
use judge_workspace::Workspace;
use serde::Deserialize;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const USUAL_FOLDER: &str = "crates";

#[derive(Deserialize)]
struct Manifest {
    workspace: Option<WorkspaceTable>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkspaceTable {
    members: Vec<String>,
    dependencies: toml::Table,
}

impl WorkspaceTable {
    /// A folder in which every crate is a member.
    fn open_folder(&self) -> Option<&str> {
        let folders = self.members.iter().filter_map(|member| member.strip_suffix('*'));
        let whole = folders.filter(|folder| folder.is_empty() || folder.ends_with('/'));
        let plain = whole.filter(|folder| !folder.contains(['*', '?', '[']));
        plain.map(|folder| folder.trim_end_matches('/')).min_by_key(|&name| name != USUAL_FOLDER)
    }
}

/// Creates the crate and the data folder, or neither, and gives both.
pub(super) fn create(workspace: &Workspace, draft: &Draft) -> Result<[PathBuf; 2]> {
    let (root, name) = (workspace.root(), draft.name);
    let manifest_path = root.join("Cargo.toml");
    let manifest: Manifest = toml::from_str(&fs::read_to_string(&manifest_path)?)?;
    let has_table = manifest.workspace.is_some();
    let table = manifest.workspace.unwrap_or_default();
    let folder = root.join(table.open_folder().unwrap_or(USUAL_FOLDER)).join(name);
    let is_taken = workspace.has_package(name) || workspace.has_problem(name);
    ensure!(
        !is_taken && folder.symlink_metadata().is_err(),
        "{name} already exists; choose another name, or delete it first"
    );

    // Half of a crate would break Cargo, so it is made aside and moved in whole.
    let cannot_create = |path: &Path| format!("cannot create {}", short_path(path));
    let staging = tempfile::tempdir_in(root).with_context(|| cannot_create(&folder))?;
    let staged = staging.path().join(name);
    for (path, text) in draft.files(&table.dependencies) {
        store::create(&staged.join(path), text.as_bytes())?;
    }
    let data_dir = workspace.data_dir().join(name);
    let had_data_dir = data_dir.exists();
    fs::create_dir_all(&data_dir).with_context(|| cannot_create(&data_dir))?;
    let move_in = || {
        fs::create_dir_all(folder.parent().unwrap_or(root))?;
        if table.open_folder().is_none() {
            add_member(&manifest_path, has_table, &folder)?;
        }
        fs::rename(&staged, &folder)?;
        drop(staging);
        check_membership(&manifest_path, name).inspect_err(|_| drop(fs::remove_dir_all(&folder)))
    };
    let moved = move_in().with_context(|| cannot_create(&folder));
    if moved.is_err() && !had_data_dir {
        let _ = fs::remove_dir(&data_dir);
    }
    moved.map(|()| [folder, data_dir])
}

/// Leaves the edit to `cargo new`, which keeps the manifest's layout and comments.
fn add_member(manifest_path: &Path, has_table: bool, folder: &Path) -> Result<()> {
    if !has_table {
        fs::File::options().append(true).open(manifest_path)?.write_all(b"\n[workspace]\n")?;
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    let made = cargo.args(["new", "--vcs=none"]).arg(folder).output()?;
    ensure!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr).trim_end());
    fs::remove_dir_all(folder)?;
    let (member, manifest) = (short_path(folder), short_path(manifest_path));
    terminal::note(format_args!("{member} is now a member of the workspace in {manifest}"));
    Ok(())
}

fn check_membership(manifest_path: &Path, name: &str) -> Result<()> {
    ensure!(
        Workspace::load(Some(manifest_path))?.has_package(name),
        "the workspace would leave it out; take it off `exclude` in {}",
        short_path(manifest_path)
    );
    Ok(())
}
