//! A solution's file and its place, before anything around it has been read.

use super::files::{Files, folder_of};
use super::records::CompeteBinary;
use crate::{Example, Role};
use anyhow::Result;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

pub(super) struct Solution<'a> {
    /// An absolute path.
    pub(super) main_file: &'a Path,
    /// The name that its cases and its submitted file are stored under.
    pub(super) name: &'a str,
    pub(super) helpers: BTreeMap<Role, Example>,
    /// The root of the workspace around it, and that workspace's `[workspace.metadata.judge]`.
    pub(super) workspace: Option<(&'a Path, &'a Value)>,
    /// `None` for a loose file.
    pub(super) package: Option<Membership<'a>>,
    pub(super) compete: Option<CompeteBinary<'a>>,
}

/// What a solution has from its package.
#[derive(Clone, Copy)]
pub(super) struct Membership<'a> {
    pub(super) name: &'a str,
    pub(super) manifest_path: &'a Path,
    /// `[package.metadata.judge]`, or null.
    pub(super) settings: &'a Value,
    /// Whether the package has no other problem.
    pub(super) is_alone: bool,
}

impl<'a> Solution<'a> {
    /// The package's folder, or that of a loose file.
    pub(super) fn folder(&self) -> &'a Path {
        folder_of(self.settings_file())
    }

    /// Where its own settings are written.
    pub(super) fn settings_file(&self) -> &'a Path {
        self.package.map_or(self.main_file, |package| package.manifest_path)
    }

    /// The folders that it shares with no other solution: its file's, and its package's.
    pub(super) fn own_folders(&self, files: &Files) -> Result<Vec<&'a Path>> {
        let beside = files.is_alone(self.main_file)?.then(|| folder_of(self.main_file));
        let package = self.package.filter(|package| package.is_alone).map(|_| self.folder());
        Ok(beside.into_iter().chain(package.filter(|&folder| Some(folder) != beside)).collect())
    }
}
