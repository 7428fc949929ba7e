//! Reads from a target folder which of the user's files the builds in it were made from.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};
use walkdir::{DirEntry, WalkDir};

/// What one dep-info file names of the user's own files.
pub(crate) struct SourceList {
    /// The first source, if rustc wrote the list. Cargo's lists cover a whole program.
    pub(crate) crate_root: Option<PathBuf>,
    /// For a build script, also the files that it reads.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) written: Option<SystemTime>,
}

/// The lists in `target_dir`, whose relative paths start at `root`.
pub(crate) fn source_lists(target_dir: &Path, root: &Path) -> Vec<SourceList> {
    let files = files_in(target_dir, |_| true);
    let is_own = |path: &PathBuf| !path.starts_with(target_dir) && !is_downloaded(path);
    let read = |file: &PathBuf| {
        let rules = fs::read_to_string(file).ok()?;
        // The other rules repeat the first.
        let (target, names) = rules.lines().next()?.split_once(": ")?;
        let names = names.replace("\\ ", "\0");
        let paths = names.split(' ').filter(|name| !name.is_empty());
        let mut sources: Vec<_> = paths.map(|name| root.join(name.replace('\0', " "))).collect();
        let crate_root = sources.first().filter(|_| target.ends_with(".d")).cloned();
        let is_script = file.file_name()?.as_encoded_bytes().starts_with(b"build_script_");
        if let Some(script) = crate_root.as_ref().filter(|root| is_script && is_own(root)) {
            sources.extend(script_inputs(script, file, &files));
        }
        sources.retain(is_own);
        Some(SourceList { crate_root, sources, written: modified(file) })
    };
    files.iter().filter(|file| is_dep_info(file)).filter_map(read).collect()
}

/// What the script named in `rerun-if-changed` lines or, without any, its whole package. That is
/// Cargo's rule, but Cargo looks only at the files' times.
fn script_inputs(script: &Path, dep_info: &Path, built: &[PathBuf]) -> Vec<PathBuf> {
    let Some(package) = script.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
    else {
        return Vec::new();
    };
    // The script is compiled in one folder named `PACKAGE-HASH`, and its output is kept in another.
    let owner =
        |file: &Path| Some(file.parent()?.file_name()?.to_str()?.rsplit_once('-')?.0.to_owned());
    let outputs =
        built.iter().filter(|file| file.ends_with("output") && owner(file) == owner(dep_info));
    let printed: String = outputs.filter_map(|file| fs::read_to_string(file).ok()).collect();
    let instructions = printed.lines().filter_map(|line| line.strip_prefix("cargo:"));
    let named = instructions
        .filter_map(|line| line.trim_start_matches(':').strip_prefix("rerun-if-changed="));
    let mut inputs: Vec<_> = named.map(|path| package.join(path.trim())).collect();
    if inputs.is_empty() {
        inputs.push(package.into());
    }
    let is_input = |entry: &DirEntry| {
        let (name, path) = (entry.file_name().as_encoded_bytes(), entry.path());
        let is_apart = ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| path.join(mark).exists());
        !is_apart && !matches!(name, b"target" | b"Cargo.lock" | [b'.', ..])
    };
    let expand = |path: PathBuf| if path.is_dir() { files_in(&path, is_input) } else { vec![path] };
    inputs.into_iter().flat_map(expand).collect()
}

/// Whether Cargo fetched the file, from a registry or with Git.
pub(crate) fn is_downloaded(path: &Path) -> bool {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    home.or_else(|| Some(env::home_dir()?.join(".cargo")))
        .is_some_and(|home| path.starts_with(home))
}

pub(crate) fn is_dep_info(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "d")
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Follows no link, so all are really in `folder`.
pub(crate) fn files_in(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}
