//! The targets for which a bundle must compile: the judge's, and this machine's, where it is
//! checked.

use std::env::consts::{ARCH, OS};

use super::options::System;

/// The `cfg` values of one operating system.
struct Target {
    os: &'static str,
    family: &'static str,
    vendor: &'static str,
    environments: &'static [&'static str],
}

const LINUX_ENVIRONMENTS: &[&str] =
    if cfg!(target_env = "musl") { &["gnu", "musl"] } else { &["gnu"] };

const KNOWN: [Target; 3] = [
    Target { os: "linux", family: "unix", vendor: "unknown", environments: LINUX_ENVIRONMENTS },
    Target { os: "windows", family: "windows", vendor: "pc", environments: &["gnu", "msvc"] },
    Target { os: "macos", family: "unix", vendor: "apple", environments: &[""] },
];

/// Judges do not state their architecture, so code for all of these is kept.
const ARCHITECTURES: [&str; 4] = ["x86", "x86_64", "aarch64", ARCH];

/// The values that `target_os` can have.
#[derive(Clone)]
pub(crate) struct Platforms(Vec<&'static str>);

impl Default for Platforms {
    fn default() -> Self {
        Self(KNOWN.iter().map(|target| target.os).chain([OS]).collect())
    }
}

impl Platforms {
    pub(crate) fn only(system: System) -> Self {
        Self(vec![match system {
            System::Linux => "linux",
            System::Windows => "windows",
        }])
    }

    pub(crate) fn and_this_machine(mut self) -> Self {
        self.0.push(OS);
        self
    }

    /// Whether the option is one that the target sets.
    pub(super) fn is_about(key: &str) -> bool {
        let of_target = [
            "abi",
            "arch",
            "endian",
            "env",
            "family",
            "feature",
            "has_atomic",
            "os",
            "pointer_width",
            "vendor",
        ];
        ["unix", "windows", "panic"].contains(&key)
            || key.strip_prefix("target_").is_some_and(|rest| of_target.contains(&rest))
    }

    /// Whether the option is set. None if the platforms differ in that.
    pub(super) fn decide(&self, key: &str, value: &str) -> Option<bool> {
        let on = |&os: &&str| {
            let target = KNOWN.iter().find(|target| target.os == os);
            match key {
                "target_os" => Some(value == os),
                "unix" | "windows" => Some(key == target?.family),
                "target_family" => Some(value == target?.family),
                "target_vendor" => Some(value == target?.vendor),
                "target_env" => (!target?.environments.contains(&value)).then_some(false),
                "target_arch" => (!ARCHITECTURES.contains(&value)).then_some(false),
                _ => None,
            }
        };
        self.0.iter().map(on).reduce(|all, next| all.filter(|_| all == next))?
    }
}
