//! Which of a workspace's targets are problems, and what they are called.

use super::Workspace;
use crate::find::comments;
use crate::find::files::{folder_of, solution_helped_by};
use crate::find::records::CompeteBinary;
use crate::{Example, Role};
use cargo_metadata::{Package, Target};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// A target that can be judged. Its settings are not read yet, so that one problem's bad settings
/// do not stop work on the others.
#[derive(Clone, Copy)]
pub(in crate::find) struct Entry<'a> {
    pub(in crate::find) name: &'a str,
    pub(in crate::find) package: &'a Package,
    pub(in crate::find) binary: &'a Target,
    pub(super) slot: &'a Slot,
}

/// What the workspace stores of an [`Entry`].
pub(super) struct Slot {
    name: String,
    package: usize,
    target: usize,
    /// Whether it is its package's only binary, or the library of a function-style problem.
    pub(super) is_alone: bool,
    pub(super) helpers: BTreeMap<Role, Example>,
    standing: Standing,
}

/// How sure it is that a target is a problem.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// Its package has judge settings.
    Declared,
    /// An example that links to a problem.
    Linked,
    /// A binary of a package without judge settings.
    Plain,
    /// A helper among the binaries, or an example with no link. Only its path selects it.
    Unlisted,
}

impl<'a> Entry<'a> {
    /// The package's folder.
    pub(in crate::find) fn folder(&self) -> &'a Path {
        folder_of(self.package.manifest_path.as_ref())
    }

    pub(in crate::find) fn main_file(&self) -> &'a Path {
        self.binary.src_path.as_ref()
    }

    pub(in crate::find) fn is_alone(&self) -> bool {
        self.slot.is_alone
    }

    pub(in crate::find) fn is_unlisted(&self) -> bool {
        self.slot.standing == Standing::Unlisted
    }

    pub(in crate::find) fn has_settings(&self) -> bool {
        self.slot.standing == Standing::Declared
    }
}

impl Workspace {
    pub fn has_problem(&self, name: &str) -> bool {
        self.nameable().any(|index| self.slots[index].name == name)
    }

    /// Whether one package with judge settings would take the other binaries off the list.
    pub fn would_hide_problems(&self) -> bool {
        let has = |standing| self.slots.iter().any(|slot| slot.standing == standing);
        !self.lists_every_binary() && !has(Standing::Declared) && has(Standing::Plain)
    }

    /// Whether the manifests say which packages are problems, so that no other package is one.
    pub(in crate::find) fn declares_its_problems(&self) -> bool {
        !self.lists_every_binary() && self.slots.iter().any(|it| it.standing == Standing::Declared)
    }

    pub(in crate::find) fn entry(&self, index: usize) -> Entry<'_> {
        let slot = &self.slots[index];
        let package = &self.packages[slot.package];
        Entry { name: &slot.name, package, binary: &package.targets[slot.target], slot }
    }

    /// The entries that a name can select.
    pub(in crate::find) fn nameable(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&index| self.slots[index].standing != Standing::Unlisted)
    }

    /// The entries that are problems without being named.
    pub(in crate::find) fn listed(&self) -> impl Iterator<Item = usize> {
        let hides_plain = self.declares_its_problems();
        self.nameable()
            .filter(move |&it| !hides_plain || self.slots[it].standing != Standing::Plain)
    }

    /// `Some` if the file, given by its real path, is the root of a target. Inside is its entry,
    /// which a library, a test, a build script and a helper lack.
    pub(in crate::find) fn target_at(&self, file: &Path) -> Option<Option<usize>> {
        self.entries_by_root().get(file).copied()
    }

    /// The real paths of all targets' roots.
    pub(in crate::find) fn crate_roots(&self) -> impl Iterator<Item = &Path> {
        self.entries_by_root().keys().map(PathBuf::as_path)
    }

    fn entries_by_root(&self) -> &HashMap<PathBuf, Option<usize>> {
        let real = |target: &Target| target.src_path.canonicalize().ok();
        self.crate_roots.get_or_init(|| {
            let targets = self.packages.iter().flat_map(|package| &package.targets);
            let mut roots: HashMap<PathBuf, _> =
                targets.filter_map(real).map(|it| (it, None)).collect();
            let entries = (0..self.slots.len()).rev();
            roots.extend(entries.filter_map(|it| Some((real(self.entry(it).binary)?, Some(it)))));
            roots
        })
    }

    pub(super) fn find_slots(&self) -> Vec<Slot> {
        let packages = self.packages.iter().enumerate();
        let packages =
            packages.filter(|(_, it)| !self.is_template(folder_of(it.manifest_path.as_ref())));
        let mut slots: Vec<_> = packages.flat_map(|(index, it)| self.slots_of(index, it)).collect();
        slots.sort_by(|a, b| natord::compare(&a.name, &b.name));
        slots
    }

    fn slots_of(&self, index: usize, package: &Package) -> Vec<Slot> {
        let those = |fits: fn(&Target) -> bool| -> Vec<_> {
            package.targets.iter().enumerate().filter(|(_, target)| fits(target)).collect()
        };
        let (mut binaries, examples) = (those(Target::is_bin), those(Target::is_example));
        let by_name: HashMap<_, _> = examples.iter().map(|(_, it)| (&*it.name, *it)).collect();
        let has_settings = !package.metadata["judge"].is_null();
        // In a package that is one problem, an example with its link is another try at it.
        let is_one_problem = has_settings && binaries.len() == 1 || self.judge_calls(package);
        let is_solution = |example: &Target| self.is_solution(package, example, is_one_problem);
        let examples = examples.iter().filter(|(_, example)| !is_helper(package, example));
        let examples: Vec<_> = examples.map(|&(at, it)| (at, it, is_solution(it))).collect();
        let has_only_library = binaries.is_empty() && !examples.iter().any(|example| example.2);
        if self.judge_calls(package) || has_settings && has_only_library {
            let library = those(|target| target.is_lib() || target.is_rlib());
            binaries = if library.is_empty() { binaries } else { library };
        }

        let slot = |at: usize, target: &Target, is_alone: bool, standing| {
            let name = if is_alone {
                package.name.to_string()
            } else if target.name.starts_with(package.name.as_str()) {
                target.name.clone()
            } else {
                format!("{}-{}", package.name, target.name)
            };
            let helper = |role: Role| {
                // One problem's checker must not pass the other problems of its package.
                let is_shared = is_alone || ![Role::Checker, Role::Interactor].contains(&role);
                let short = target.is_example().then(|| format!("{}-{role}", target.name));
                let names =
                    [Some(format!("{name}-{role}")), short, is_shared.then(|| role.to_string())];
                let example = names.iter().flatten().find_map(|name| by_name.get(&**name))?;
                Some((
                    role,
                    Example {
                        name: example.name.clone(),
                        main_file: example.src_path.clone().into(),
                        required_features: example.required_features.clone(),
                    },
                ))
            };
            let helpers = Role::ALL.into_iter().filter_map(helper).collect();
            Slot { name, package: index, target: at, is_alone, helpers, standing }
        };
        let of_binaries = binaries.iter().map(|&(at, binary)| {
            let standing = match solution_helped_by(binary.src_path.as_ref()) {
                Some(_) => Standing::Unlisted,
                None if has_settings => Standing::Declared,
                None => Standing::Plain,
            };
            slot(at, binary, binaries.len() == 1, standing)
        });
        let of_examples = examples.iter().map(|&(at, example, is_solution)| {
            slot(
                at,
                example,
                false,
                if is_solution { Standing::Linked } else { Standing::Unlisted },
            )
        });
        of_binaries.chain(of_examples).collect()
    }

    /// Whether an example solves a problem, rather than shows how to use the library.
    fn is_solution(&self, package: &Package, example: &Target, ignores_links: bool) -> bool {
        let file = example.src_path.as_std_path();
        let says_so = || {
            let source = self.files.source(file).ok()?;
            let links = comments::links(&source, &self.judges);
            let is_linked = !links.own.is_empty() || !links.others.is_empty();
            Some(is_linked && !ignores_links || comments::declare_a_solution(&source))
        };
        CompeteBinary::of(package, example).is_some() || says_so() == Some(true)
    }

    /// Whether the package's settings make it a function-style problem.
    fn judge_calls(&self, package: &Package) -> bool {
        let config = self.files.config(folder_of(package.manifest_path.as_ref())).ok();
        let setting = |key: &str| {
            let inherited = || config.as_ref()?.settings.get(key);
            package.metadata["judge"].get(key).or_else(inherited)
        };
        let judge = self.judges.get(setting("judge").and_then(|name| name.as_str()));
        setting("grader").is_some() || judge.is_ok_and(|judge| judge.calls_solution)
    }

    fn lists_every_binary(&self) -> bool {
        self.judges.get(None).is_ok_and(|judge| judge.every_binary)
    }
}

/// Whether the example is named `ROLE`, or `NAME-ROLE` after its package or another target.
fn is_helper(package: &Package, example: &Target) -> bool {
    let (owner, role) = example.name.rsplit_once('-').unwrap_or(("", &example.name));
    Role::named(role).is_some()
        && (owner.is_empty()
            || owner.starts_with(package.name.as_str())
            || package.targets.iter().any(|target| target.name == owner))
}
