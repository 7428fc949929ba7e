//! Watches the user's folders, and tells a save from everything else that happens there.

use anyhow::{Context, Result};
use judge_engine::STAGING_PREFIX;
use judge_problem::short_path;
use notify::event::{ModifyKind, RenameMode};
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// One watch per folder, since a recursive one would take in every build folder too.
pub(super) struct Folders {
    watcher: RecommendedWatcher,
    tops: BTreeSet<PathBuf>,
}

impl Folders {
    pub(super) fn new(on_event: impl Fn(Event) + Send + 'static) -> Result<Self> {
        let handler = move |event: notify::Result<Event>| {
            event.into_iter().filter(|event| !event.kind.is_access()).for_each(&on_event);
        };
        let watcher = notify::recommended_watcher(handler).context("cannot watch files")?;
        Ok(Self { watcher, tops: BTreeSet::new() })
    }

    /// Watches `top` and what is below it, unless that is done already.
    pub(super) fn include(&mut self, top: &Path) -> Result<()> {
        if self.tops.iter().any(|known| top.starts_with(known)) {
            return Ok(());
        }
        self.tops.insert(top.into());
        self.add(top)
    }

    /// Watches the folder of `file`, and nothing below it.
    pub(super) fn include_file(&mut self, file: &Path) {
        let _ = self.watcher.watch(file.parent().unwrap_or(file), RecursiveMode::NonRecursive);
    }

    /// For a folder that has just appeared.
    pub(super) fn add(&mut self, top: &Path) -> Result<()> {
        let entries = WalkDir::new(top).follow_links(true).into_iter();
        let folders = entries.filter_entry(|it| {
            it.file_type().is_dir() && (it.depth() == 0 || !is_ignored(it.path()))
        });
        for folder in folders.flatten() {
            // Any other error is of a folder that has gone again, or that is not the user's to read.
            if let Err(error) = self.watcher.watch(folder.path(), RecursiveMode::NonRecursive)
                && matches!(error.kind, ErrorKind::MaxFilesWatch)
            {
                let context = format!(
                    "{} has too many folders to watch; start in a smaller one",
                    short_path(top)
                );
                return Err(error).context(context);
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Changes {
    /// In the order of their last events.
    pub(super) saved_files: Vec<PathBuf>,
    pub(super) new_folders: Vec<PathBuf>,
    /// Whether a manifest was written, also by `judge`.
    pub(super) has_manifest: bool,
}

impl Changes {
    pub(super) fn of(events: &[Event]) -> Self {
        let is_staged = |path: &Path| name_of(path).starts_with(STAGING_PREFIX);
        let own_writes = events.iter().filter_map(|event| match (event.kind, &event.paths[..]) {
            (EventKind::Modify(ModifyKind::Name(RenameMode::Both)), [from, to])
                if is_staged(from) =>
            {
                Some(to)
            }
            _ => None,
        });
        let own_writes: BTreeSet<_> = own_writes.collect();
        let is_write = |event: &&Event| match event.kind {
            EventKind::Modify(kind) => !matches!(kind, ModifyKind::Metadata(_)),
            kind => kind.is_create(),
        };
        let mut changes = Self::default();
        for path in events.iter().filter(is_write).flat_map(|event| &event.paths) {
            changes.has_manifest |= path.ends_with("Cargo.toml");
            match path {
                _ if is_ignored(path) => {}
                _ if path.is_dir() => changes.new_folders.push(path.clone()),
                _ if path.is_file() && !own_writes.contains(path) => {
                    changes.saved_files.push(path.clone())
                }
                _ => {}
            }
        }
        changes
    }
}

/// Build folders, and what editors, Cargo and tests write by themselves.
fn is_ignored(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with(['.', '#'])
        || ["~", ".snap", ".snap.new", ".tmp", "___"].iter().any(|ending| name.ends_with(ending))
        || ["target", "node_modules", "Cargo.lock"].contains(&&*name)
        || path.join("CACHEDIR.TAG").exists()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
