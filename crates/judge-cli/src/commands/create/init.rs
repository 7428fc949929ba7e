//! `judge init`.

use super::draft::{ITERTOOLS, LIBRARIES};
use super::layout::spoils_patterns;
use crate::commands::common::usage;
use crate::terminal::{say, short_path};
use crate::{interrupt, store};
use anyhow::{Context, Result, bail};
use judge_problem::find::Workspace;
use judge_problem::{judge_command, relative_path};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to make it. No file that is already there changes
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Write new problems on judge-core and the test kit, from this checkout or repository
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    core: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let core = self.core.as_deref().map(Core::find).transpose()?;
        let _uninterrupted = interrupt::defer();
        let folder = std::path::absolute(&self.folder)?;
        let new_folders: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
        let is_new = !folder.join("Cargo.toml").exists();
        let neighbours = if is_new { working_manifests_near(&folder) } else { Vec::new() };
        let cannot_create = || format!("cannot create the folder {}", self.folder.display());
        fs::create_dir_all(&folder).with_context(cannot_create)?;
        let root = folder.canonicalize().with_context(cannot_create)?;
        let dependencies = core.map_or(String::new(), |core| core.dependencies(&root));
        let manifest = include_str!("../../../templates/workspace/Cargo.toml.template")
            .replace("{{members}}", if spoils_patterns(&root) { "" } else { "\"crates/*\"" })
            .replace("{{dependencies}}", &dependencies);
        let manifest_path = root.join("Cargo.toml");
        let is_created = store::create(&manifest_path, manifest.as_bytes())?;
        if let Some(broken) =
            neighbours.iter().find(|path| is_created && Workspace::load(path).is_err())
        {
            fs::remove_file(&manifest_path)?;
            new_folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
            bail!(
                "a workspace there would keep Cargo from reading {}, so none was made; choose a folder \
                 apart from that one, or run `{} new` in it",
                short_path(broken),
                judge_command()
            );
        }
        report(&manifest_path, is_created, &dependencies);

        let ignored = include_str!("../../../templates/workspace/gitignore.template");
        let attributes = include_str!("../../../templates/workspace/gitattributes.template");
        for (name, text) in [(".gitignore", ignored), (".gitattributes", attributes)] {
            let path = root.join(name);
            report(&path, store::create(&path, text.as_bytes())?, text);
        }
        let place = if root == std::env::current_dir()? { "" } else { ", in that folder" };
        say(format_args!("Next{place}:"));
        say(format_args!("  {} new boj-1000", judge_command()));
        Ok(())
    }
}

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

/// A file that was already there should still have the lines `needed`.
fn report(path: &Path, is_created: bool, needed: &str) {
    if is_created {
        return say(format_args!("Created {}", short_path(path)));
    }
    let kept = fs::read_to_string(path).unwrap_or_default();
    let lacks = |line: &&str| !line.is_empty() && !kept.lines().any(|own| own.trim() == *line);
    let missing: String = needed.lines().filter(lacks).flat_map(|line| ["\n  ", line]).collect();
    let advice = if missing.is_empty() { "" } else { "; add what it lacks of these lines:" };
    say(format_args!("Kept {} as it is{advice}{missing}", short_path(path)));
}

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
            usage(format!(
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
