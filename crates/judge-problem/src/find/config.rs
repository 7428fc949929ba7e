//! What the `judge.toml` files in a folder and above it say.

use crate::judges::overlay;
use crate::{Judges, Settings, short_path, text};
use anyhow::{Context, Result};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) const FILE_NAME: &str = "judge.toml";

/// The settings whose value can be a table. Any other table describes a judge.
const TABLE_SETTINGS: [&str; 2] = ["compare", "lengths"];

#[derive(Clone, Default)]
pub(super) struct Config {
    /// For each key, the value in the nearest file that has it.
    pub(super) settings: Map<String, Value>,
    /// The file that each of those keys is from.
    pub(super) setting_files: BTreeMap<String, PathBuf>,
    /// Each file with its judges' tables, the nearest last.
    layers: Vec<(PathBuf, Value)>,
}

impl Config {
    /// This configuration, with the file at `path` laid over it.
    pub(super) fn with_file(&self, path: &Path) -> Result<Self> {
        let extended = || -> Result<Self> {
            let table: Map<_, _> = toml::from_str(&text::read(path)?)?;
            let (judges, settings): (Map<_, _>, Map<_, _>) = table
                .into_iter()
                .partition(|(key, value)| value.is_object() && !TABLE_SETTINGS.contains(&&**key));
            Settings::parse(&settings.clone().into())?;
            let mut config = self.clone();
            config.setting_files.extend(settings.keys().map(|key| (key.clone(), path.into())));
            config.settings.extend(settings);
            config.layers.push((path.into(), judges.into()));
            config.judges(None)?;
            Ok(config)
        };
        extended().with_context(|| format!("fix {}", short_path(path)))
    }

    /// The files that were read, the nearest last.
    pub(super) fn files(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.layers.iter().map(|(file, _)| &**file)
    }

    /// The judges, as these files and a workspace change them. `workspace` is its root and its
    /// `[workspace.metadata.judge]`, over which only a file below that root wins.
    pub(super) fn judges(&self, workspace: Option<(&Path, &Value)>) -> Result<Judges> {
        let layers =
            self.layers.iter().map(|(file, tables)| (file.parent().unwrap_or(file), tables));
        let mut layers: Vec<_> = layers.chain(workspace).filter(|it| !it.1.is_null()).collect();
        layers.sort_by_key(|(folder, _)| folder.components().count());
        let mut overrides = Value::Null;
        layers.into_iter().for_each(|(_, tables)| overlay(&mut overrides, tables));
        let judges = Judges::with_overrides(&overrides);
        match workspace {
            Some(_) => judges.context("fix [workspace.metadata.judge] in Cargo.toml"),
            None => judges,
        }
    }
}
