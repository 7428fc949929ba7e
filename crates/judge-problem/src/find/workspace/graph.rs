//! The packages that a problem reaches through path dependencies.

use crate::{EntryPoint, LocalPackage};
use cargo_metadata::{Dependency, DependencyKind, Package};
use itertools::Itertools;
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

    /// `start` and the local packages behind it, for a program that has this `entry_point`.
    pub(super) fn local_packages(
        &self,
        start: &Package,
        entry_point: EntryPoint,
    ) -> Vec<LocalPackage> {
        let direct = usable(start, entry_point).filter_map(|edge| self.behind(edge));
        let starts = self.at(start.manifest_path.as_ref()).into_iter().chain(direct);
        let reached = self.reached(starts, |_| true).into_iter();
        reached.map(|it| LocalPackage { manifest_path: it.manifest_path.clone().into() }).collect()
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
        let plain = self.reached(self.at(start.manifest_path.as_ref()), is_plain);
        // Resolver 1 also unifies the dev-dependencies of the packages that it is given.
        let edges = plain.iter().flat_map(|package| needed(package)).chain(&start.dependencies);
        let edges: BTreeSet<_> =
            edges.filter(|edge| !is_plain(edge)).map(|edge| format!("{edge:?}")).collect();
        format!("{edges:?} {:?}", start.features)
    }

    /// `starts`, and the packages behind them that are reached only through edges that `is_followed`.
    fn reached(
        &self,
        starts: impl IntoIterator<Item = Rc<Package>>,
        is_followed: impl Fn(&Dependency) -> bool,
    ) -> Vec<Rc<Package>> {
        let mut found: Vec<_> = starts.into_iter().unique_by(Rc::as_ptr).collect();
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
            let metadata = Cargo::new(manifest).args(["--no-deps"]).metadata();
            self.add(metadata.ok()?.packages.into_iter());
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

/// The dependencies of the package's library and binaries.
fn needed(package: &Package) -> impl Iterator<Item = &Dependency> {
    usable(package, EntryPoint::Binary)
}

/// The dependencies of a program with this `entry_point`. An example has the dev-dependencies too.
pub(super) fn usable(
    package: &Package,
    entry_point: EntryPoint,
) -> impl Iterator<Item = &Dependency> {
    let edges = package.dependencies.iter();
    edges.filter(move |it| {
        it.kind != DependencyKind::Development || entry_point == EntryPoint::Example
    })
}
