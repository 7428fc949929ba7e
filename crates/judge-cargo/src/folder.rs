//! A folder in which Cargo builds, and where builds follow the sources' contents.

use crate::cache::{cache_folder, trim_if_due};
use crate::cargo::{Cargo, Network};
use crate::compilation::Compilation;
use crate::error::{Error, Result, cannot_write};
use crate::files::{absolute, files_in, lock, name_for, read_toml, update};
use crate::inputs::Audit;
use crate::scratch::Scratch;
use crate::toolchain::Toolchain;
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Tells backup tools, and the search for problems, to pass over a folder.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// A build folder, which no other process uses while this lives.
#[derive(Debug)]
pub struct BuildFolder {
    path: PathBuf,
    _lock: File,
}

impl BuildFolder {
    /// The folder at `path`, which serves one workspace.
    pub fn at(path: &Path) -> Result<Self> {
        let path = absolute(path);
        let _lock = lock(&path)?;
        update(&path.join("CACHEDIR.TAG"), CACHE_TAG)?;
        Ok(Self { path, _lock })
    }

    /// The folder in the user's cache for builds with this toolchain and these flags, in which a
    /// downloaded crate is compiled once for all workspaces. Where the cache cannot be written,
    /// the folder is `otherwise`.
    ///
    /// Build only scratch packages here. Cargo would take two workspaces' packages for the same.
    pub fn shared(toolchain: &Toolchain, flags: impl Hash, otherwise: &Path) -> Result<Self> {
        let in_cache = cache_folder("builds").and_then(|builds| {
            trim_if_due(&builds);
            let name = format!("{}-{}", toolchain.version(), name_for((toolchain.banner(), flags)));
            Self::at(&builds.join(name))
        });
        in_cache.or_else(|_| Self::at(otherwise))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where Cargo keeps its own files.
    pub fn target_dir(&self) -> PathBuf {
        self.path.join("target")
    }

    /// The scratch workspace here that belongs to `owner`.
    pub fn scratch(&self, owner: impl Hash) -> Scratch {
        Scratch::at(self.scratch_folder(owner))
    }

    pub(crate) fn scratch_folder(&self, owner: impl Hash) -> PathBuf {
        self.path.join("scratch").join(name_for(owner))
    }

    /// Runs `cargo build`, `check` or `rustc`, which must be given a `--target` so that the user's
    /// `build.target` has no say.
    pub fn compile(&self, cargo: &Cargo, subcommand: &str) -> Result<Compilation> {
        self.compile_as("json", cargo, subcommand)
    }

    pub(crate) fn compile_as(
        &self,
        format: &str,
        cargo: &Cargo,
        subcommand: &str,
    ) -> Result<Compilation> {
        let target_dir = &self.target_dir();
        // A configured `build.build-dir` would otherwise be shared with the user's own builds.
        let cargo = (cargo.clone().args([format!("--message-format={format}")]))
            .env("CARGO_TARGET_DIR", target_dir)
            .env("CARGO_BUILD_BUILD_DIR", target_dir)
            .hiding_env_tables(&self.path)?;
        let run = || {
            let started = SystemTime::now();
            let mut compilation =
                cargo.keeping_lock_format(|| with_downloads(&cargo, subcommand))?;
            let audit = Audit { records: self.path.join("records"), target_dir, started };
            let stale = audit.stale_packages(&mut compilation);
            let real_path = self.path.canonicalize().map_err(cannot_write(&self.path))?;
            compilation.inputs.retain(|input| !input.starts_with(&real_path));
            Ok::<_, Error>((compilation, stale))
        };
        let (mut compilation, mut stale) = run()?;
        if !stale.is_empty() {
            outdate(target_dir, &stale);
            (compilation, stale) = run()?;
        }
        if !stale.is_empty() {
            fs::remove_dir_all(target_dir).map_err(cannot_write(target_dir))?;
            (compilation, _) = run()?;
        }
        Ok(compilation)
    }
}

fn with_downloads(cargo: &Cargo, subcommand: &str) -> Result<Compilation> {
    let run = |network| Compilation::of(&mut cargo.command(subcommand, network)?);
    let offline = run(Network::Off)?;
    let has_begun = !offline.artifacts.is_empty() || !offline.messages.is_empty();
    if offline.succeeded || has_begun || !cargo.should_go_online(&offline.stderr) {
        return Ok(offline);
    }
    if !cargo.is_sealed {
        return run(Network::On);
    }
    match cargo.fetch() {
        Err(Error::Failed(stderr)) => Ok(Compilation { stderr, ..offline }),
        fetched => fetched.and_then(|()| run(Network::Off)),
    }
}

/// Makes the packages' builds look older than any source. Cargo names their folders after them. If
/// that fails to work, the caller finds them stale again.
fn outdate(target_dir: &Path, manifests: &[PathBuf]) {
    let name = |it: &PathBuf| read_toml(it)["package"]["name"].as_str().map(String::from);
    let names: Vec<_> = manifests.iter().filter_map(name).collect();
    let is_named = |folder: &str| {
        let without_hash = folder.rsplit_once('-').map(|(name, _)| name);
        names.iter().any(|name| name == folder || Some(&**name) == without_hash)
    };
    for file in files_in(target_dir, |_| true) {
        let folders = file.parent().and_then(|it| it.strip_prefix(target_dir).ok());
        if folders.into_iter().flatten().filter_map(|it| it.to_str()).any(is_named) {
            let _ =
                File::options().write(true).open(&file).and_then(|it| it.set_modified(UNIX_EPOCH));
        }
    }
}
