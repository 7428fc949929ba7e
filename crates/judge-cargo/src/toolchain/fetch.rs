//! Installs a toolchain in our cache, with micromamba or rustup.
//!
//! The installer works in a staging folder, and the toolchain is moved to its place only once it
//! runs. So an interrupted fetch leaves nothing that could be taken for a toolchain.

use super::{Toolchain, Wanted, release};
use crate::cache::{cache_folder, home_folder, is_recent};
use crate::config::is_offline;
use crate::error::{Error, Result, cannot_write};
use crate::events::{Event, report};
use crate::files::{bytes_in, lock, name_for, on_path};
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// About how much of the disk a toolchain takes.
const MEGABYTES: u64 = 800;
/// How long a failure is remembered, so that `watch` does not try again at every save.
const RETRY_INTERVAL: Duration = Duration::from_secs(10 * 60);

#[derive(Clone, Copy)]
enum Installer {
    Micromamba,
    Rustup,
}

impl Toolchain {
    /// The toolchain, which is fetched if it is not installed and the settings for `folder` allow
    /// that. A fetch that has just failed is not repeated.
    pub fn obtain(wanted: Wanted, folder: &Path) -> Result<Self> {
        if let Some(installed) = Self::installed(wanted) {
            return Ok(installed);
        }
        if env::var_os("JUDGE_FETCH_TOOLCHAINS").is_some_and(|value| value == "0") {
            return Err(not_fetched(wanted, "JUDGE_FETCH_TOOLCHAINS=0 forbids fetching it"));
        }
        let failure = failure_file(wanted)?;
        match fs::read_to_string(&failure) {
            Ok(reason) if is_recent(&failure, RETRY_INTERVAL) => Err(not_fetched(wanted, &reason)),
            _ => Self::fetch(wanted, folder),
        }
    }

    /// Fetches the toolchain unless it is installed, or Cargo is offline in `folder`. Of several
    /// callers at once, one fetches and the others wait.
    pub fn fetch(wanted: Wanted, folder: &Path) -> Result<Self> {
        let version = wanted.version();
        if release(version).len() < 2 || version.contains(|it| !"0123456789.".contains(it)) {
            return Err(not_fetched(wanted, "only a release such as 1.89 can be fetched"));
        }
        if is_offline(folder) {
            let refusal = || not_fetched(wanted, "offline mode forbids fetching it");
            return Self::installed(wanted).ok_or_else(refusal);
        }
        let toolchains = cache_folder("toolchains")?;
        let staging = toolchains.join(".staging");
        let _lock = lock(&staging)?;
        if let Some(installed) = Self::installed(wanted) {
            return Ok(installed);
        }
        let mut complaints = Vec::new();
        let installers = [Installer::Micromamba, Installer::Rustup];
        for installer in installers.into_iter().filter(|it| on_path(it.name()).is_some()) {
            let (name, folder) = (installer.name(), &toolchains);
            report(Event::FetchStarted { version, installer: name, megabytes: MEGABYTES, folder });
            let outcome = installer.install(wanted, &staging);
            let _ = fs::remove_dir_all(&staging);
            match outcome {
                Err(Error::Failed(words)) => complaints.push(format!("{name}: {words}")),
                settled => return settled,
            }
        }
        if complaints.is_empty() {
            return Err(not_fetched(wanted, "fetching it takes rustup or micromamba; install one"));
        }
        let reason = format!("fetching it failed ({})", complaints.join("; "));
        let _ = fs::write(failure_file(wanted)?, &reason);
        Err(not_fetched(wanted, &reason))
    }
}

impl Installer {
    fn name(self) -> &'static str {
        match self {
            Self::Micromamba => "micromamba",
            Self::Rustup => "rustup",
        }
    }

    /// About how large its staging folder grows. conda-forge's packages have the manual too.
    fn staged_megabytes(self) -> u64 {
        match self {
            Self::Micromamba => 2000,
            Self::Rustup => MEGABYTES,
        }
    }

    /// Installs the toolchain below `staging`, and moves it to its place beside that folder.
    fn install(self, wanted: Wanted, staging: &Path) -> Result<Toolchain> {
        let _ = fs::remove_dir_all(staging);
        let (roots, temporary) = (staging.join("toolchains"), staging.join("tmp"));
        for folder in [&roots, &temporary] {
            fs::create_dir_all(folder).map_err(cannot_write(folder))?;
        }
        let mut command = self.command(wanted, staging)?;
        command.env("XDG_CACHE_HOME", &temporary).env("TMPDIR", &temporary).stdin(Stdio::null());
        run(&mut command, wanted.version(), staging, self.staged_megabytes())?;

        let mut staged = roots.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let usable =
            |root: PathBuf| Some((Toolchain::at(&root).ok().filter(|it| it.is(wanted))?, root));
        let (toolchain, root) = staged
            .find_map(usable)
            .ok_or(Error::Failed("what it installed does not run".into()))?;
        let _ = fs::remove_dir_all(root.join("share"));
        let place = staging.with_file_name(format!("rust-{}", toolchain.version()));
        // What is in the way does not serve: it is broken, or lacks the source.
        let _ = fs::rename(&place, staging.join("replaced"));
        fs::rename(&root, &place).map_err(cannot_write(&place))?;
        Toolchain::at(&place)
    }

    /// The command that puts the toolchain in `staging/toolchains`, and writes only in `staging`.
    fn command(self, wanted: Wanted, staging: &Path) -> Result<Command> {
        let (version, with_source) = match wanted {
            Wanted::Release(it) => (it.split('.').take(2).collect::<Vec<_>>().join("."), false),
            Wanted::WithSource(it) => (it.into(), true),
        };
        let mut command = Command::new(self.name());
        match self {
            Self::Micromamba => {
                // The packages' dependencies are a second C compiler, and the system's serves.
                command.args(["create", "--yes", "--quiet", "--no-deps", "--override-channels"]);
                command.arg("--channel=conda-forge");
                command.arg("--prefix").arg(staging.join("toolchains/rust"));
                let std = format!("rust-std-{}", Toolchain::for_folder(staging)?.host());
                let packages = ["rust", &std].into_iter().chain(with_source.then_some("rust-src"));
                command.args(packages.map(|package| format!("{package}={version}")));
                command.env("MAMBA_ROOT_PREFIX", staging.join("mamba"));
                command.env("CONDA_PKGS_DIRS", staging.join("packages"));
                // It lists each installation in the home folder, so it gets another. The user's
                // settings, such as a proxy, still apply.
                for (variable, file) in [("CONDARC", ".condarc"), ("MAMBARC", ".mambarc")] {
                    let settings = home_folder(variable, file).filter(|path| path.is_file());
                    command.envs(settings.map(|path| (variable, path)));
                }
                command.env("HOME", staging).env("USERPROFILE", staging);
            }
            Self::Rustup => {
                command.args(["toolchain", "install", &version]);
                command.args(["--profile=minimal", "--no-self-update"]);
                command.args(with_source.then_some("--component=rust-src"));
                command.env("RUSTUP_HOME", staging).env_remove("RUSTUP_TOOLCHAIN");
            }
        }
        Ok(command)
    }
}

/// Runs an installer, and reports each second how far it has come.
fn run(installer: &mut Command, version: &str, staging: &Path, megabytes: u64) -> Result<()> {
    let (running, ended) = mpsc::channel::<()>();
    let output = thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                let percent = ((bytes_in(staging) >> 20) * 100 / megabytes).min(99);
                report(Event::FetchProgressed { version, percent });
            }
        });
        let _running = running;
        installer.output()
    });
    let output = output.map_err(|error| Error::Failed(error.to_string()))?;
    if output.status.success() {
        return Ok(());
    }
    let words = String::from_utf8_lossy(&output.stderr);
    let complaint = words.lines().find(|line| line.starts_with("error")).or(words.lines().last());
    let complaint = complaint.map(|line| line.trim_start_matches("error").trim_matches([':', ' ']));
    Err(Error::Failed(complaint.map_or(output.status.to_string(), String::from)))
}

fn failure_file(wanted: Wanted) -> Result<PathBuf> {
    Ok(cache_folder("toolchains")?.join(format!(".failed-{}", name_for(format!("{wanted:?}")))))
}

fn not_fetched(wanted: Wanted, reason: &str) -> Error {
    Error::NotFetched { version: wanted.version().into(), reason: reason.into() }
}
