//! Starts Cargo.
//!
//! Every command is tried offline first, so that crates which are on the machine need no network.

use crate::config::{env_names, is_offline};
use crate::environment::{seal_cargo, unsetting_wrapper};
use crate::error::{Error, Result, cannot_run};
use crate::events::{Event, report};
use crate::files::absolute;
use crate::toolchain::Toolchain;
use cargo_metadata::{Metadata, MetadataCommand};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A Cargo, the package or workspace that it is to work on, and what to tell it.
#[derive(Clone, Debug)]
pub struct Cargo {
    manifest_path: PathBuf,
    /// The working directory, from which Cargo finds its configuration, such as vendored sources.
    folder: PathBuf,
    /// A folder of the user's, of whose configuration only offline mode applies.
    offline_folder: Option<PathBuf>,
    toolchain: Option<Toolchain>,
    arguments: Vec<OsString>,
    /// What `cargo rustc` gives to the last crate alone.
    own_flags: Vec<String>,
    variables: Vec<(&'static str, OsString)>,
    pub(crate) is_sealed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Network {
    Off,
    On,
}

impl Cargo {
    /// The user's Cargo for this manifest, as [`Toolchain::for_folder`] chooses it.
    pub fn new(manifest_path: &Path) -> Self {
        let manifest_path = absolute(manifest_path);
        Self {
            folder: manifest_path.parent().unwrap_or(&manifest_path).into(),
            manifest_path,
            offline_folder: None,
            toolchain: None,
            arguments: Vec::new(),
            own_flags: Vec::new(),
            variables: Vec::new(),
            is_sealed: false,
        }
    }

    /// Takes the configuration and the toolchain of `folder`, and not of the manifest's.
    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: absolute(folder), ..self }
    }

    /// Stays offline if Cargo would in `folder`, but takes none of its other settings.
    pub fn offline_as_in(self, folder: &Path) -> Self {
        Self { offline_folder: Some(absolute(folder)), ..self }
    }

    pub fn with_toolchain(self, toolchain: &Toolchain) -> Self {
        Self { toolchain: Some(toolchain.clone()), ..self }
    }

    pub fn with_features(self, features: &[String], no_default_features: bool) -> Self {
        self.args(features.iter().map(|name| format!("--features={name}")))
            .args(no_default_features.then_some("--no-default-features"))
    }

    /// Compiles with exactly these flags, whatever the user's `RUSTFLAGS` and configuration say.
    pub fn with_rustflags(self, flags: &[String]) -> Self {
        self.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
    }

    /// Lets only these options decide which `[target.'cfg(..)'.dependencies]` apply, beside the
    /// target's own.
    pub fn with_cfg(self, options: &[String]) -> Self {
        self.with_rustflags(&Vec::from_iter(options.iter().map(|it| format!("--cfg={it}"))))
    }

    /// Has `cargo rustc` give these flags to the package's own crate, and not its dependencies.
    pub fn with_own_flags(self, flags: impl IntoIterator<Item = String>) -> Self {
        Self { own_flags: flags.into_iter().collect(), ..self }
    }

    /// Hides the user's variables from all that is compiled, and from build scripts.
    pub fn sealed(self) -> Self {
        Self { is_sealed: true, ..self }
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn toolchain(&self) -> Result<Toolchain> {
        self.toolchain.clone().map_or_else(|| Toolchain::for_folder(&self.folder), Ok)
    }

    /// Runs `cargo metadata`.
    pub fn metadata(self) -> Result<Metadata> {
        MetadataCommand::parse(self.args(["--format-version=1"]).output("metadata")?)
            .map_err(|error| Error::Failed(format!("cannot understand `cargo metadata`: {error}")))
    }

    /// Runs a command that compiles nothing, and returns its standard output.
    pub fn output(&self, subcommand: &str) -> Result<String> {
        self.keeping_lock_format(|| match stdout(&mut self.command(subcommand, Network::Off)?) {
            Err(Error::Failed(words)) if self.should_go_online(&words) => {
                stdout(&mut self.command(subcommand, Network::On)?)
            }
            settled => settled,
        })
    }

    /// Runs a command that compiles nothing, with the network if that is allowed.
    pub(crate) fn online(&self, subcommand: &str) -> Result<String> {
        let network = if self.is_offline() { Network::Off } else { Network::On };
        stdout(&mut self.command(subcommand, network)?)
    }

    /// Runs `command`, and then undoes any move of the lock file to format 4, if a toolchain is
    /// pinned. The pinned Cargo may be from before that format, which differs only in Git's links.
    pub(crate) fn keeping_lock_format<T>(&self, command: impl FnOnce() -> T) -> T {
        const FORMATS: [&str; 2] = ["\nversion = 3\n", "\nversion = 4\n"];
        let in_new_format = || {
            let files = self.manifest_path.ancestors().skip(1).map(|it| it.join("Cargo.lock"));
            let nearest =
                files.flat_map(|it| fs::read_to_string(&it).map(|text| (it, text))).next();
            nearest.filter(|(_, text)| text.contains(FORMATS[1]) && !text.contains('%'))
        };
        let must_keep = Toolchain::is_pinned(&self.folder) && in_new_format().is_none();
        let outcome = command();
        if must_keep && let Some((file, text)) = in_new_format() {
            // Cargo has just written the file, so this can too.
            let _ = fs::write(file, text.replacen(FORMATS[1], FORMATS[0], 1));
        }
        outcome
    }

    /// Whether a command that failed offline with these `words` is worth another try, which is
    /// then announced. Cargo names offline mode in each error that the mode may have caused.
    pub(crate) fn should_go_online(&self, words: &str) -> bool {
        let should = words.contains("offline") && !self.is_offline();
        if should {
            report(Event::DownloadingCrates);
        }
        should
    }

    fn is_offline(&self) -> bool {
        is_offline(self.offline_folder.as_ref().unwrap_or(&self.folder))
    }

    /// Downloads what a build needs. That takes the user's variables, such as a proxy's address.
    pub(crate) fn fetch(&self) -> Result<()> {
        let plain = Self { arguments: Vec::new(), own_flags: Vec::new(), ..self.clone() };
        plain.online("fetch").map(drop)
    }

    /// Has a sealed Cargo hide the `[env]` tables of its configuration from rustc too. That takes a
    /// script, which is kept in `folder`.
    pub(crate) fn hiding_env_tables(self, folder: &Path) -> Result<Self> {
        let names = if self.is_sealed { env_names(&self.folder) } else { BTreeSet::new() };
        Ok(match unsetting_wrapper(&names, folder)? {
            Some(wrapper) => self.env("RUSTC_WRAPPER", wrapper),
            None => self,
        })
    }

    pub(crate) fn command(&self, subcommand: &str, network: Network) -> Result<Command> {
        let toolchain = self.toolchain()?;
        let mut command = Command::new(toolchain.cargo());
        if self.is_sealed && network == Network::Off {
            seal_cargo(&mut command);
        }
        command.args([subcommand, "--quiet", "--color=never", "--manifest-path"]);
        command.arg(&self.manifest_path).args((network == Network::Off).then_some("--offline"));
        command.args(&self.arguments).stdin(Stdio::null()).env("RUSTC", toolchain.rustc());
        if !self.own_flags.is_empty() {
            command.arg("--").args(&self.own_flags);
        }
        command.envs(self.variables.iter().cloned());
        if self.folder.is_dir() {
            command.current_dir(&self.folder);
        }
        Ok(command)
    }
}

fn stdout(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(cannot_run(command.get_program()))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::Failed(String::from_utf8_lossy(&output.stderr).trim_end().into())),
    }
}
