//! The Cargo workspace of a problem's shims, which is generated in its builds folder.

use crate::glue::Route;
use crate::interface::Interface;
use anyhow::{Context, Result};
use judge_problem::{Problem, Sources, short_path};
use std::path::{Path, PathBuf};
use std::{fs, io};
use toml::{Table, Value, toml};

/// A package that depends on the solution's library.
pub struct Shim {
    pub manifest_path: PathBuf,
    /// Of the package, and of its one target: a static library, or for a file a binary with no
    /// `main`, from which the bundler can remove unused code.
    pub name: &'static str,
}

const NATIVE: &str = "judge_native";
const FILE: &str = "judge_file";

impl Shim {
    /// Both routes' shims share a lock file, so that they get the same versions of crates.
    pub fn write(problem: &Problem, interface: &Interface, route: Route) -> Result<Self> {
        let folder = problem.builds_dir().join("shims").join(&problem.name);
        let sources = &problem.sources;
        let write_all = || {
            update(&folder.join("Cargo.toml"), workspace(sources)?.to_string().as_bytes())?;
            for (name, route) in [(NATIVE, Route::Native), (FILE, Route::File)] {
                let manifest = package(name, route, sources).to_string();
                update(&folder.join(name).join("Cargo.toml"), manifest.as_bytes())?;
                update(&folder.join(name).join("shim.rs"), interface.shim(route).as_bytes())?;
            }
            // Cargo edits the copy that it uses, so another shows whether the user's has changed.
            if let Ok(lock) = fs::read(sources.workspace_root.join("Cargo.lock"))
                && update(&folder.join("original.lock"), &lock)?
            {
                update(&folder.join("Cargo.lock"), &lock)?;
            }
            anyhow::Ok(())
        };
        write_all().with_context(|| format!("cannot write {}", short_path(&folder)))?;
        let name = if route == Route::Native { NATIVE } else { FILE };
        Ok(Self { manifest_path: folder.join(name).join("Cargo.toml"), name })
    }
}

/// With what Cargo takes only from a workspace's root.
fn workspace(sources: &Sources) -> Result<Table> {
    let root = &sources.workspace_root;
    let mut manifest: Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
    manifest.retain(|key, _| ["patch", "profile"].contains(&key));
    let registries = manifest.get_mut("patch").into_iter().flat_map(values);
    for path in registries.flat_map(values).filter_map(|patch| patch.get_mut("path")) {
        *path = text_of(&root.join(path.as_str().unwrap_or_default()));
    }
    manifest.extend(toml! {
        [workspace]
        members = [NATIVE, FILE]
        resolver = "2"
    });
    Ok(manifest)
}

fn package(name: &str, route: Route, sources: &Sources) -> Table {
    let folder = text_of(sources.manifest_path.parent().unwrap_or(&sources.workspace_root));
    let mut manifest = toml! {
        [package]
        name = name
        edition = "2021"

        [dependencies.solution]
        package = (sources.package.as_str())
        path = folder
        features = (sources.features.clone())
        default-features = (!sources.no_default_features)
    };
    manifest.extend(match route {
        Route::Native => toml! { lib = { path = "shim.rs", crate-type = ["staticlib"] } },
        Route::File => toml! { bin = [{ name = name, path = "shim.rs" }] },
    });
    manifest
}

fn values(table: &mut Value) -> impl Iterator<Item = &mut Value> {
    table.as_table_mut().into_iter().flat_map(|table| table.iter_mut().map(|(_, value)| value))
}

fn text_of(path: &Path) -> Value {
    path.display().to_string().into()
}

/// Whether it had to write. A file that is left alone causes no rebuild.
fn update(file: &Path, contents: &[u8]) -> io::Result<bool> {
    if fs::read(file).is_ok_and(|old| old == contents) {
        return Ok(false);
    }
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // Another command may be building from it.
    let new = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&new, contents)?;
    new.persist(file)?;
    Ok(true)
}
