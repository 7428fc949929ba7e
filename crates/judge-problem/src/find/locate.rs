//! Tells what a Rust file is: a package's target, a loose solution, or no problem at all.

use super::candidate::Candidate;
use super::comments;
use super::files::{Cache, Files, folder_of, solution_helped_by};
use super::source::Kind;
use super::workspace::Workspace;
use crate::{short_path, text};
use anyhow::{Context, Result};
use std::path::Path;
use std::rc::Rc;

/// The folders of a package that hold its tests and examples, and so their fixtures and modules.
pub(super) const TARGET_FOLDERS: [&str; 3] = ["benches", "examples", "tests"];

/// Everything that has been read from the disk or from Cargo so far.
#[derive(Default)]
pub(super) struct Locator {
    pub(super) files: Rc<Files>,
    workspaces: Cache<Workspace>,
}

pub(super) enum Located {
    Solution(Candidate),
    /// A file that is a program only if one of its macros writes `main`.
    Doubtful(Candidate),
    LeetCode,
    /// Why the file is no problem.
    Other(String),
}

impl Locator {
    /// The workspace of a manifest. Cargo is asked once for all of its members.
    pub(super) fn workspace(&self, manifest_path: &Path) -> Result<Rc<Workspace>> {
        let key = manifest_path.canonicalize().unwrap_or_else(|_| manifest_path.into());
        self.workspaces.get(&key, || {
            let workspace = Rc::new(Workspace::load_with(manifest_path, self.files.clone())?);
            let root = workspace.root().join("Cargo.toml");
            for manifest in workspace.manifests().chain([&*root]) {
                self.workspaces.insert(manifest, workspace.clone());
            }
            Ok(workspace)
        })
    }

    /// What the file at the absolute path `file` is. It may also be a target of `other`, since a
    /// manifest can name a file outside its folder.
    pub(super) fn file(&self, file: &Path, other: Option<Rc<Workspace>>) -> Result<Located> {
        let around = match Workspace::manifest_around(folder_of(file)) {
            Some(manifest) => match self.workspace(&manifest) {
                Err(_) if !may_belong_to(file, &manifest) => None,
                loaded => Some(loaded.with_context(|| {
                    format!("{} may belong to {}", short_path(file), short_path(&manifest))
                })?),
            },
            None => None,
        };
        let real = file.canonicalize()?;
        let mut workspaces = around.into_iter().chain(other);
        let target = workspaces.find_map(|it| Some((it.target_at(&real)?, it)));
        Ok(match (self.loose_file(file)?, target) {
            (Located::LeetCode, Some((Some(index), workspace)))
                if workspace.entry(index).binary.is_lib() =>
            {
                Located::Solution(Candidate::Target(workspace, index))
            }
            (Located::LeetCode, _) => Located::LeetCode,
            (located @ Located::Other(_), _) if solution_helped_by(file).is_some() => located,
            (_, Some((Some(index), workspace))) => {
                Located::Solution(Candidate::Target(workspace, index))
            }
            (_, Some((None, _))) => Located::Other("is a library, a test or a helper".into()),
            (located, None) => located,
        })
    }

    /// What a file is, supposing that it is no package's target.
    pub(super) fn loose_file(&self, file: &Path) -> Result<Located> {
        if let Some(solution) = solution_helped_by(file) {
            return Ok(Located::Other(format!("is a helper of {}", short_path(&solution))));
        }
        let (source, candidate) = (self.files.source(file)?, Candidate::Loose(file.into()));
        Ok(match source.kind {
            Kind::Program | Kind::PublicMain => Located::Solution(candidate),
            Kind::MacroCall if comments::declare_a_solution(&source) => {
                Located::Solution(candidate)
            }
            Kind::MacroCall => Located::Doubtful(candidate),
            Kind::LeetCode => Located::LeetCode,
            Kind::Module => Located::Other("has no `main`".into()),
        })
    }
}

/// Whether a manifest that Cargo cannot read may have `file` as a target: the file is where Cargo
/// looks for targets, or the manifest spells its path.
pub(super) fn may_belong_to(file: &Path, manifest: &Path) -> bool {
    let Ok(rest) = file.strip_prefix(folder_of(manifest)) else { return false };
    let is_spelt = |text: String| {
        ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{}{quote}", rest.display())))
    };
    rest.starts_with("src")
        || TARGET_FOLDERS.iter().any(|folder| rest.starts_with(folder))
        || text::read(manifest).is_ok_and(is_spelt)
}

/// The line that tells the user about LeetCode solutions, of which there are `count`.
pub(super) fn leetcode_line(first: &Path, count: usize) -> String {
    let subject = match count {
        1 => format!("{} is a LeetCode solution", short_path(first)),
        _ => format!("{} and {} more are LeetCode solutions", short_path(first), count - 1),
    };
    format!("{subject} (`impl Solution`, no `main`), and that kind is not supported")
}
