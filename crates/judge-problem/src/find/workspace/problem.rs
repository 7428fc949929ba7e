//! Makes a problem of one of a workspace's targets.

use super::graph::usable;
use super::{Entry, Workspace};
use crate::find::describe::{self, Storage};
use crate::find::evidence::Evidence;
use crate::find::loose;
use crate::find::overrides::Overrides;
use crate::find::records::CompeteBinary;
use crate::find::solution::{Membership, Solution};
use crate::{EntryPoint, Judge, Problem, Settings, Sources, UsageError};
use anyhow::{Result, bail, ensure};
use cargo_metadata::Target;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::rc::Rc;

impl Workspace {
    pub(in crate::find) fn problem(&self, entry: &Entry, overrides: &Overrides) -> Result<Problem> {
        let sources = |judge: &Judge, settings: &Settings| {
            ensure!(
                !entry.binary.is_bin() || settings.grader.is_none() && !judge.calls_solution,
                "{} is function-style, so the judge supplies `main`; move its functions to src/lib.rs, as `pub fn`s",
                entry.name
            );
            Ok(self.sources(entry, settings))
        };
        let (solution, storage) = (self.solution(entry), self.storage(entry));
        let neighbours = || self.common_judge(entry);
        let problem =
            describe::problem(&solution, storage, &self.files, overrides, neighbours, sources)?;
        let advice = "is for a loose file; a package's is in its Cargo.toml";
        if overrides.edition.is_some() {
            bail!(UsageError(format!("--edition {advice}")));
        }
        let own_edition = problem
            .settings
            .edition
            .filter(|_| !problem.inherited_settings.contains_key("edition"));
        ensure!(
            own_edition.is_none_or(|it| it.to_string() == problem.sources.edition),
            "the setting `edition` {advice}"
        );
        Ok(problem)
    }

    pub(in crate::find) fn cases_dir(&self, entry: &Entry) -> PathBuf {
        self.data_beside(entry).unwrap_or_else(|| self.data_dir().join(entry.name))
    }

    /// The data folder of an example that keeps one beside it, as a loose file does.
    fn data_beside(&self, entry: &Entry) -> Option<PathBuf> {
        let folder = entry.binary.is_example().then(|| loose::cases_dir(entry.main_file()));
        folder.filter(|folder| folder.is_dir())
    }

    fn storage(&self, entry: &Entry) -> Storage {
        let (folder, is_alone) = (entry.folder(), entry.is_alone());
        let mut snapshots_dir = folder.join("tests/snapshots");
        snapshots_dir.extend((!is_alone).then_some(&entry.binary.name));
        let example_prefix = if is_alone { String::new() } else { format!("{}-", entry.name) };
        Storage {
            root: self.root.clone(),
            target_dir: self.target_dir.clone(),
            cases_dir: self.cases_dir(entry),
            snapshots_dir: self.data_beside(entry).map_or(snapshots_dir, |it| it.join("snapshots")),
            example_prefix: folder.join("examples").join(example_prefix),
        }
    }

    fn solution<'a>(&'a self, entry: &Entry<'a>) -> Solution<'a> {
        let Entry { name, package, binary, slot } = *entry;
        Solution {
            main_file: entry.main_file(),
            name,
            helpers: slot.helpers.clone(),
            workspace: Some(self.judge_tables()),
            package: Some(Membership {
                name: &package.name,
                manifest_path: package.manifest_path.as_ref(),
                settings: &package.metadata["judge"],
                is_alone: slot.is_alone,
            }),
            compete: CompeteBinary::of(package, binary),
        }
    }

    /// The judge of the problems in the entry's package that have their own, if they agree.
    fn common_judge(&self, entry: &Entry) -> Option<String> {
        let own_judge = |other: Entry| {
            let solution = self.solution(&other);
            let evidence = Evidence::gather(&solution, &self.files).ok()?;
            Some(evidence.own_judge().ok()??.0.name.clone())
        };
        let agreed = self.common_judges.get(entry.package.manifest_path.as_ref(), || {
            let entries = self.nameable().map(|index| self.entry(index));
            let neighbours = entries.filter(|other| std::ptr::eq(other.package, entry.package));
            Ok(Rc::new(neighbours.filter_map(own_judge).all_equal_value().ok()))
        });
        Option::clone(&*agreed.ok()?)
    }

    fn sources(&self, entry: &Entry, settings: &Settings) -> Sources {
        let Entry { package, binary, .. } = entry;
        let entry_point = match binary {
            _ if binary.is_bin() => EntryPoint::Binary,
            _ if binary.is_example() => EntryPoint::Example,
            _ => EntryPoint::Functions,
        };
        Sources {
            manifest_path: package.manifest_path.clone().into(),
            workspace_root: self.root().into(),
            package: package.name.to_string(),
            binary: binary.name.clone(),
            entry_point,
            package_id: Some(package.id.repr.clone()),
            main_file: binary.src_path.clone().into(),
            edition: binary.edition.to_string(),
            features: [&settings.features[..], &binary.required_features].concat(),
            no_default_features: settings.no_default_features,
            dependencies: usable(package, entry_point).map(|edge| edge.name.clone()).collect(),
            local_packages: self.graph.local_packages(package, entry_point),
            batch_key: self.batch_key(entry),
            build_advice: None,
        }
    }

    fn batch_key(&self, entry: &Entry) -> String {
        // Cargo would build both programs, and put them at one path.
        let others = self.packages.iter().filter(|other| other.id != entry.package.id);
        let is_namesake =
            |other: &Target| other.kind == entry.binary.kind && other.name == entry.binary.name;
        let has_namesake = others.flat_map(|other| &other.targets).any(is_namesake);
        let features = match has_namesake {
            true => entry.package.name.to_string(),
            false => self.graph.feature_key(entry.package),
        };
        format!("{:?} {features}", configured_folder(entry.folder()))
    }
}

/// The nearest folder that configures Cargo or chooses a toolchain.
fn configured_folder(folder: &Path) -> Option<PathBuf> {
    let marks = [".cargo", "rust-toolchain", "rust-toolchain.toml"];
    folder
        .ancestors()
        .find(|folder| marks.iter().any(|mark| folder.join(mark).exists()))
        .map(Into::into)
}
