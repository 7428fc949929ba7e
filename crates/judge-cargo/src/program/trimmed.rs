//! Describes a program and its local libraries anew, with only the dependencies that they name.
//!
//! Cargo builds all that a package lists, and a contest's manifest lists dozens of crates. The
//! trimmed packages have the user's own source files, and every crate keeps the version and the
//! features that it has in the user's build.

use super::request::{Origin, Request, Target};
use super::resolution::{Local, Resolution, Source};
use super::scan::Scan;
use crate::files::name_for;
use crate::scratch::{Dependency, Package, TargetKind};
use serde_json::{Map, Value, json};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The packages that stand in for one program's.
pub(super) struct Trimmed {
    pub(super) program: Package,
    pub(super) libraries: Vec<Package>,
    pub(super) has_downloads: bool,
    /// The names of the dependencies that were left out.
    pub(super) omitted: BTreeSet<String>,
}

/// Trims the programs of one batch.
pub(super) struct Trimmer<'a> {
    resolution: &'a Resolution,
    /// Names that rustc has asked for, although no scan found them.
    missed: &'a BTreeSet<String>,
    scans: RefCell<BTreeMap<PathBuf, Rc<Scan>>>,
}

/// What has been reached from one program.
#[derive(Default)]
struct Reached {
    libraries: BTreeMap<usize, Package>,
    downloads: BTreeSet<usize>,
    omitted: BTreeSet<String>,
}

impl<'a> Trimmer<'a> {
    pub(super) fn new(resolution: &'a Resolution, missed: &'a BTreeSet<String>) -> Self {
        Self { resolution, missed, scans: RefCell::default() }
    }

    /// None if the program needs its real package: a build script and Cargo's variables do.
    pub(super) fn trim(&self, request: &Request) -> Option<Trimmed> {
        let Request { name, edition, main_file, .. } = request;
        let mut program = match request.target() {
            Target::Wrapper(source) => wrapper(name, source),
            _ => Package::new(name, edition, TargetKind::Binary, main_file),
        };
        // Its library may have the package's name, and other programs its own.
        program.folder = format!("program-{}", name_for((&request.root, main_file, name)));
        program = program.clone().named(&program.folder);
        let mut reached = Reached::default();
        match &request.origin {
            Origin::Loose(crates) => {
                for (name, dependency) in crates {
                    if self.names(main_file, name) {
                        program.dependencies.insert(name.clone(), dependency.clone());
                    } else {
                        reached.omitted.insert(name.clone());
                    }
                }
            }
            Origin::Package(..) => self.connect(&mut program, request, &mut reached)?,
        }
        let is_loose = request.member().is_none();
        Some(Trimmed {
            has_downloads: !reached.downloads.is_empty()
                || is_loose && !program.dependencies.is_empty(),
            program,
            libraries: reached.libraries.into_values().collect(),
            omitted: reached.omitted,
        })
    }

    /// Gives a package's program its dependencies.
    fn connect(
        &self,
        program: &mut Package,
        request: &Request,
        reached: &mut Reached,
    ) -> Option<()> {
        let at = self.resolution.find(request.folder())?;
        let (node, main_file) = (&self.resolution.nodes[at], &request.main_file);
        if let Target::Wrapper(_) = request.target() {
            program.dependencies.insert("solution".into(), self.reach(at, request, reached)?);
        } else {
            let with_dev = *request.target() == Target::Example;
            self.describe(program, at, (main_file, with_dev), request, reached)?;
            if self.names(main_file, &node.library) && node.local()?.library.is_some() {
                program
                    .dependencies
                    .insert(node.library.clone(), self.reach(at, request, reached)?);
            } else {
                reached.omitted.insert(node.library.clone());
            }
        }
        // A crate that is left out may be the one that turned on a feature of an indirect one.
        for &download in &reached.downloads {
            let Source::Downloaded(it) = &self.resolution.nodes[download].source else { continue };
            if !program.dependencies.values().any(|direct| direct == it) {
                program
                    .dependencies
                    .insert(format!("indirect_{}", name_for(json!(it).to_string())), it.clone());
                program.set(&["lints", "rust", "unused_crate_dependencies"], "allow");
            }
        }
        Some(())
    }

    /// Gives `package` what the local package `at` gives to its crate at `crate_root`.
    fn describe(
        &self,
        package: &mut Package,
        at: usize,
        (crate_root, with_dev): (&Path, bool),
        request: &Request,
        reached: &mut Reached,
    ) -> Option<()> {
        let node = &self.resolution.nodes[at];
        let Local { version, has_build_script, all_features, lints, edges, .. } = node.local()?;
        if *has_build_script || self.scan(crate_root).asks_cargo {
            return None;
        }
        let mut features: Map<_, _> =
            all_features.iter().map(|it| (it.clone(), json!([]))).collect();
        let enabled = node.features.iter().filter(|name| *name != "default");
        features.insert("default".into(), enabled.cloned().collect());
        if !all_features.is_empty() {
            package.set(&["features"], Value::Object(features));
        }
        package.set(&["package", "version"], &**version);
        package.set(&["lints"], lints.clone());
        for edge in edges.iter().filter(|edge| with_dev || !edge.is_dev) {
            if self.names(crate_root, &edge.name) {
                package
                    .dependencies
                    .insert(edge.name.clone(), self.reach(edge.node, request, reached)?);
            } else {
                reached.omitted.insert(edge.name.clone());
            }
        }
        Some(())
    }

    /// Adds a package and all that it needs, and returns the way to depend on it.
    fn reach(&self, at: usize, request: &Request, reached: &mut Reached) -> Option<Dependency> {
        let node = &self.resolution.nodes[at];
        let local = match &node.source {
            Source::Local(local) => local,
            Source::Unknown => return None,
            Source::Downloaded(dependency) => {
                if reached.downloads.insert(at) {
                    for &child in &node.children {
                        // A patch has put a local package below a downloaded one.
                        self.resolution.nodes[child].local().is_none().then_some(())?;
                        self.reach(child, request, reached)?;
                    }
                }
                return Some(dependency.clone());
            }
        };
        let folder =
            format!("library-{}", name_for((&request.root, &local.folder, &node.features)));
        if !reached.libraries.contains_key(&at) {
            let (crate_root, edition) = local.library.as_ref()?;
            let kind =
                if local.is_proc_macro { TargetKind::ProcMacro } else { TargetKind::Library };
            let mut library =
                Package::new(&node.library, edition, kind, crate_root).named(&node.name);
            library.folder = folder.clone();
            self.describe(&mut library, at, (crate_root, false), request, reached)?;
            reached.libraries.insert(at, library);
        }
        Some(Dependency::at(&node.name, &Path::new("..").join(folder)))
    }

    fn names(&self, crate_root: &Path, name: &str) -> bool {
        self.missed.contains(name) || self.scan(crate_root).path_roots.contains(name)
    }

    fn scan(&self, crate_root: &Path) -> Rc<Scan> {
        let mut scans = self.scans.borrow_mut();
        scans.entry(crate_root.into()).or_insert_with(|| Scan::of(crate_root).into()).clone()
    }
}

pub(super) fn wrapper(name: &str, source: &str) -> Package {
    Package::with_source(name, "2021", TargetKind::StaticLibrary, "shim.rs", source)
}
