//! A solution that has been located, and whose settings are still unread.

use super::files::{folder_of, stem_of};
use super::loose;
use super::workspace::{Entry, Workspace};
use crate::short_path;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Candidate {
    /// One of a workspace's entries, by its index.
    Target(Rc<Workspace>, usize),
    /// A file that belongs to no package, by its absolute path.
    Loose(PathBuf),
    /// A manifest that Cargo cannot read, and the reason.
    Broken(PathBuf, String),
}

impl Candidate {
    pub(super) fn entry(&self) -> Option<Entry<'_>> {
        match self {
            Self::Target(workspace, index) => Some(workspace.entry(*index)),
            _ => None,
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Target(workspace, index) => workspace.entry(*index).name.into(),
            Self::Loose(file) => stem_of(file),
            Self::Broken(manifest, _) => short_path(manifest),
        }
    }

    /// A longer name, which tells it from others of its name and selects it as an argument.
    pub(super) fn path_name(&self) -> String {
        match self.entry() {
            Some(entry) if entry.is_alone() => short_path(entry.folder()),
            _ => short_path(&self.file().with_extension("")),
        }
    }

    /// The solution's file, or the broken manifest.
    pub(super) fn file(&self) -> &Path {
        match self {
            Self::Target(workspace, index) => workspace.entry(*index).main_file(),
            Self::Loose(file) | Self::Broken(file, _) => file,
        }
    }

    /// The package's folder, or that of a loose file.
    pub(super) fn folder(&self) -> &Path {
        self.entry().map_or_else(|| folder_of(self.file()), |entry| entry.folder())
    }

    /// The real paths of its folder and of its data folder.
    pub(super) fn homes(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let data = match self {
            Self::Target(workspace, index) => workspace.cases_dir(&workspace.entry(*index)),
            _ => loose::cases_dir(self.file()),
        };
        [self.folder().into(), data].into_iter().filter_map(|it: PathBuf| it.canonicalize().ok())
    }
}

/// The `entries` of `workspace`, as candidates.
pub(super) fn targets(
    workspace: &Rc<Workspace>,
    entries: impl Iterator<Item = usize>,
) -> Vec<Candidate> {
    entries.map(|index| Candidate::Target(workspace.clone(), index)).collect()
}
