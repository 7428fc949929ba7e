//! Finds the problems that the user means. Only this module knows whether one is a workspace's
//! package, a cargo-compete binary or a loose file.

mod compete;
pub mod link;
mod loose;
mod loose_package;
mod names;
mod overrides;
mod scan;
mod workspace;

pub use loose::solution_served_by;
pub use overrides::Overrides;
pub use workspace::{FUNCTION_STYLE_ADVICE, Workspace};

use self::workspace::Entry;
use crate::{Judges, Problem, UsageError, judge_command, short_path};
use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// One problem's bad settings do not stop work on the others.
pub struct Found {
    pub name: String,
    pub problem: Result<Problem>,
}

pub struct Finder {
    /// The one that the user named, or else the nearest.
    manifest_path: Option<PathBuf>,
    /// The working directory, or the folder of the manifest that the user named.
    here: PathBuf,
    /// By manifest, so that Cargo is asked once.
    workspaces: RefCell<BTreeMap<PathBuf, Rc<Workspace>>>,
}

impl Finder {
    pub fn new(named_manifest: Option<&Path>) -> Result<Self> {
        let named = named_manifest.map(std::path::absolute).transpose()?;
        let here = match named.as_deref().and_then(Path::parent) {
            Some(folder) => folder.into(),
            None => std::env::current_dir().context("cannot find the working directory")?,
        };
        let here = here.canonicalize().unwrap_or(here);
        let manifest_path = named.or_else(|| Workspace::manifest_around(&here));
        Ok(Self { manifest_path, here, workspaces: RefCell::default() })
    }

    pub fn here(&self) -> &Path {
        &self.here
    }

    pub fn has_workspace(&self) -> bool {
        self.manifest_path.is_some()
    }

    /// Makes the next question see the manifests as they then are.
    pub fn forget(&self) {
        self.workspaces.borrow_mut().clear();
    }

    pub fn workspace(&self) -> Result<Rc<Workspace>> {
        self.load(self.manifest_path.as_deref().ok_or_else(|| self.nothing_here())?)
    }

    /// The problems that `wanted` names. With nothing wanted, the one that the user stands in, or
    /// else all.
    pub fn select(&self, wanted: &[String], overrides: &Overrides) -> Result<Vec<Found>> {
        if wanted.is_empty() {
            let workspace = self.workspace()?;
            let entries = names::nearest(&workspace, workspace.listed(), &self.here);
            ensure!(
                !entries.is_empty(),
                "this workspace has no binary; add a problem with `{} new`{}",
                judge_command(),
                workspace
                    .function_style_advice(None)
                    .map(|it| format!("\n{it}"))
                    .unwrap_or_default()
            );
            return Ok(entries.iter().map(|entry| found(&workspace, entry, overrides)).collect());
        }
        wanted.iter().map(|word| self.named(word, overrides)).flatten_ok().collect()
    }

    /// The problem that is `wanted`, or else the one that the user stands in.
    pub fn select_one(&self, wanted: Option<&str>, overrides: &Overrides) -> Result<Found> {
        let found = self.select(&Vec::from_iter(wanted.map(String::from)), overrides)?;
        found.into_iter().exactly_one().map_err(|mut several| {
            let message = match wanted {
                Some(word) => format!(
                    "`{word}` has several problems; name one of {}",
                    several.by_ref().map(|it| it.name).join(", ")
                ),
                None => "name a problem, or run this in its crate or data folder".into(),
            };
            UsageError(message).into()
        })
    }

    /// Whether `word` is a problem's whole name or its file, and so nothing else.
    pub fn is_problem(&self, word: &str) -> bool {
        is_rust_file(word) || self.workspace().is_ok_and(|workspace| workspace.has_problem(word))
    }

    /// Every problem of the workspace.
    pub fn all(&self, overrides: &Overrides) -> Result<Vec<Found>> {
        let workspace = self.workspace()?;
        Ok(workspace.listed().iter().map(|entry| found(&workspace, entry, overrides)).collect())
    }

    /// The problem whose solution is the file at `path`, if that is a binary or has a `main`.
    pub fn with_main_file(&self, path: &Path, overrides: &Overrides) -> Result<Option<Found>> {
        let around = Workspace::manifest_around(path).map(|it| self.load(&it)).transpose()?;
        let is_solution = match around.filter(|workspace| workspace.has_crate_root(path)) {
            Some(workspace) => {
                workspace.entries().iter().any(|entry| entry.binary.src_path == path)
            }
            None => loose::is_solution(path),
        };
        is_solution.then(|| self.of_file(path, overrides)).transpose()
    }

    fn named(&self, word: &str, overrides: &Overrides) -> Result<Vec<Found>> {
        if is_rust_file(word) {
            return Ok(vec![self.of_file(word.as_ref(), overrides)?]);
        }
        let file = PathBuf::from(format!("{word}.rs"));
        if file.is_file() && !self.is_problem(word) {
            return Ok(vec![self.of_file(&file, overrides)?]);
        }
        let nested = Path::new(word).join("Cargo.toml");
        let workspace = match nested.is_file() && !self.is_problem(word) {
            true => self.load(&nested)?,
            false => self.workspace()?,
        };
        let entries = names::matching(&workspace, word, &self.here)?;
        Ok(entries.iter().map(|entry| found(&workspace, entry, overrides)).collect())
    }

    fn of_file(&self, path: &Path, overrides: &Overrides) -> Result<Found> {
        if !path.is_file() {
            bail!(UsageError(format!("there is no file {}", path.display())));
        }
        // The folder's real path, but the file's own name even if it is a link.
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        let (file, real) =
            (folder.join(path.file_name().unwrap_or_default()), path.canonicalize()?);
        let is_file =
            |entry: &Entry| entry.binary.src_path.canonicalize().is_ok_and(|it| it == real);
        let load = |manifest: PathBuf| {
            self.load(&manifest).with_context(|| {
                format!("{} may belong to {}", path.display(), short_path(&manifest))
            })
        };
        let around = Workspace::manifest_around(&folder).map(load).transpose()?;
        // A manifest can also name a file outside of its folder.
        for workspace in around.iter().cloned().chain(self.workspace().ok()) {
            if let Some(entry) = workspace.entries().into_iter().find(is_file) {
                return Ok(found(&workspace, &entry, overrides));
            }
        }
        let judges = around.map_or_else(Judges::built_in, |it| Ok(it.judges.clone()))?;
        let problem = loose::problem(&file, &judges, overrides);
        let problem = problem.and_then(|problem| overrides.apply(problem, &judges));
        Ok(Found { name: file.file_stem().unwrap_or_default().display().to_string(), problem })
    }

    fn load(&self, manifest_path: &Path) -> Result<Rc<Workspace>> {
        let key = manifest_path.canonicalize().unwrap_or_else(|_| manifest_path.into());
        if let Some(workspace) = self.workspaces.borrow().get(&key) {
            return Ok(workspace.clone());
        }
        let workspace = Rc::new(Workspace::load(manifest_path)?);
        self.workspaces.borrow_mut().insert(key, workspace.clone());
        Ok(workspace)
    }

    fn nothing_here(&self) -> anyhow::Error {
        let files = self.here.read_dir().into_iter().flatten().flatten();
        let files = files.filter_map(|entry| entry.file_name().into_string().ok());
        let example = files.filter(|name| is_rust_file(name)).min().unwrap_or("1000.rs".into());
        anyhow!(
            "there is no Cargo workspace here. Name a solution's file, as in `{0} test {1}`; or make \
             a workspace with `{0} init`, or name one with --manifest-path",
            judge_command(),
            loose::quoted(&example)
        )
    }
}

fn is_rust_file(word: &str) -> bool {
    Path::new(word).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}

fn found(workspace: &Workspace, entry: &Entry, overrides: &Overrides) -> Found {
    let problem = || {
        let mut problem = workspace.problem_of(entry)?;
        if overrides.edition.is_some() {
            bail!(UsageError(
                "--edition is for a loose file; a package's is in its Cargo.toml".into()
            ));
        }
        compete::add_to(&mut problem, entry, &workspace.judges)?;
        overrides.apply(problem, &workspace.judges)
    };
    Found { name: entry.name.clone(), problem: problem() }
}
