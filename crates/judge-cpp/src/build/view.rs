//! The `cfg` values that the user's own crates are compiled with, beside those of WebAssembly.

use std::env::consts::{ARCH, FAMILY, OS};

/// How much of this machine the user's own crates see.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    /// Its system and its processor, as the native program does.
    Native,
    /// Its system alone, so that `cfg(target_arch = "x86_64")` is false.
    System,
    /// Neither, so that `cfg(unix)` is false too.
    Portable,
}

impl View {
    /// The options that are set, each written as for `--cfg`.
    pub(super) fn cfg(self) -> Vec<String> {
        let environments = [("gnu", cfg!(target_env = "gnu")), ("musl", cfg!(target_env = "musl"))];
        let features = match ARCH {
            "x86_64" => &["fxsr", "sse", "sse2"][..],
            "aarch64" => &["neon"],
            _ => &[],
        };
        let mut values = Vec::new();
        if self != Self::Portable {
            values.extend([("family", FAMILY), ("os", OS)]);
            values.extend(environments.iter().filter(|it| it.1).map(|it| ("env", it.0)));
        }
        if self == Self::Native {
            values.push(("arch", ARCH));
            values.extend(features.iter().map(|&feature| ("feature", feature)));
        }
        let options = values.into_iter().map(|(key, value)| format!("target_{key}=\"{value}\""));
        options.chain((self != Self::Portable).then(|| FAMILY.into())).collect()
    }
}
