//! The flags that make rustc build as a judge does, whatever a package's profile says.

use crate::cargo::Cargo;
use crate::config::joined;

/// The options of `-C` that change what a program does, or how fast.
const DECIDING: [&str; 6] = [
    "opt-level=",
    "overflow-checks",
    "debug-assertions",
    "panic=",
    "target-cpu=",
    "target-feature=",
];

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Profile {
    /// The judge's own flags.
    Release,
    /// Those with overflow checks, debug assertions and line tables. It is optimised all the same,
    /// so that a problem's limits still mean something.
    Checked,
    /// The package's dev profile, for a helper program. It makes a reference's overflow a failure
    /// instead of a wrong answer.
    Dev,
}

/// How a program and all of its libraries are compiled.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Flags {
    pub(super) profile: Profile,
    pub(super) rustflags: Vec<String>,
}

impl Flags {
    /// The flags for a judge that compiles with the words of `command`, and sets the names `cfg`.
    /// A command that is not rustc's is taken to optimise.
    pub fn new(profile: Profile, command: &[String], cfg: &[String]) -> Self {
        let mut rustflags = Vec::new();
        let words = joined(command.iter().cloned());
        if profile != Profile::Dev {
            let is_rustc = words.iter().any(|word| word.ends_with("rustc"));
            let mut chosen = vec![if is_rustc { "opt-level=0" } else { "opt-level=3" }];
            let options = words.iter().filter_map(|word| match &**word {
                "-O" => Some("opt-level=3"),
                _ => word.strip_prefix("-C"),
            });
            chosen.extend(options.filter(|it| DECIDING.iter().any(|name| it.starts_with(name))));
            // These are rustc's defaults. They are spelt out in order to outweigh the profile.
            let last = |name: &str| chosen.iter().rev().find_map(|it| it.strip_prefix(name));
            let usual = if last("opt-level=") == Some("0") { "=on" } else { "=off" };
            let checks = last("debug-assertions").unwrap_or(usual);
            rustflags.extend(
                ["debug-assertions", "overflow-checks"].map(|it| format!("-C{it}{checks}")),
            );
            rustflags.extend(["panic=unwind"].iter().chain(&chosen).map(|it| format!("-C{it}")));
        }
        if profile == Profile::Checked {
            let checks = ["-Cdebug-assertions=on", "-Coverflow-checks=on"];
            let lines = ["-Cdebuginfo=line-tables-only", "-Cstrip=none"];
            rustflags.extend(checks.into_iter().chain(lines).map(String::from));
        }
        let in_command = words.iter().filter_map(|word| word.strip_prefix("--cfg="));
        for setting in in_command.chain(cfg.iter().map(String::as_str)) {
            let name = setting.split('=').next().unwrap_or(setting);
            rustflags.push(format!("--cfg={setting}"));
            rustflags.push(format!("--check-cfg=cfg({name},values(any()))"));
        }
        Self { profile, rustflags }
    }

    /// Adds more of rustc's flags.
    pub fn and(mut self, flags: impl IntoIterator<Item = String>) -> Self {
        self.rustflags.extend(flags);
        self
    }

    pub(super) fn apply(&self, cargo: Cargo) -> Cargo {
        let cargo = cargo.with_rustflags(&self.rustflags);
        if self.profile == Profile::Dev { cargo } else { cargo.in_plain_release() }
    }
}

impl Cargo {
    /// Builds in the release profile as Cargo defines it, and not as the user's settings do.
    pub fn in_plain_release(self) -> Self {
        self.args(["--release"])
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3")
            .env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "false")
            .env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false")
            .env("CARGO_PROFILE_RELEASE_PANIC", "unwind")
            .env("CARGO_PROFILE_RELEASE_LTO", "false")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "false")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value that rustc ends up with for each of these options.
    fn settled(command: &str) -> [String; 4] {
        let command: Vec<_> = command.split(' ').map(String::from).collect();
        let flags = Flags::new(Profile::Release, &command, &[]).rustflags;
        ["-Copt-level=", "-Cdebug-assertions=", "-Coverflow-checks=", "-Cpanic="]
            .map(|name| flags.iter().rev().find_map(|it| it.strip_prefix(name)).unwrap().into())
    }

    #[test]
    fn the_judges_command_decides() {
        assert_eq!(settled("rustc -O a.rs"), ["3", "off", "off", "unwind"]);
        assert_eq!(settled("rustc a.rs"), ["0", "on", "on", "unwind"]);
        assert_eq!(settled("rustc -C opt-level=2 -Cpanic=abort"), ["2", "off", "off", "abort"]);
        assert_eq!(settled("rustc -O -C overflow-checks=on"), ["3", "off", "on", "unwind"]);
        assert_eq!(settled("./compile.sh a.rs"), ["3", "off", "off", "unwind"]);
    }
}
