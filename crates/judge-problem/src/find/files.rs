//! Reads each of the user's files and folders once, however many problems ask about it.

use super::config::{self, Config};
use super::listing::Listing;
use super::source::Source;
use crate::{Judges, Role, short_path, text};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Remembers a value, or the failure to make it, for each path.
pub(super) struct Cache<T>(RefCell<HashMap<OsString, Result<Rc<T>, String>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Cache<T> {
    pub(super) fn get(&self, path: &Path, make: impl FnOnce() -> Result<Rc<T>>) -> Result<Rc<T>> {
        let known = self.0.borrow().get(path.as_os_str()).cloned();
        let outcome = known.unwrap_or_else(|| {
            let made = make().map_err(|error| format!("{error:#}"));
            self.0.borrow_mut().insert(path.into(), made.clone());
            made
        });
        outcome.map_err(|message| anyhow!(message))
    }

    pub(super) fn insert(&self, path: &Path, value: Rc<T>) {
        self.0.borrow_mut().insert(path.into(), Ok(value));
    }
}

#[derive(Default)]
pub(super) struct Files {
    sources: Cache<Source>,
    listings: Cache<Listing>,
    configs: Cache<Config>,
    judges: Cache<Judges>,
    documents: Cache<Value>,
}

impl Files {
    pub(super) fn source(&self, file: &Path) -> Result<Rc<Source>> {
        self.sources
            .get(file, || Source::read(file).map(Rc::new).with_context(|| cannot_read(file)))
    }

    pub(super) fn listing(&self, folder: &Path) -> Result<Rc<Listing>> {
        self.listings
            .get(folder, || Listing::read(folder).map(Rc::new).with_context(|| cannot_read(folder)))
    }

    pub(super) fn config(&self, folder: &Path) -> Result<Rc<Config>> {
        self.configs.get(folder, || {
            let above = folder.parent().map_or_else(|| Ok(Rc::default()), |it| self.config(it))?;
            let file = folder.join(config::FILE_NAME);
            if file.symlink_metadata().is_ok() {
                above.with_file(&file).map(Rc::new)
            } else {
                Ok(above)
            }
        })
    }

    /// The judges that hold in `folder`. `workspace` is as for [`Config::judges`].
    pub(super) fn judges(
        &self,
        folder: &Path,
        workspace: Option<(&Path, &Value)>,
    ) -> Result<Rc<Judges>> {
        let (config, workspace) = (self.config(folder)?, workspace.filter(|it| !it.1.is_null()));
        let origins = [config.files().next_back(), workspace.map(|(root, _)| root)];
        let key =
            origins.map(|path| path.unwrap_or(Path::new("")).as_os_str()).join(OsStr::new("\0"));
        self.judges.get(key.as_ref(), || config.judges(workspace).map(Rc::new))
    }

    /// Another tool's TOML or JSON file.
    pub(super) fn document(&self, file: &Path) -> Result<Rc<Value>> {
        let read = || -> Result<Value> {
            let text = text::read(file)?;
            let is_toml = file.extension().is_some_and(|extension| extension == "toml");
            Ok(if is_toml { toml::from_str(&text)? } else { serde_json::from_str(&text)? })
        };
        self.documents.get(file, || read().map(Rc::new).with_context(|| cannot_read(file)))
    }

    /// Whether the files around `file` can only be meant for it: it is a `main.rs`, or its folder
    /// has no other solution.
    pub(super) fn is_alone(&self, file: &Path) -> Result<bool> {
        let listing = self.listing(folder_of(file))?;
        let is_rival = |other: &PathBuf| {
            other != file
                && !Role::ALL.iter().any(|role| other.ends_with(format!("{role}.rs")))
                && solution_helped_by(other).is_none()
                && self.source(other).is_ok_and(|source| source.has_main())
        };
        Ok(file.ends_with("main.rs") || !listing.rust_files.iter().any(is_rival))
    }
}

/// `1000.rs` for a helper such as `1000-generator.rs`, if that solution exists.
pub(super) fn solution_helped_by(file: &Path) -> Option<PathBuf> {
    let (name, role) = file.file_stem()?.to_str()?.rsplit_once('-')?;
    let solution = Role::named(role).map(|_| file.with_file_name(format!("{name}.rs")))?;
    solution.is_file().then_some(solution)
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub(super) fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

/// The file called `name` in `folder`, or in the nearest folder above it that has one.
pub(super) fn nearest_file(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", short_path(path))
}
