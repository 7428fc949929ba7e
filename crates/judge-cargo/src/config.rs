//! Offline mode, and the user's configuration of Cargo, which stable Cargo cannot be asked for.

use crate::cache::cargo_home;
use crate::files::read_toml;
use serde_json::Value;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_OFFLINE: AtomicBool = AtomicBool::new(false);

/// Keeps this process from downloading any crate or toolchain.
pub fn go_offline() {
    IS_OFFLINE.store(true, Relaxed);
}

/// Whether offline mode is on, by [`go_offline`] or by Cargo's `net.offline` for `folder`.
pub(crate) fn is_offline(folder: &Path) -> bool {
    let in_files = || files(folder).iter().find_map(|it| read_toml(it)["net"]["offline"].as_bool());
    let in_variable = env::var("CARGO_NET_OFFLINE").ok().map(|value| value == "true");
    IS_OFFLINE.load(Relaxed) || in_variable.or_else(in_files).unwrap_or(false)
}

/// The variables that the `[env]` tables for `folder` set.
pub(crate) fn env_names(folder: &Path) -> BTreeSet<String> {
    let tables = files(folder).into_iter().map(|file| read_toml(&file)["env"].take());
    tables.flat_map(|table| table.as_object().cloned()).flatten().map(|(name, _)| name).collect()
}

/// Those of `build.rustflags` for `folder` that say how to link. The rest could change a verdict.
pub(crate) fn linker_flags(folder: &Path) -> Vec<String> {
    let words = |file: &PathBuf| match read_toml(file)["build"]["rustflags"].take() {
        Value::String(line) => line.split_whitespace().map(String::from).collect(),
        list => serde_json::from_value::<Vec<String>>(list).unwrap_or_default(),
    };
    let mut files = files(folder);
    // Cargo's home may be among the folders above.
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    let mut flags = joined(files.iter().rev().flat_map(words));
    flags.retain(|flag| ["-L", "-l", "-Clink", "--extern"].iter().any(|it| flag.starts_with(it)));
    flags
}

/// Joins each of rustc's options to its value, so that `-C x` becomes `-Cx`.
pub(crate) fn joined(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let (mut words, mut flags) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        flags.push(match &*word {
            "-C" | "-L" | "-l" => word + &words.next().unwrap_or_default(),
            "--cfg" | "--extern" => word + "=" + &words.next().unwrap_or_default(),
            _ => word,
        });
    }
    flags
}

/// Where Cargo looks for its configuration when it runs in `folder`, the strongest first.
pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    let folders = folder.ancestors().map(|folder| folder.join(".cargo")).chain(cargo_home());
    folders.flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name))).collect()
}
