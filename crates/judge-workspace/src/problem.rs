//! A problem: one binary, and what its `[package.metadata.judge]` says.

use crate::{Comparison, Judge, Judges};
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
    compare: Option<Comparison>,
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
    pub cases_dir: PathBuf,
    pub judge: Judge,
    /// The features to turn on: those of the settings, and those that the binary requires.
    pub features: Vec<String>,
    pub no_default_features: bool,
    /// Whether it has the test `cases`, which keeps snapshots.
    pub has_snapshots: bool,
    examples: Vec<String>,
    settings: Settings,
}

impl Problem {
    pub(crate) fn new(
        name: String,
        package: &Package,
        binary: &Target,
        data_dir: &Path,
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
        Ok(Self {
            cases_dir: data_dir.join(&name),
            name,
            package: package.name.to_string(),
            binary: binary.name.clone(),
            manifest_path: package.manifest_path.clone().into(),
            source_path: binary.src_path.clone().into(),
            judge: judge.clone(),
            features: [&settings.features[..], &binary.required_features].concat(),
            no_default_features: settings.no_default_features,
            has_snapshots: package
                .targets
                .iter()
                .any(|target| target.is_test() && target.name == "cases"),
            examples: examples.map(|example| example.name.clone()).collect(),
            settings,
        })
    }

    pub fn url(&self) -> Option<&str> {
        self.settings.url.as_deref()
    }

    pub fn time_limit(&self) -> Duration {
        let own = self.settings.time_limit_ms.map(u64::from);
        Duration::from_millis(own.unwrap_or(self.judge.time_limit_ms))
    }

    pub fn memory_limit_mb(&self) -> Option<u64> {
        self.settings.memory_limit_mb.map(u64::from).or(self.judge.memory_limit_mb)
    }

    pub fn stack_limit_mb(&self) -> Option<u64> {
        self.settings.stack_limit_mb.map(u64::from).or(self.judge.stack_limit_mb)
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

    /// The example that plays `role`: `reference`, `generator` or `explain`.
    pub fn example(&self, role: &str) -> Option<&str> {
        let names = [format!("{}-{role}", self.name), role.to_owned()];
        names
            .iter()
            .find_map(|name| self.examples.iter().find(|known| *known == name))
            .map(|name| &**name)
    }
}
