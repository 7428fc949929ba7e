//! Makes a problem of a binary and its package's `[package.metadata.judge]`.

use super::graph::usable;
use super::{Entry, Workspace};
use crate::{Case, EntryPoint, Example, Problem, Role, Settings, Sources};
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::Target;
use std::path::{Path, PathBuf};

impl Workspace {
    /// Any binary of the workspace, with judge settings or without.
    pub fn problem(&self, name: &str) -> Result<Problem> {
        let entry = self.entries().into_iter().find(|entry| entry.name == name);
        self.problem_of(&entry.ok_or_else(|| self.unknown(name))?)
    }

    pub fn problem_of(&self, entry: &Entry) -> Result<Problem> {
        let Entry { name, package, binary } = entry;
        let place = || format!("fix [package.metadata.judge] in {}", package.manifest_path);
        let settings = Settings::parse(&package.metadata["judge"]).with_context(place)?;
        // Not a usage error: the slip is in the manifest.
        let judge = self.judges.get(settings.judge.as_deref());
        let judge = judge.map_err(|error| anyhow!("{}: {error}", place()))?;
        ensure!(
            !binary.is_bin() || settings.grader.is_none() && !judge.calls_solution,
            "{name} is function-style, so the judge supplies `main`; move its functions to src/lib.rs, as `pub fn`s"
        );
        let (folder, is_alone) = (entry.folder(), entry.is_only_binary());
        let mut snapshots_dir = folder.join("tests/snapshots");
        snapshots_dir.extend((!is_alone).then_some(&binary.name));
        let examples = Role::ALL.into_iter().filter_map(|role| Some((role, example(entry, role)?)));
        let example_prefix = if is_alone { String::new() } else { format!("{name}-") };
        Ok(Problem {
            name: name.clone(),
            argument: name.clone(),
            sources: self.sources(entry, &settings),
            judge: judge.clone(),
            settings,
            settings_file: package.manifest_path.clone().into(),
            folder: folder.into(),
            examples: examples.collect(),
            example_prefix: folder.join("examples").join(example_prefix),
            cases_dir: self.data_dir().join(name),
            other_cases: Vec::from_iter(case_beside(binary.src_path.as_ref())),
            cases_file: None,
            snapshots_dir,
            root: self.root().into(),
            target_dir: self.target_dir().into(),
            notes: Vec::new(),
        })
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

/// `1000.in` and `1000.out` for `1000.rs`. An input alone may be only a scratch file.
fn case_beside(main_file: &Path) -> Option<Case> {
    let [inputs, answers]: [Vec<_>; 2] = [&["in"][..], &["out", "ans"]].map(|extensions| {
        let files = extensions.iter().map(|extension| main_file.with_extension(extension));
        files.filter(|file| file.is_file()).collect()
    });
    let name = main_file.file_stem()?.display().to_string();
    (!inputs.is_empty() && !answers.is_empty()).then(|| Case::of_candidates(name, inputs, answers))
}

/// The nearest folder that configures Cargo or chooses a toolchain.
fn configured_folder(folder: &Path) -> Option<PathBuf> {
    let marks = [".cargo", "rust-toolchain", "rust-toolchain.toml"];
    folder
        .ancestors()
        .find(|folder| marks.iter().any(|mark| folder.join(mark).exists()))
        .map(Into::into)
}

fn example(entry: &Entry, role: Role) -> Option<Example> {
    let examples = || entry.package.targets.iter().filter(|target| target.is_example());
    let named = |name: String| examples().find(|example| example.name == name);
    // One problem's checker must not pass the other binaries of its package.
    let may_be_bare = entry.is_only_binary() || ![Role::Checker, Role::Interactor].contains(&role);
    let bare = || named(role.to_string()).filter(|_| may_be_bare);
    let example = named(format!("{}-{role}", entry.name)).or_else(bare)?;
    Some(Example {
        name: example.name.clone(),
        main_file: example.src_path.clone().into(),
        required_features: example.required_features.clone(),
    })
}
