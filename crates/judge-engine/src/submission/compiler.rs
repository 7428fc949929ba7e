//! The installed compiler that stands in for the judge's.

use super::request::Request;
use crate::{Advice, Error, Result};
use anyhow::anyhow;
use judge_cargo::Toolchain;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

#[derive(Clone)]
pub struct LocalCompiler {
    name: String,
    pub(super) path: PathBuf,
    version: String,
    /// Present for `rustc`.
    pub(super) toolchain: Option<Toolchain>,
}

impl LocalCompiler {
    /// Resolves `rustc` while still in the workspace, whose toolchain file may choose it.
    pub(super) fn find(name: &str, wanted_version: Option<&str>) -> Result<Self> {
        let toolchain = || wanted_version.and_then(Toolchain::of_version).or_else(Toolchain::local);
        let toolchain = (name == "rustc").then(toolchain).flatten();
        let path = toolchain.as_ref().map_or(name.into(), Toolchain::rustc);
        let known = toolchain.as_ref().and_then(|toolchain| toolchain.version().split('-').next());
        let version = known.map_or_else(|| version_of(&path), |version| Ok(version.into()));
        let version = version.map_err(|error: io::Error| {
            Error::avoidable(
                anyhow!("cannot run {name} ({error}); install it"),
                Advice::SkipTheCheck,
            )
        })?;
        Ok(Self { name: name.into(), path, version, toolchain })
    }

    pub(super) fn is_older_than_cargos(&self) -> bool {
        let local = self.toolchain.as_ref().and_then(|_| Toolchain::local());
        local.is_some_and(|local| numbers(&self.version) < numbers(local.version()))
    }

    /// Says so if this is not known to be the judge's version.
    pub(super) fn caveat(&self, request: &Request) -> Option<String> {
        let (Self { name, version, .. }, judge) = (self, &request.judge().name);
        let is_rust = self.toolchain.is_some();
        let Some(wanted) = &request.compiler().version else {
            return (is_rust && !request.judge().is_default()).then(|| {
                format!("{judge}'s Rust version is unknown, and may be older than the {version} that checked the file")
            });
        };
        if numbers(version).starts_with(&numbers(wanted)) {
            return None;
        }
        let risk = if is_rust && numbers(wanted) < numbers(version) {
            format!(
                ". The judge's is older, and may lack what the file uses: `rustup toolchain install {wanted}` makes the check exact"
            )
        } else {
            String::new()
        };
        Some(format!(
            "{judge} has {name} {wanted}, which is not installed here; used {version} with its flags{risk}"
        ))
    }
}

impl fmt::Display for LocalCompiler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.name, self.version)
    }
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

fn version_of(compiler: &Path) -> io::Result<String> {
    let banner = Command::new(compiler).arg("--version").output()?.stdout;
    let banner = String::from_utf8_lossy(&banner);
    let is_version =
        |word: &&str| word.contains('.') && word.split('.').all(|part| part.parse::<u32>().is_ok());
    Ok(banner.split([' ', '\n', '-']).find(is_version).unwrap_or("(unknown version)").to_owned())
}
