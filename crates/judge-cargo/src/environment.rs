//! Keeps the user's shell out of what is compiled for a file to submit.

use crate::cache::cargo_home;
use crate::error::Result;
use crate::files::{name_for, update_script};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The variables without which a compiler or a linker may not run. A `*` stands for any ending.
const KEPT: &[&str] = &[
    "PATH",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "NIX_*",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    // For macOS.
    "DEVELOPER_DIR",
    "SDKROOT",
    // For Windows.
    "INCLUDE",
    "LIB",
    "PROGRAMDATA",
    "PROGRAMFILES*",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
];

/// These tell Cargo how to work.
const KEPT_FOR_CARGO: &[&str] = &["CARGO_BUILD_JOBS", "CARGO_UNSTABLE_*", "RUSTC_BOOTSTRAP"];

/// Gives a compiler only the variables that it needs in order to run. Call this before setting any.
pub fn seal(command: &mut Command) -> &mut Command {
    keep(command.env_clear(), |name| matches(KEPT, name))
}

/// Gives Cargo only the variables that it needs in order to build. It then cannot download.
pub(crate) fn seal_cargo(command: &mut Command) {
    let is_index = |name: &str| name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX");
    keep(seal(command), |name| matches(KEPT_FOR_CARGO, name) || is_index(name));
    command.envs(cargo_home().map(|home| ("CARGO_HOME", home)));
}

/// Writes a wrapper for rustc in `folder` that unsets `names`, which no setting of Cargo's can do.
/// None if there is nothing to unset, or no shell to do it.
pub(crate) fn unsetting_wrapper(
    names: &BTreeSet<String>,
    folder: &Path,
) -> Result<Option<PathBuf>> {
    // The shell's `unset` takes only such names.
    let is_plain = |name: &str| {
        name.starts_with(|it: char| !it.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    let names = names.iter().map(String::as_str);
    let hidden: Vec<_> = names.filter(|name| is_plain(name) && !matches(KEPT, name)).collect();
    if hidden.is_empty() || !cfg!(unix) {
        return Ok(None);
    }
    // The shell itself sets the first two.
    let script = format!("#!/bin/sh\nunset PWD OLDPWD {}\nexec \"$@\"\n", hidden.join(" "));
    let path = folder.join("wrappers").join(name_for(&script));
    update_script(&path, &script)?;
    Ok(Some(path))
}

fn keep(command: &mut Command, is_kept: impl Fn(&str) -> bool) -> &mut Command {
    // Windows spells a name in any case.
    command.envs(env::vars_os().filter(|(name, _)| match cfg!(windows) {
        true => is_kept(&name.to_string_lossy().to_uppercase()),
        false => is_kept(&name.to_string_lossy()),
    }))
}

fn matches(patterns: &[&str], name: &str) -> bool {
    let fits = |it: &&str| it.strip_suffix('*').map_or(name == *it, |it| name.starts_with(it));
    patterns.iter().any(fits)
}
