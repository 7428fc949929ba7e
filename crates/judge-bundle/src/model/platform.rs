//! The machines on which a bundle has to compile: its judge, and this one, which checks it.

use std::env::consts::{ARCH, OS};

use super::options::System;

/// What `cfg` says on one operating system.
struct Facts {
    os: &'static str,
    family: &'static str,
    vendor: &'static str,
    environments: &'static [&'static str],
}

const LINUX_ENVIRONMENTS: &[&str] =
    if cfg!(target_env = "musl") { &["gnu", "musl"] } else { &["gnu"] };

const KNOWN: [Facts; 3] = [
    Facts { os: "linux", family: "unix", vendor: "unknown", environments: LINUX_ENVIRONMENTS },
    Facts { os: "windows", family: "windows", vendor: "pc", environments: &["gnu", "msvc"] },
    Facts { os: "macos", family: "unix", vendor: "apple", environments: &[""] },
];

/// No judge says which of these it has.
const ARCHITECTURES: [&str; 4] = ["x86", "x86_64", "aarch64", ARCH];

/// The values that `target_os` can have.
#[derive(Clone)]
pub(crate) struct Platforms(Vec<&'static str>);

impl Default for Platforms {
    fn default() -> Self {
        Self(KNOWN.iter().map(|facts| facts.os).chain([OS]).collect())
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

    /// Whether the option is set, if that is the same on all of them.
    pub(super) fn decide(&self, key: &str, value: &str) -> Option<bool> {
        let on = |&os: &&str| {
            let facts = KNOWN.iter().find(|facts| facts.os == os);
            match key {
                "target_os" => Some(value == os),
                "unix" | "windows" => Some(key == facts?.family),
                "target_family" => Some(value == facts?.family),
                "target_vendor" => Some(value == facts?.vendor),
                "target_env" => (!facts?.environments.contains(&value)).then_some(false),
                "target_arch" => (!ARCHITECTURES.contains(&value)).then_some(false),
                _ => None,
            }
        };
        self.0.iter().map(on).reduce(|all, next| all.filter(|_| all == next))?
    }
}
