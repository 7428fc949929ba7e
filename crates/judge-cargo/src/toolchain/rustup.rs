//! What decides rustup's choice of a toolchain, so that it need not be asked for every command.

use super::Toolchain;
use crate::cache::{cache_folder, home_folder};
use crate::files::{digest, last_change, name_for, on_path, read_toml, update};
use serde_json::Value;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

pub(super) fn home() -> Option<PathBuf> {
    home_folder("RUSTUP_HOME", ".rustup")
}

/// The nearest folder from `folder` up that has a toolchain file, or an override of rustup's.
pub(super) fn pinning_folder(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| is_overridden(it) || pin_file(it).is_some())
}

/// Whether `rustup override` has chosen a toolchain for this very folder.
pub(super) fn is_overridden(folder: &Path) -> bool {
    static SETTINGS: LazyLock<Value> =
        LazyLock::new(|| settings_file().map(|file| read_toml(&file)).unwrap_or_default());
    SETTINGS["overrides"].get(&*folder.to_string_lossy()).is_some()
}

pub(super) fn pin_file(folder: &Path) -> Option<PathBuf> {
    let files = ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name));
    files.into_iter().find(|file| file.is_file())
}

fn settings_file() -> Option<PathBuf> {
    Some(home()?.join("settings.toml"))
}

/// A file in the cache that holds rustup's last answer. Asking costs a tenth of a small build.
pub(super) struct Answer(PathBuf);

impl Answer {
    /// The answer for the folders below `pinning`. None unless the user's `rustc` is rustup's.
    pub(super) fn of(pinning: Option<&Path>) -> Option<Self> {
        let rustc = on_path("rustc").filter(|_| env::var_os("RUSTC").is_none())?;
        let rustup = rustc.with_file_name(format!("rustup{EXE_SUFFIX}"));
        // rustup's `rustc` is a link to rustup itself, or a copy of it.
        (rustc.metadata().ok()?.len() == rustup.metadata().ok()?.len()).then_some(())?;
        let files = Vec::from_iter(settings_file().into_iter().chain(pinning.and_then(pin_file)));
        let question = (rustc, env::var_os("RUSTUP_TOOLCHAIN"), pinning, digest(&files));
        Some(Self(cache_folder("builds").ok()?.join("rustup").join(name_for(question))))
    }

    /// The toolchain, unless it has been updated or removed since.
    pub(super) fn read(&self) -> Option<Toolchain> {
        let (toolchain, installed): (Toolchain, SystemTime) =
            serde_json::from_slice(&fs::read(&self.0).ok()?).ok()?;
        (last_change(&toolchain.rustc)? == installed).then_some(toolchain)
    }

    /// A file that cannot be written only costs time.
    pub(super) fn write(&self, toolchain: &Toolchain) {
        if let Ok(text) = serde_json::to_vec(&(toolchain, last_change(&toolchain.rustc))) {
            let _ = update(&self.0, text);
        }
    }
}
