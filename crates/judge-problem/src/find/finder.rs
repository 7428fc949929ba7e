//! Turns what the user typed, or where they stand, into problems.

use super::candidate::{self, Candidate};
use super::files::{folder_of, solution_helped_by};
use super::found::{self, Found};
use super::locate::{Located, Locator, leetcode_line};
use super::overrides::Overrides;
use super::workspace::Workspace;
use super::{names, tree};
use crate::{Judges, UsageError, judge_command, unknown};
use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Finder {
    /// The manifest that the user named, or else the nearest.
    manifest_path: Option<PathBuf>,
    here: PathBuf,
    locator: RefCell<Rc<Locator>>,
    notes: RefCell<Vec<String>>,
}

impl Finder {
    pub fn new(named_manifest: Option<&Path>) -> Result<Self> {
        let named = named_manifest.map(std::path::absolute).transpose()?;
        let here = match named.as_deref().and_then(Path::parent) {
            Some(folder) => folder.into(),
            None => std::env::current_dir().context("cannot find the working directory")?,
        };
        let mut finder = Self::in_folder(&here);
        if let Some(manifest) = named {
            let name = manifest.file_name().unwrap_or_default();
            finder.manifest_path = Some(finder.here.join(name));
        }
        Ok(finder)
    }

    /// A finder for a user who stands in `folder`. Paths that they type still start at the working
    /// directory.
    pub fn in_folder(folder: &Path) -> Self {
        let here = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let manifest_path = Workspace::manifest_around(&here);
        Self { manifest_path, here, locator: RefCell::default(), notes: RefCell::default() }
    }

    /// The working directory, or the folder of the manifest that the user named.
    pub fn here(&self) -> &Path {
        &self.here
    }

    pub fn has_workspace(&self) -> bool {
        self.manifest_path.is_some()
    }

    /// The workspace that the user stands in, or has named.
    pub fn workspace(&self) -> Result<Rc<Workspace>> {
        let manifest = self.manifest_path.as_deref().with_context(|| {
            format!("there is no Cargo workspace here; make one with `{} init`", judge_command())
        })?;
        self.locator().workspace(manifest)
    }

    /// The folder below which [`Self::all`] searches: the workspace's root, or else where the user
    /// stands.
    pub fn top(&self) -> PathBuf {
        self.workspace().map_or_else(|_| self.here.clone(), |workspace| workspace.root().into())
    }

    /// The judges that hold where the user stands.
    pub fn judges(&self) -> Result<Rc<Judges>> {
        let workspace = self.workspace().ok();
        self.locator().files.judges(&self.here, workspace.as_deref().map(Workspace::judge_tables))
    }

    /// Drops all that has been read, so that the next search sees the files as they then are.
    pub fn forget(&self) {
        self.locator.take();
    }

    /// Takes the notes on what the searches so far have left out, without duplicates.
    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take().into_iter().unique().collect()
    }

    /// The problems that `wanted` names. With nothing wanted, those below the user's folder or, if
    /// there are none, the nearest ones of the workspace.
    pub fn select(&self, wanted: &[String], overrides: &Overrides) -> Result<Vec<Found>> {
        Ok(self.read(self.candidates(wanted)?, overrides))
    }

    /// The problem that is `wanted`, or else the one that the user stands in.
    pub fn select_one(&self, wanted: Option<&str>, overrides: &Overrides) -> Result<Found> {
        let mut candidates = self.candidates(&Vec::from_iter(wanted.map(String::from)))?;
        // The main program of the user's folder comes before the other solutions there.
        let is_main = |candidate: &&Candidate| match candidate.entry() {
            Some(entry) => entry.is_alone() && self.here.starts_with(entry.folder()),
            None => candidate.file() == self.here.join("main.rs"),
        };
        if let Some(main) = candidates.iter().find(is_main).filter(|_| wanted.is_none()) {
            candidates = vec![main.clone()];
        }
        if candidates.len() > 1 {
            bail!(UsageError(match wanted {
                Some(word) => {
                    let names = names::distinct_names(&candidates).join(", ");
                    format!("`{word}` has several problems; name one of {names}")
                }
                None => "name a problem, or run this in its crate or data folder".into(),
            }));
        }
        self.read(candidates, overrides).pop().context("there is no problem here")
    }

    /// Whether `word` can only mean a problem: it is one's whole name, or a Rust file.
    pub fn is_problem(&self, word: &str) -> bool {
        is_rust_file(word) || self.workspace().is_ok_and(|workspace| workspace.has_problem(word))
    }

    /// Every problem below [`Self::top`], of which there may be none.
    pub fn all(&self, overrides: &Overrides) -> Result<Vec<Found>> {
        self.require_named_manifest()?;
        Ok(self.read(self.search(&self.top()), overrides))
    }

    /// The problem whose solution or loose helper is the Rust file at the absolute path `file`.
    pub fn with_source(&self, file: &Path, overrides: &Overrides) -> Option<Found> {
        let solution = solution_helped_by(file).unwrap_or_else(|| file.into());
        match self.locator().file(&solution, self.workspace().ok()).ok()? {
            Located::Solution(it) if !it.entry().is_some_and(|entry| entry.is_unlisted()) => {
                self.read(vec![it], overrides).pop()
            }
            _ => None,
        }
    }

    fn locator(&self) -> Rc<Locator> {
        self.locator.borrow().clone()
    }

    fn read(&self, candidates: Vec<Candidate>, overrides: &Overrides) -> Vec<Found> {
        found::all(candidates, &self.locator(), self.workspace().ok().as_ref(), overrides)
    }

    /// A search would pass over a manifest that the user has named and that does not exist.
    fn require_named_manifest(&self) -> Result<()> {
        match &self.manifest_path {
            Some(manifest) if !manifest.is_file() || !manifest.ends_with("Cargo.toml") => {
                self.workspace().map(drop)
            }
            _ => Ok(()),
        }
    }

    fn candidates(&self, wanted: &[String]) -> Result<Vec<Candidate>> {
        self.require_named_manifest()?;
        if wanted.is_empty() {
            return self.at_hand();
        }
        let (mut candidates, mut leetcode_files, mut refusals) =
            (Vec::new(), Vec::new(), Vec::new());
        for word in wanted {
            let Some(file) = self.file_named(word)? else {
                candidates.extend(self.named(word)?);
                continue;
            };
            // The shell's `*.rs` also names modules and helpers, which are passed over.
            match self.locator().file(&file, self.workspace().ok())? {
                Located::Solution(candidate) => candidates.push(candidate),
                Located::Doubtful(candidate) if wanted.len() == 1 => candidates.push(candidate),
                Located::Doubtful(_) => refusals.push(format!("{word} has no `main`")),
                Located::LeetCode => leetcode_files.push(file),
                Located::Other(reason) => refusals.push(format!("{word} {reason}")),
            }
        }
        let leetcode = leetcode_files.first().map(|it| leetcode_line(it, leetcode_files.len()));
        match (leetcode, refusals.first()) {
            (Some(line), _) if candidates.is_empty() => bail!(line),
            (_, Some(refusal)) if candidates.is_empty() => {
                bail!("{refusal}, so it is not a solution")
            }
            (line, _) => self.notes.borrow_mut().extend(line),
        }
        Ok(candidates)
    }

    /// The problems that a command takes when none is named.
    fn at_hand(&self) -> Result<Vec<Candidate>> {
        // The user may stand in a loose file's data folder.
        let data = self.here.ancestors().find(|it| folder_of(it).ends_with("judge-data"));
        let beside = data.and_then(|it| {
            Some(folder_of(it).with_file_name(format!("{}.rs", it.file_name()?.display())))
        });
        if let Some(Ok(Located::Solution(it))) = beside.map(|file| self.locator().file(&file, None))
        {
            return Ok(vec![it]);
        }
        let below = self.search(&self.here);
        if !below.is_empty() {
            return Ok(below);
        }
        let workspace = self.has_workspace().then(|| self.workspace()).transpose()?;
        let listed = workspace.iter().flat_map(|it| candidate::targets(it, it.listed()));
        let nearest = names::nearest(listed.collect(), &self.here);
        if nearest.is_empty() {
            return Err(self.nothing_found(workspace.as_deref()));
        }
        Ok(nearest)
    }

    fn nothing_found(&self, workspace: Option<&Workspace>) -> anyhow::Error {
        let command = judge_command();
        match (self.notes.borrow_mut().pop(), workspace) {
            (Some(reason), _) => anyhow!(reason),
            (None, Some(workspace)) => {
                let advice = workspace.function_style_advice(None).map(|it| format!("\n{it}"));
                let advice = advice.unwrap_or_default();
                anyhow!("this workspace has no binary; add a problem with `{command} new`{advice}")
            }
            (None, None) => anyhow!(
                "there is no solution in this folder or below it. Write a `.rs` file with a `main`, or \
                 make a workspace with `{command} init`, or name one with --manifest-path"
            ),
        }
    }

    /// The absolute path of the Rust file that `word` names, with its extension or without.
    fn file_named(&self, word: &str) -> Result<Option<PathBuf>> {
        let path =
            PathBuf::from(if is_rust_file(word) { word.into() } else { format!("{word}.rs") });
        match (is_rust_file(word), path.is_file()) {
            (true, false) if !path.is_dir() => {
                bail!(UsageError(format!("there is no file {word}")))
            }
            (_, false) => return Ok(None),
            (false, true) if self.is_problem(word) => return Ok(None),
            (_, true) => {}
        }
        // The folder's real path, but the file's own name even if it is a link.
        let folder = std::path::absolute(&path)?.with_file_name("").canonicalize()?;
        Ok(Some(folder.join(path.file_name().unwrap_or_default())))
    }

    /// The problems that a name or a folder stands for.
    fn named(&self, word: &str) -> Result<Vec<Candidate>> {
        let workspace = self.workspace().ok();
        let mut known =
            Vec::from_iter(workspace.iter().flat_map(|it| candidate::targets(it, it.nameable())));
        let folder = Path::new(word).canonicalize().ok().filter(|path| path.is_dir());
        if !self.is_problem(word) {
            if let Some(folder) = &folder {
                let below = self.search(folder);
                if !below.is_empty() {
                    return Ok(below);
                }
            }
            known.extend(tree::search(&self.locator(), &self.here).candidates);
        }
        let (broken, known): (Vec<_>, Vec<_>) = known
            .into_iter()
            .unique_by(|it| (it.file().to_owned(), it.name()))
            .partition(|it| matches!(it, Candidate::Broken(..)));
        let matching = names::matching(&known, word, &self.here)?;
        if !matching.is_empty() {
            return Ok(matching);
        }
        if self.has_workspace() {
            self.workspace()?;
        }
        // The problem may be in the package that cannot be read.
        if let Some(package) = broken.into_iter().find(|it| it.folder().ends_with(word)) {
            return Ok(vec![package]);
        }
        if let Some(advice) = workspace.as_ref().and_then(|it| it.function_style_advice(Some(word)))
        {
            bail!(UsageError(advice));
        }
        if folder.is_some() {
            let reason = self.notes.borrow_mut().pop();
            bail!(UsageError(
                reason.unwrap_or(format!("there is no solution in {word} or below it"))
            ));
        }
        let listed = tree::search(&self.locator(), &self.top()).candidates;
        let names = listed.iter().map(Candidate::name).unique().collect_vec();
        bail!(unknown("problem", word, names.iter().map(String::as_str)))
    }

    fn search(&self, folder: &Path) -> Vec<Candidate> {
        // A Rust file among the cases is no solution.
        if self.workspace().is_ok_and(|workspace| folder.starts_with(workspace.data_dir())) {
            return Vec::new();
        }
        let tree = tree::search(&self.locator(), folder);
        self.notes.borrow_mut().extend(tree.unreadable.into_iter().chain(tree.leetcode));
        tree.candidates
    }
}

fn is_rust_file(word: &str) -> bool {
    Path::new(word).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
}
