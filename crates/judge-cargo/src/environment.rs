//! Keeps the user's shell out of what is compiled for a file to submit.

use crate::cache::cargo_home;
use std::env;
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

/// Does the same for Cargo, which can then build but not download.
pub(crate) fn seal_cargo(command: &mut Command) {
    let is_index = |name: &str| name.starts_with("CARGO_REGISTRIES_") && name.ends_with("_INDEX");
    keep(seal(command), |name| matches(KEPT_FOR_CARGO, name) || is_index(name));
    command.envs(cargo_home().map(|home| ("CARGO_HOME", home)));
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
