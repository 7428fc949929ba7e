//! Makes a workspace for the user's own solutions.

use super::draft::{ITERTOOLS, LIBRARIES};
use super::layout::spoils_patterns;
use crate::error::fail;
use crate::store::{self, NewFolders};
use crate::{Error, Result, interrupt};
use anyhow::Context;
use judge_problem::find::Workspace;
use judge_problem::{judge_command, relative_path, short_path, text};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What became of one of a workspace's files.
pub enum Initialized {
    Created(PathBuf),
    /// It was there already, and is unchanged. It should be given the lines that it `lacks`.
    Kept {
        path: PathBuf,
        lacks: Vec<String>,
    },
}

/// Makes a workspace in `folder`. With `core`, the path or Git link of a copy of this repository,
/// its new problems start on `judge-core` and the test kit.
pub fn init(folder: &Path, core: Option<&str>) -> Result<Vec<Initialized>> {
    let core = core.map(Core::find).transpose()?;
    let _uninterrupted = interrupt::defer();
    let cannot_create = || format!("cannot create the folder {}", folder.display());
    let folder = std::path::absolute(folder)?;
    let new_folders = NewFolders::up_to(&folder);
    let is_new = !folder.join("Cargo.toml").exists();
    let neighbours = if is_new { working_manifests_near(&folder) } else { Vec::new() };
    let root =
        new_folders.create().and_then(|()| folder.canonicalize()).with_context(cannot_create)?;
    let dependencies = core.map_or(String::new(), |core| core.dependencies(&root));
    let manifest = include_str!("../../templates/workspace/Cargo.toml.template")
        .replace("{{members}}", if spoils_patterns(&root) { "" } else { "\"crates/*\"" })
        .replace("{{dependencies}}", &dependencies);
    let manifest = create_or_keep(root.join("Cargo.toml"), &manifest, &dependencies)?;
    if let Initialized::Created(path) = &manifest
        && let Some(broken) = neighbours.iter().find(|path| Workspace::load(path).is_err())
    {
        store::remove(path)?;
        new_folders.remove_if_empty();
        fail!(
            "a workspace there would keep Cargo from reading {}, so none was made; choose a folder \
             apart from that one, or run `{} new` in it",
            short_path(broken),
            judge_command()
        );
    }
    let ignored = include_str!("../../templates/workspace/gitignore.template");
    let attributes = include_str!("../../templates/workspace/gitattributes.template");
    Ok(vec![
        manifest,
        create_or_keep(root.join(".gitignore"), ignored, ignored)?,
        create_or_keep(root.join(".gitattributes"), attributes, attributes)?,
    ])
}

/// The manifests around and inside `folder` that Cargo can read.
///
/// Cargo gives a package to the nearest workspace above it, so a new one can break those around
/// it and inside it.
fn working_manifests_near(folder: &Path) -> Vec<PathBuf> {
    let is_searched = |name: &str| !name.starts_with('.') && name != "target";
    let inside = WalkDir::new(folder).max_depth(3).into_iter();
    let inside =
        inside.filter_entry(|it| it.depth() == 0 || is_searched(&it.file_name().to_string_lossy()));
    let inside =
        inside.flatten().filter(|it| it.file_name() == "Cargo.toml").map(|it| it.into_path());
    let around = folder.ancestors().map(|it| it.join("Cargo.toml")).filter(|it| it.is_file());
    around.chain(inside).filter(|path| Workspace::load(path).is_ok()).collect()
}

/// Writes `contents` at `path` unless a file is there, which should then have the `needed` lines.
fn create_or_keep(path: PathBuf, contents: &str, needed: &str) -> Result<Initialized> {
    if store::create(&path, contents.as_bytes())? {
        return Ok(Initialized::Created(path));
    }
    let kept = text::read(&path).unwrap_or_default();
    let is_missing = |line: &&str| !line.is_empty() && !kept.lines().any(|own| own.trim() == *line);
    Ok(Initialized::Kept {
        lacks: needed.lines().filter(is_missing).map(String::from).collect(),
        path,
    })
}

/// Where `judge-core` and the test kit come from.
enum Core {
    Git(String),
    /// The folder that holds both libraries.
    Folder {
        path: PathBuf,
        is_relative: bool,
    },
}

impl Core {
    fn find(place: &str) -> Result<Self> {
        if place.contains("://") {
            return Ok(Self::Git(place.into()));
        }
        let place = Path::new(place);
        let has_both = |folder: &PathBuf| {
            LIBRARIES.iter().all(|library| folder.join(library).join("Cargo.toml").is_file())
        };
        let found = ["crates", ".", ".."].map(|step| place.join(step)).into_iter().find(has_both);
        let found = found.ok_or_else(|| {
            Error::usage(format!(
                "{} has no crates/judge-core; name a checkout of judge, or a git URL that starts \
                 with https://, ssh:// or file://",
                place.display()
            ))
        })?;
        Ok(Self::Folder { path: found.canonicalize()?, is_relative: place.is_relative() })
    }

    fn dependencies(&self, root: &Path) -> String {
        let lines = LIBRARIES.map(|library| {
            let (key, place) = match self {
                Self::Git(url) => ("git", url.clone()),
                Self::Folder { path, is_relative } => {
                    let path = if *is_relative { relative_path(root, path) } else { path.clone() };
                    ("path", path.join(library).display().to_string())
                }
            };
            format!("{library}.{key} = {}\n", toml::Value::from(place))
        });
        format!("\n[workspace.dependencies]\nitertools = \"{ITERTOOLS}\"\n{}", lines.concat())
    }
}
