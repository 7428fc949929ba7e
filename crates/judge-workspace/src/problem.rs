//! A problem: one binary, and what its `[package.metadata.judge]` says.

use crate::case::CaseFolder;
use crate::compare::Comparison;
use crate::digest;
use crate::judges::{Judge, Judges};
use crate::process::Limits;
use anyhow::{Context, Result, anyhow};
use cargo_metadata::{Package, Target};
use serde::Deserialize;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    judge: Option<String>,
    url: Option<String>,
    time_limit_ms: Option<NonZeroU64>,
    memory_limit_mb: Option<NonZeroU64>,
    stack_limit_mb: Option<NonZeroU64>,
    output_limit_mb: Option<NonZeroU64>,
    compare: Option<Comparison>,
    checker: Option<String>,
    interactor: Option<String>,
    stress_size: Option<NonZeroU64>,
    #[serde(default)]
    bench_sizes: Vec<u64>,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    no_default_features: bool,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub package: String,
    pub binary: String,
    pub manifest_path: PathBuf,
    pub source_path: PathBuf,
    pub edition: String,
    pub cases_dir: PathBuf,
    pub snapshots_dir: PathBuf,
    pub judge: Judge,
    /// The features to turn on: those of the settings, and those that the binary requires.
    pub features: Vec<String>,
    pub no_default_features: bool,
    pub(crate) workspace_root: PathBuf,
    /// Used by no other workspace, not even one with the same `CARGO_TARGET_DIR`.
    pub(crate) builds_dir: PathBuf,
    is_only_binary: bool,
    examples: Vec<Target>,
    settings: Settings,
}

impl Problem {
    pub(crate) fn new(
        name: String,
        package: &Package,
        binary: &Target,
        [root, data_dir, target_dir]: [&Path; 3],
        judges: &Judges,
    ) -> Result<Self> {
        let place = || format!("fix [package.metadata.judge] in {}", package.manifest_path);
        let settings: Option<Settings> =
            serde_path_to_error::deserialize(&package.metadata["judge"]).with_context(place)?;
        let settings = settings.unwrap_or_default();
        // Not a usage error: the slip is in the manifest.
        let judge = judges
            .get(settings.judge.as_deref())
            .map_err(|error| anyhow!("{}: {error}", place()))?;
        let examples = package.targets.iter().filter(|target| target.is_example());
        let is_only_binary = package.targets.iter().filter(|target| target.is_bin()).count() == 1;
        let mut snapshots_dir =
            PathBuf::from(package.manifest_path.with_file_name("tests/snapshots"));
        snapshots_dir.extend((!is_only_binary).then_some(&binary.name));
        let owner = digest::of(root.as_os_str().as_encoded_bytes());
        Ok(Self {
            snapshots_dir,
            cases_dir: data_dir.join(&name),
            name,
            package: package.name.to_string(),
            binary: binary.name.clone(),
            manifest_path: package.manifest_path.clone().into(),
            source_path: binary.src_path.clone().into(),
            edition: binary.edition.to_string(),
            judge: judge.clone(),
            features: [&settings.features[..], &binary.required_features].concat(),
            no_default_features: settings.no_default_features,
            workspace_root: root.into(),
            builds_dir: target_dir.join(format!("judge/{owner:016x}")),
            is_only_binary,
            examples: examples.cloned().collect(),
            settings,
        })
    }

    pub fn url(&self) -> Option<&str> {
        self.settings.url.as_deref()
    }

    /// The package's folder.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.workspace_root)
    }

    pub fn limits(&self) -> Limits {
        let (own, judge) = (&self.settings, &self.judge);
        Limits {
            time: Duration::from_millis(own.time_limit_ms.map_or(judge.time_limit_ms, u64::from)),
            memory_mb: own.memory_limit_mb.map(u64::from).or(judge.memory_limit_mb),
            stack_mb: own.stack_limit_mb.map(u64::from).or(judge.stack_limit_mb),
            output_mb: own.output_limit_mb.unwrap_or(judge.output_limit_mb).get(),
        }
    }

    pub(crate) fn checker(&self) -> Option<&str> {
        self.settings.checker.as_deref()
    }

    pub(crate) fn interactor(&self) -> Option<&str> {
        self.settings.interactor.as_deref()
    }

    /// Whether a verdict comes from comparing with a stored answer.
    pub fn needs_answers(&self) -> bool {
        let tools = [
            self.checker(),
            self.interactor(),
            self.example("checker"),
            self.example("interactor"),
        ];
        tools.iter().all(Option::is_none) && !matches!(self.comparison(), Comparison::None)
    }

    pub fn cases(&self) -> Result<CaseFolder> {
        CaseFolder::read(&self.cases_dir, self.needs_answers())
    }

    /// A setting that is valid, but probably a slip.
    pub fn doubt(&self) -> Option<String> {
        let Comparison::Tolerance(tolerance @ 1.0..) = self.comparison() else { return None };
        Some(format!(
            "a tolerance of {tolerance} accepts almost any number; a millionth is written 1e-6"
        ))
    }

    pub fn comparison(&self) -> Comparison {
        self.settings.compare.unwrap_or(self.judge.compare)
    }

    /// The largest size that `judge stress` asks the generator for.
    pub fn stress_size(&self) -> u64 {
        self.settings.stress_size.map_or(20, u64::from)
    }

    /// The sizes that `scripts/bench` asks the generator for.
    pub fn bench_sizes(&self) -> &[u64] {
        &self.settings.bench_sizes
    }

    /// The example that plays `role`: `reference`, `generator`, `explain`, `checker` or
    /// `interactor`.
    pub fn example(&self, role: &str) -> Option<&str> {
        self.example_target(role).map(|example| &*example.name)
    }

    /// The main source file of that example.
    pub fn example_source(&self, role: &str) -> Option<&Path> {
        self.example_target(role).map(|example| example.src_path.as_std_path())
    }

    pub(crate) fn example_target(&self, role: &str) -> Option<&Target> {
        let named = |name: &str| self.examples.iter().find(|example| example.name == name);
        // One problem's checker must not pass the other binaries of its package.
        let may_be_bare = self.is_only_binary || !["checker", "interactor"].contains(&role);
        named(&format!("{}-{role}", self.name)).or(named(role).filter(|_| may_be_bare))
    }
}
