//! Searches a folder and everything below it for problems.

use super::candidate::Candidate;
use super::files::stem_of;
use super::listing::Listing;
use super::locate::{Located, Locator, TARGET_FOLDERS, leetcode_line, may_belong_to};
use super::records::library_checker;
use super::source::Kind;
use super::workspace::{Workspace, likely_root};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Folders that hold build products or data.
const SKIPPED_FOLDERS: [&str; 3] = ["judge-data", "node_modules", "target"];

/// Files that mark their folder as a cache, or as a crate that `cargo vendor` has copied.
const SKIP_MARKS: [&str; 2] = ["CACHEDIR.TAG", ".cargo-checksum.json"];

#[derive(Default)]
pub(super) struct Tree {
    pub(super) candidates: Vec<Candidate>,
    /// The folders that could not be searched.
    pub(super) unreadable: Vec<String>,
    /// What to say of the LeetCode solutions, if there are any.
    pub(super) leetcode: Option<String>,
}

/// What a folder is to the nearest package above it.
#[derive(Clone, Copy)]
enum Place<'a> {
    Outside,
    /// In `src`, where a `pub fn main` belongs to a module.
    InSources,
    /// Below this manifest, which Cargo cannot read.
    BelowBroken(&'a Path),
}

struct Search<'a> {
    locator: &'a Locator,
    top: &'a Path,
    tree: Tree,
    workspaces: Vec<Rc<Workspace>>,
    loose_files: Vec<PathBuf>,
    leetcode_files: BTreeSet<PathBuf>,
    /// The manifests that have been reported as broken.
    broken: HashSet<PathBuf>,
}

/// The problems below `top`, which is a real path. Workspaces come first, and then loose files.
pub(super) fn search(locator: &Locator, top: &Path) -> Tree {
    let mut search = Search {
        locator,
        top,
        tree: Tree::default(),
        workspaces: Vec::new(),
        loose_files: Vec::new(),
        leetcode_files: BTreeSet::new(),
        broken: HashSet::new(),
    };
    let above = top.parent().and_then(Workspace::manifest_around);
    let above = above.filter(|_| !top.join("Cargo.toml").is_file());
    let place = match above.as_deref().map(|manifest| (manifest, locator.workspace(manifest))) {
        Some((manifest, Ok(workspace))) => {
            search.add_workspace(workspace);
            let is_in_sources = top.starts_with(manifest.with_file_name("src"));
            if is_in_sources { Place::InSources } else { Place::Outside }
        }
        Some((manifest, Err(_))) => Place::BelowBroken(manifest),
        None => Place::Outside,
    };
    search.visit(top, place);
    search.finish()
}

impl Search<'_> {
    fn visit(&mut self, folder: &Path, place: Place) {
        let listing = match self.locator.files.listing(folder) {
            Ok(listing) => listing,
            Err(error) => return self.tree.unreadable.push(format!("{error:#}")),
        };
        if folder != self.top && self.is_skipped(folder, &listing) {
            return;
        }
        let manifest = folder.join("Cargo.toml");
        let (place, is_package) =
            match listing.has("Cargo.toml").then(|| self.locator.workspace(&manifest)) {
                None => (place, false),
                Some(Err(_)) => {
                    self.add_broken(&manifest);
                    (Place::BelowBroken(&manifest), true)
                }
                Some(Ok(workspace)) => {
                    self.add_workspace(workspace.clone());
                    let is_root = workspace.root() == folder;
                    // Such a member is a problem or a library, and all its files are its own.
                    if workspace.declares_its_problems() && !is_root {
                        return;
                    }
                    (Place::Outside, !is_root || workspace.manifests().any(|it| it == manifest))
                }
            };
        listing.rust_files.iter().for_each(|file| self.add_file(file, place));
        for below in &listing.folders {
            let is_named = |names: &[&str]| names.iter().any(|name| below.ends_with(name));
            match place {
                _ if is_named(&SKIPPED_FOLDERS) || is_package && is_named(&TARGET_FOLDERS) => {}
                Place::Outside if is_package && is_named(&["src"]) => {
                    self.visit(below, Place::InSources)
                }
                _ => self.visit(below, place),
            }
        }
    }

    fn is_skipped(&self, folder: &Path, listing: &Listing) -> bool {
        SKIP_MARKS.iter().any(|mark| listing.has(mark))
            || library_checker::is_problem_folder(listing)
            || listing.has("Cargo.toml") && self.workspaces.iter().any(|it| it.is_template(folder))
    }

    fn add_workspace(&mut self, workspace: Rc<Workspace>) {
        if !self.workspaces.iter().any(|known| Rc::ptr_eq(known, &workspace)) {
            self.workspaces.push(workspace);
        }
    }

    /// Every member of a broken workspace fails too, so only the workspace is reported.
    fn add_broken(&mut self, manifest: &Path) {
        let root = likely_root(manifest, &self.locator.files).0.join("Cargo.toml");
        let failure =
            |manifest: &Path| Some((manifest.to_owned(), self.locator.workspace(manifest).err()?));
        if let Some((manifest, error)) = failure(&root).or_else(|| failure(manifest))
            && self.broken.insert(manifest.clone())
        {
            self.tree.candidates.push(Candidate::Broken(manifest, format!("{error:#}")));
        }
    }

    fn add_file(&mut self, file: &Path, place: Place) {
        if let Place::BelowBroken(manifest) = place
            && may_belong_to(file, manifest)
        {
            return self.add_broken(manifest);
        }
        let is_module = || -> Result<bool> {
            Ok(matches!(place, Place::InSources)
                && self.locator.files.source(file)?.kind == Kind::PublicMain)
        };
        match self.locator.loose_file(file) {
            Ok(Located::LeetCode) => drop(self.leetcode_files.insert(file.into())),
            Ok(Located::Doubtful(_) | Located::Other(_)) => {}
            Ok(Located::Solution(_)) if is_module().unwrap_or(false) => {}
            // A file that cannot be read fails as a problem, rather than going missing.
            Ok(Located::Solution(_)) | Err(_) => self.loose_files.push(file.into()),
        }
    }

    fn finish(mut self) -> Tree {
        // A manifest can name a file outside its folder, so only now is it known which are loose.
        let (mut crate_roots, mut copies) = (HashSet::new(), HashSet::new());
        for workspace in &self.workspaces {
            crate_roots.extend(workspace.crate_roots().map(Path::as_os_str));
            for index in workspace.listed() {
                let entry = workspace.entry(index);
                // What `bundle --out-dir` has written is named after its problem. A name such as
                // `a`, which is also that of the problem's file or package, is too common to tell.
                if entry.has_settings()
                    || !entry.is_alone() && entry.name != stem_of(entry.main_file())
                {
                    copies.insert((workspace.root(), entry.name.to_owned()));
                }
                // A library that the judge calls has no `main` either.
                if entry.binary.is_lib() {
                    self.leetcode_files.remove(entry.main_file());
                }
                let paths = [workspace.root(), entry.folder(), entry.main_file()];
                if paths.iter().any(|path| path.starts_with(self.top))
                    && !self.leetcode_files.contains(entry.main_file())
                {
                    self.tree.candidates.push(Candidate::Target(workspace.clone(), index));
                }
            }
        }
        let is_loose = |file: &PathBuf| {
            let is_root =
                || file.canonicalize().is_ok_and(|it| crate_roots.contains(it.as_os_str()));
            let is_copy = || file.ancestors().any(|root| copies.contains(&(root, stem_of(file))));
            crate_roots.is_empty() || !is_root() && !is_copy()
        };
        let loose = self.loose_files.into_iter().filter(is_loose);
        self.tree.candidates.extend(loose.map(Candidate::Loose));
        let first = self.leetcode_files.first();
        self.tree.leetcode = first.map(|first| leetcode_line(first, self.leetcode_files.len()));
        self.tree
    }
}
