//! The packages that a problem reaches through path dependencies.

use crate::LocalPackage;
use cargo_metadata::{Dependency, DependencyKind, Package, Target, TargetKind};
use judge_cargo::Cargo;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Local packages by manifest. One outside the workspace is read when it is first reached.
pub(super) struct Graph(RefCell<BTreeMap<PathBuf, Rc<Package>>>);

impl Graph {
    pub(super) fn new(members: &[Package]) -> Self {
        let graph = Self(RefCell::default());
        graph.add(members.iter().cloned());
        graph
    }

    pub(super) fn local_packages(&self, start: &Package) -> Vec<LocalPackage> {
        let root = |package: &Package, is_wanted: fn(&Target) -> bool| {
            package.targets.iter().find(|it| is_wanted(it)).map(|it| it.src_path.clone().into())
        };
        let describe = |package: Rc<Package>| LocalPackage {
            manifest_path: package.manifest_path.clone().into(),
            library: root(&package, is_library),
            build_script: root(&package, Target::is_custom_build),
        };
        self.reached(start, |_| true).into_iter().map(describe).collect()
    }

    /// Everything that decides the features of `start`'s dependencies. Cargo unifies features over
    /// the packages of one command, which changes nothing among packages for which this is equal.
    pub(super) fn feature_key(&self, start: &Package) -> String {
        // Such an edge is always on, and decides nothing itself; the edges behind it may.
        let is_plain = |edge: &Dependency| {
            let is_always_on =
                edge.kind == DependencyKind::Normal && edge.target.is_none() && !edge.optional;
            is_always_on && self.behind(edge).is_some_and(|package| package.features.is_empty())
        };
        let plain = self.reached(start, is_plain);
        // Resolver 1 also unifies the dev-dependencies of the packages that it is given.
        let edges = plain.iter().flat_map(|package| needed(package)).chain(&start.dependencies);
        let edges: BTreeSet<_> =
            edges.filter(|edge| !is_plain(edge)).map(|edge| format!("{edge:?}")).collect();
        format!("{edges:?} {:?}", start.features)
    }

    /// `start`, and the packages behind it that are reached only through edges that `is_followed`.
    fn reached(
        &self,
        start: &Package,
        is_followed: impl Fn(&Dependency) -> bool,
    ) -> Vec<Rc<Package>> {
        let mut found = Vec::from_iter(self.at(start.manifest_path.as_ref()));
        let mut next = 0;
        while let Some(package) = found.get(next).cloned() {
            for other in needed(&package)
                .filter(|edge| is_followed(edge))
                .filter_map(|edge| self.behind(edge))
            {
                if !found.iter().any(|known| Rc::ptr_eq(known, &other)) {
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    fn behind(&self, edge: &Dependency) -> Option<Rc<Package>> {
        self.at(edge.path.as_ref()?.join("Cargo.toml").as_ref())
    }

    /// `None` for a manifest that Cargo cannot read, which the build then reports.
    fn at(&self, manifest: &Path) -> Option<Rc<Package>> {
        if !self.0.borrow().contains_key(manifest) {
            let mut command = Cargo::new(manifest).command("metadata");
            self.add(judge_cargo::metadata(command.arg("--no-deps")).ok()?.packages.into_iter());
        }
        self.0.borrow().get(manifest).cloned()
    }

    fn add(&self, packages: impl Iterator<Item = Package>) {
        for package in packages {
            let mut known = self.0.borrow_mut();
            known.entry(package.manifest_path.clone().into()).or_insert_with(|| package.into());
        }
    }
}

/// The dependencies that a build of the package's binaries has.
pub(super) fn needed(package: &Package) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(|edge| edge.kind != DependencyKind::Development)
}

fn is_library(target: &Target) -> bool {
    use TargetKind::{Bench, Bin, CustomBuild, Example, Test};
    !target.kind.iter().any(|kind| matches!(kind, Bin | Example | Test | Bench | CustomBuild))
}
