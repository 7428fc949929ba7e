//! The installed compiler that stands in for the judge's.

use super::request::Request;
use crate::{Advice, Error, Result};
use anyhow::anyhow;
use judge_cargo::{Toolchain, Wanted};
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
    /// The judge's version of Rust, if that is older and cannot be had, and the reason.
    missing: Option<(String, String)>,
}

impl LocalCompiler {
    /// Finds the program `name`. For `rustc` that is the judge's version, or else the user's own.
    pub(super) fn find(name: &str, request: &Request) -> Result<Self> {
        let (mut toolchain, mut missing) = (None, None);
        if name == "rustc" {
            let wanted = request.compiler().version.as_ref().filter(|_| !request.is_nightly());
            toolchain = Some(match wanted.map(|it| (it, request.toolchain(Wanted::Release(it)))) {
                Some((_, Ok(judges))) => judges,
                Some((wanted, Err(reason))) => {
                    let users = Toolchain::for_folder(&request.problem.folder)?;
                    missing = users.is_newer_than(wanted).then(|| (wanted.clone(), reason));
                    users
                }
                None => Toolchain::for_folder(&request.problem.folder)?,
            });
        }
        let path = toolchain.as_ref().map_or(name.into(), Toolchain::rustc);
        let known = toolchain.as_ref().and_then(|toolchain| toolchain.version().split('-').next());
        let version = known.map_or_else(|| version_of(&path), |version| Ok(version.into()));
        let version = version.map_err(|error: io::Error| {
            Error::avoidable(
                anyhow!("cannot run {name} ({error}); install it"),
                Advice::SkipTheCheck,
            )
        })?;
        Ok(Self { name: name.into(), path, version, toolchain, missing })
    }

    /// The judge's version of Rust, if this one is newer and so may accept what that refuses.
    pub fn unchecked_for(&self) -> Option<&str> {
        self.missing.as_ref().map(|(version, _)| &**version)
    }

    pub(super) fn is_older_than_users(&self, request: &Request) -> bool {
        let users = Toolchain::for_folder(&request.problem.folder);
        self.toolchain.is_some() && users.is_ok_and(|users| users.is_newer_than(&self.version))
    }

    /// Says so if this is not known to be the judge's version.
    pub(super) fn caveat(&self, request: &Request) -> Option<String> {
        let (Self { name, version, .. }, judge) = (self, &request.judge().name);
        if let Some((wanted, reason)) = &self.missing {
            return Some(format!(
                "{} is UNCHECKED for {judge}, whose Rust {wanted} may lack what {version} accepts. {reason}",
                request.problem.name
            ));
        }
        let is_rust = self.toolchain.is_some();
        let Some(wanted) = &request.compiler().version else {
            return (is_rust && !request.judge().is_default()).then(|| {
                format!("{judge}'s Rust version is unknown, and may be older than the {version} that checked the file")
            });
        };
        let is_judges = self.toolchain.as_ref().is_some_and(|it| it.is(Wanted::Release(wanted)));
        (!is_judges && !numbers(version).starts_with(&numbers(wanted))).then(|| {
            format!("{judge} has {name} {wanted}, which is not installed here; used {version} with its flags")
        })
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
