use super::draft::{ITERTOOLS, LIBRARIES};
use crate::commands::common::usage;
use crate::store;
use crate::terminal::{self, say, short_path};
use anyhow::{Context, Result};
use std::path::{Component, Path, PathBuf};
use std::{fs, iter};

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
        let cannot_create = || format!("cannot create the folder {}", self.folder.display());
        fs::create_dir_all(&self.folder).with_context(cannot_create)?;
        let root = self.folder.canonicalize().with_context(cannot_create)?;
        let dependencies = core.map_or(String::new(), |core| core.dependencies(&root));
        let manifest = include_str!("../../../templates/workspace/Cargo.toml.template")
            .replace("{{dependencies}}", &dependencies);
        let ignored = include_str!("../../../templates/workspace/gitignore.template");
        let attributes = include_str!("../../../templates/workspace/gitattributes.template");
        for (name, text, needed) in [
            ("Cargo.toml", &*manifest, &*dependencies),
            (".gitignore", ignored, ignored),
            (".gitattributes", attributes, attributes),
        ] {
            create_or_advise(&root.join(name), text, needed)?;
        }
        let place = if root == std::env::current_dir()? { "" } else { ", in that folder" };
        say(format_args!("Next{place}:"));
        say(format_args!("  {} new boj-1000", terminal::judge()));
        Ok(())
    }
}

/// A file that is already there should still have the lines `needed`.
fn create_or_advise(path: &Path, text: &str, needed: &str) -> Result<()> {
    if store::create(path, text.as_bytes())? {
        say(format_args!("Created {}", short_path(path)));
        return Ok(());
    }
    let kept = fs::read_to_string(path).unwrap_or_default();
    let lacks = |line: &&str| !line.is_empty() && !kept.lines().any(|own| own.trim() == *line);
    let missing: String = needed.lines().filter(lacks).flat_map(|line| ["\n  ", line]).collect();
    let advice = if missing.is_empty() { "" } else { "; add what it lacks of these lines:" };
    say(format_args!("Kept {} as it is{advice}{missing}", short_path(path)));
    Ok(())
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
                    let path = if *is_relative { way(root, path) } else { path.clone() };
                    ("path", path.join(library).display().to_string())
                }
            };
            format!("{library}.{key} = {}\n", toml::Value::from(place))
        });
        format!("\n[workspace.dependencies]\nitertools = \"{ITERTOOLS}\"\n{}", lines.concat())
    }
}

/// The relative path between two canonical ones.
fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = iter::repeat_n(Component::ParentDir, from.components().count() - shared);
    up.chain(to.components().skip(shared)).collect()
}
