//! Finds the Rust toolchains on this machine, and chooses the one that builds a user's folder.

mod fetch;
mod rustup;

use crate::cache::cache_folder;
use crate::error::{Error, Result, cannot_run};
use crate::events::{Event, report};
use crate::files::absolute;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// The oldest Rust that builds a user's code.
const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// An installed Rust toolchain.
#[derive(Clone, Debug, Deserialize, Hash, Serialize)]
pub struct Toolchain {
    cargo: PathBuf,
    rustc: PathBuf,
    /// What `rustc -vV` prints.
    banner: String,
}

/// A toolchain that a check needs.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// Any stable patch release of a version, which is written `1.63` or `1.63.0`.
    Release(&'a str),
    /// Exactly this version, with the source of its standard library.
    WithSource(&'a str),
}

/// What decides a folder's toolchain: the folder that rustup overrides, and the pin file's bytes.
type Pin = (Option<PathBuf>, Option<Vec<u8>>);

/// The toolchain for each pin. Asking takes two processes, and many contests may have equal pins.
static CHOSEN: Mutex<BTreeMap<Pin, Toolchain>> = Mutex::new(BTreeMap::new());

impl Toolchain {
    /// The user's toolchain for `folder`. That is the one that `rustc` runs there, unless a pin
    /// names one that is too old or not installed. Then it is the user's default.
    pub fn for_folder(folder: &Path) -> Result<Self> {
        let folder = absolute(folder);
        let folder = folder.ancestors().find(|it| it.is_dir()).unwrap_or(&folder);
        let pinning = rustup::pinning_folder(folder);
        let file = pinning.and_then(rustup::pin_file);
        let overridden = pinning.filter(|it| rustup::is_overridden(it)).map(PathBuf::from);
        let pin = (overridden, file.as_ref().and_then(|file| std::fs::read(file).ok()));
        let mut known = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(toolchain) = known.get(&pin) {
            return Ok(toolchain.clone());
        }
        let is_supported = |toolchain: &Self| release(toolchain.version()) >= release(OLDEST);
        let answer = rustup::Answer::of(pinning);
        let mut chosen = match answer.as_ref().and_then(rustup::Answer::read) {
            Some(remembered) => Ok(remembered),
            None => Self::of_user(|rustc| rustc.current_dir(folder))
                .inspect(|toolchain| answer.iter().for_each(|answer| answer.write(toolchain))),
        };
        let top = folder.ancestors().last().unwrap_or(folder);
        if !chosen.as_ref().is_ok_and(is_supported)
            && let Ok(default) =
                Self::of_user(|rustc| rustc.current_dir(top).env_remove("RUSTUP_TOOLCHAIN"))
            && (chosen.is_err() || is_supported(&default))
        {
            let pinned = chosen.as_ref().ok().map(Self::version);
            report(Event::PinIgnored { file: file.as_deref(), pinned, used: default.version() });
            chosen = Ok(default);
        }
        known.insert(pin, chosen.clone()?);
        chosen
    }

    /// Whether a toolchain file or an override of rustup's applies in `folder`.
    pub(crate) fn is_pinned(folder: &Path) -> bool {
        rustup::pinning_folder(folder).is_some()
    }

    /// The toolchain, if it is in our cache, is rustup's or is the one on `PATH`.
    pub fn installed(wanted: Wanted) -> Option<Self> {
        let rustups = rustup::home().map(|home| home.join("toolchains"));
        let folders = [cache_folder("toolchains").ok(), rustups].into_iter().flatten();
        let roots = folders.flat_map(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries.map(|entry| entry.path()).collect::<BTreeSet<_>>()
        });
        // Asking one takes a process, so those whose folder is named for the version come first.
        let is_likely = |root: &PathBuf| {
            root.file_name().is_some_and(|name| name.to_string_lossy().contains(wanted.version()))
        };
        let (first, last): (Vec<_>, Vec<_>) = roots.partition(is_likely);
        let ask_each = |roots: Vec<PathBuf>| roots.into_iter().flat_map(|root| Self::at(&root));
        let on_path = std::iter::once_with(|| Self::of_user(|rustc| rustc)).flatten();
        ask_each(first).chain(on_path).chain(ask_each(last)).find(|it| it.is(wanted))
    }

    /// The toolchain of these two programs. A bare name is left for `PATH` to find.
    pub fn of_programs(cargo: &Path, rustc: &Path) -> Result<Self> {
        let [cargo, rustc] = [cargo, rustc]
            .map(|path| if path.components().count() == 1 { path.into() } else { absolute(path) });
        let banner = answer(ask(Command::new(&rustc).arg("-vV"))?)?;
        Ok(Self { cargo, rustc, banner })
    }

    /// The compiler's path.
    pub fn rustc(&self) -> PathBuf {
        self.rustc.clone()
    }

    /// The path of the Cargo that goes with the compiler.
    pub fn cargo(&self) -> PathBuf {
        self.cargo.clone()
    }

    /// All that the compiler says of its version.
    pub fn banner(&self) -> &str {
        &self.banner
    }

    /// The compiler's version, such as `1.63.0` or `1.97.0-nightly`.
    pub fn version(&self) -> &str {
        self.banner.split_whitespace().nth(1).unwrap_or_default()
    }

    /// The target that the compiler itself runs on.
    pub fn host(&self) -> &str {
        self.banner.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default()
    }

    /// The folder that holds the toolchain's libraries and components.
    pub fn sysroot(&self) -> Result<PathBuf> {
        answer(ask(Command::new(&self.rustc).arg("--print=sysroot"))?).map(PathBuf::from)
    }

    /// Whether this is from after `version`. Patch releases make no difference.
    pub fn is_newer_than(&self, version: &str) -> bool {
        release(self.version()) > release(version)
    }

    /// Whether this is the toolchain that is `wanted`.
    pub fn is(&self, wanted: Wanted) -> bool {
        match wanted {
            Wanted::Release(version) => {
                release(self.version()) == release(version) && !self.version().contains('-')
            }
            Wanted::WithSource(version) => {
                self.version() == version
                    && self.sysroot().is_ok_and(|root| root.join("lib/rustlib/src").is_dir())
            }
        }
    }

    fn at(root: &Path) -> Result<Self> {
        Self::of_programs(&program_in(root, "cargo"), &program_in(root, "rustc"))
    }

    /// What the user's `rustc` leads to. Its programs are then run directly, so that no pin is
    /// read again.
    fn of_user(prepare: impl Fn(&mut Command) -> &mut Command) -> Result<Self> {
        let named = |variable: &str| env::var_os(variable).filter(|it| !it.is_empty());
        let rustc = named("RUSTC").unwrap_or("rustc".into());
        // Both run at once, since every command waits for them.
        let [sysroot, banner] = ["--print=sysroot", "-vV"]
            .map(|question| ask(prepare(&mut Command::new(&rustc)).arg(question)));
        let (sysroot, banner) = (answer(sysroot?), answer(banner?));
        let sysroot = PathBuf::from(sysroot?);
        let own = |name: &str| Some(program_in(&sysroot, name)).filter(|path| path.is_file());
        Ok(Self {
            cargo: own("cargo").or(named("CARGO").map(Into::into)).unwrap_or("cargo".into()),
            rustc: own("rustc").unwrap_or(rustc.into()),
            banner: banner?,
        })
    }
}

impl<'a> Wanted<'a> {
    pub fn version(self) -> &'a str {
        let (Self::Release(version) | Self::WithSource(version)) = self;
        version
    }
}

fn program_in(root: &Path, name: &str) -> PathBuf {
    root.join("bin").join(format!("{name}{EXE_SUFFIX}"))
}

/// The major and the minor number of a version.
fn release(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).take(2).collect()
}

fn ask(rustc: &mut Command) -> Result<Child> {
    // rustup would otherwise download a toolchain that a pin names.
    rustc.env("RUSTUP_AUTO_INSTALL", "0").stdin(Stdio::null());
    let child = rustc.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    child.map_err(cannot_run(rustc.get_program()))
}

fn answer(rustc: Child) -> Result<String> {
    let output = rustc.wait_with_output().map_err(cannot_run("rustc"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match output.status.success() {
        true => Ok(text(&output.stdout)),
        false => Err(Error::Failed(text(&output.stderr))),
    }
}
