//! One Cargo command for several programs, in the folder that suits them.

use super::flags::Profile;
use super::request::{Member, Request, Target};
use super::trimmed::{self, Trimmed};
use crate::cargo::Cargo;
use crate::compilation::Compilation;
use crate::config::linker_flags;
use crate::error::{Result, cannot_write};
use crate::files::name_for;
use crate::folder::BuildFolder;
use crate::scratch::{Package, Scratch};
use crate::toolchain::Toolchain;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};

/// The link in a shared scratch workspace that leads to the user's root.
const ROOT_LINK: &str = ".judge-root";

/// A finished command. Its programs stay in place while this lives.
pub(super) struct Attempt {
    pub(super) compilation: Compilation,
    /// The folder of the trimmed packages, if such were built.
    pub(super) scratch: Option<PathBuf>,
    _folder: BuildFolder,
}

/// Builds the user's packages as they are, in the root's own folder.
pub(super) fn whole(batch: &[&Request], member: &Member) -> Result<Attempt> {
    let (first, folder) = (batch[0], BuildFolder::at(&own_folder(batch[0]))?);
    let cargo = if let Target::Wrapper(source) = first.target() {
        let mut package = trimmed::wrapper(&first.name, source);
        package.folder = name_for(&member.id);
        package.dependencies.insert("solution".into(), member.as_dependency());
        Cargo::new(&folder.scratch(&member.id).following(&first.root).write(&[package])?)
    } else {
        let kind = if *first.target() == Target::Example { "example" } else { "bin" };
        let packages = batch.iter().filter_map(|it| Some(format!("--package={}", it.member()?.id)));
        let targets = batch.iter().map(|request| format!("--{kind}={}", request.name));
        member.cargo().args(packages.chain(targets).collect::<BTreeSet<_>>())
    };
    run(folder, cargo, first, Vec::new(), None)
}

/// Builds trimmed packages: in the user's cache if they need downloaded crates, and otherwise in
/// the root's own folder, where they wait for no other root.
pub(super) fn trimmed(batch: &[&Request], programs: &[Trimmed]) -> Result<Attempt> {
    let (first, own) = (batch[0], own_folder(batch[0]));
    let is_shared = programs[0].has_downloads;
    let folder = if is_shared {
        let toolchain = Toolchain::for_folder(first.folder())?;
        let flags = (&first.flags, linker_flags(first.folder()), needs_remapping(first, is_shared));
        BuildFolder::shared(&toolchain, flags, &own.with_extension("downloads"))?
    } else {
        BuildFolder::at(&own)?
    };
    let path = folder.scratch_folder((&first.root, first.member().is_some()));
    let libraries = programs.iter().flat_map(|it| &it.libraries);
    let all = programs.iter().map(|it| &it.program).chain(libraries);
    let all: BTreeMap<_, _> = all.map(|package| (&package.folder, package)).collect();
    let mut packages: Vec<Package> = all.into_values().cloned().collect();

    // Cargo shows rustc a file outside the workspace by its full path, which `file!()` must not be.
    let remap =
        |from: &Path, to: &Path| format!("--remap-path-prefix={}={}", from.display(), to.display());
    let flags = if let Some(root) = needs_remapping(first, is_shared) {
        // Paths in line tables start where rustc ran, which is in the package's folder. Other builds
        // do without these flags, since they make Cargo compile a library for each program.
        let with_lines = packages.iter().filter(|_| first.flags.profile == Profile::Checked);
        let folders = with_lines.map(|package| remap(&path.join(&package.folder), root));
        [remap(root, "".as_ref())].into_iter().chain(folders).collect()
    } else if is_shared && cfg!(unix) {
        // Flags that named the root would make Cargo compile the downloaded crates for each root.
        let (scratches, roots) = (folder.path().join("scratch"), folder.path().join("roots"));
        link(&first.root, &path.join(ROOT_LINK))?;
        link(&first.root, &roots.join(path.file_name().unwrap_or_default()))?;
        if !matches!(first.target(), Target::Wrapper(_)) {
            packages.iter_mut().for_each(|it| it.reach_through(&first.root, &path.join(ROOT_LINK)));
        }
        vec![remap(ROOT_LINK.as_ref(), "".as_ref()), remap(&scratches, &roots)]
    } else {
        Vec::new()
    };
    let scratch = Scratch::at(path.clone());
    let scratch = if first.member().is_some() { scratch.following(&first.root) } else { scratch };
    let cargo = Cargo::new(&scratch.write(&packages)?)
        .args(programs.iter().map(|it| format!("--package={}", it.program.folder)));
    run(folder, cargo, first, flags, Some(path))
}

/// The root, if rustc's flags have to name it. A wrapped library keeps its full paths.
fn needs_remapping(request: &Request, is_shared: bool) -> Option<&Path> {
    let has_link = is_shared && cfg!(unix);
    (!has_link && !matches!(request.target(), Target::Wrapper(_))).then_some(&request.root)
}

fn own_folder(request: &Request) -> PathBuf {
    request.builds_dir.join("native").join(name_for(&request.flags))
}

fn run(
    folder: BuildFolder,
    cargo: Cargo,
    first: &Request,
    more_flags: Vec<String>,
    scratch: Option<PathBuf>,
) -> Result<Attempt> {
    let cargo = cargo.in_folder(first.folder());
    let target = format!("--target={}", cargo.toolchain()?.host());
    let flags = first.flags.clone().and(linker_flags(first.folder())).and(more_flags);
    let cargo = flags.apply(cargo).args([&target, "--keep-going"]);
    let format = if stderr().is_terminal() { "json-diagnostic-rendered-ansi" } else { "json" };
    let compilation = folder.compile_as(format, &cargo, "build")?;
    Ok(Attempt { compilation, scratch, _folder: folder })
}

fn link(original: &Path, link: &Path) -> Result<()> {
    if link.read_link().is_ok_and(|found| found == original) {
        return Ok(());
    }
    fs::create_dir_all(link.with_file_name("")).map_err(cannot_write(link))?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(original, link).map_err(cannot_write(link))?;
    Ok(())
}
