//! Watches the user's folders, and tells a save from everything else that happens there.

use super::poll::{self, Poller};
use anyhow::{Context, Result};
use judge_engine::STAGING_PREFIX;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The watched folders. Each has a watch of its own, since a recursive one would take in every
/// build folder too.
pub(super) struct Folders {
    watcher: RecommendedWatcher,
    poller: Poller,
    /// Whether to poll even where the file system should send events.
    always_polls: bool,
    tops: BTreeSet<PathBuf>,
    /// macOS restarts its stream of events for each new watch, so none is added twice.
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    pub(super) fn new(
        always_polls: bool,
        on_event: impl Fn(notify::Result<Event>) + Clone + Send + 'static,
    ) -> Result<Self> {
        let polled = on_event.clone();
        let poller = Poller::start(move |event| polled(Ok(event)));
        let handler = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                on_event(event);
            }
        };
        let watcher = notify::recommended_watcher(handler).context("cannot watch files")?;
        Ok(Self { watcher, poller, always_polls, tops: BTreeSet::new(), watched: BTreeSet::new() })
    }

    /// Watches `top` and what is below it, unless that is done already.
    pub(super) fn include(&mut self, top: &Path) {
        if !self.tops.iter().any(|known| top.starts_with(known)) {
            self.tops.insert(top.into());
            self.add(top);
        }
    }

    /// Watches the folder of `file`, and nothing below it.
    pub(super) fn include_file(&mut self, file: &Path) {
        self.watch(vec![file.parent().unwrap_or(file).into()]);
    }

    /// Watches `top`, which may have just appeared, and what is below it.
    pub(super) fn add(&mut self, top: &Path) {
        let entries = WalkDir::new(top).follow_links(true).into_iter();
        let folders = entries.filter_entry(|it| {
            it.file_type().is_dir() && (it.depth() == 0 || !is_ignored(it.path()))
        });
        self.watch(folders.flatten().map(DirEntry::into_path).collect());
    }

    /// Forgets the watches at and below a `path` that has gone, so that a new folder there gets one.
    pub(super) fn forget(&mut self, path: &Path) {
        self.watched.retain(|folder| !folder.starts_with(path));
    }

    /// A folder that the system will not watch, as when it has no watches left, is polled.
    fn watch(&mut self, mut folders: Vec<PathBuf>) {
        folders.retain(|folder| self.watched.insert(folder.clone()));
        if folders.is_empty() {
            return;
        }
        let mut batch = self.watcher.paths_mut();
        let (polled, notified): (Vec<_>, Vec<_>) = folders.iter().partition(|folder| {
            self.always_polls
                || poll::is_needed(folder)
                || batch.add(folder, RecursiveMode::NonRecursive).is_err()
        });
        let refused = if batch.commit().is_ok() { Vec::new() } else { notified };
        polled.into_iter().chain(refused).for_each(|folder| self.poller.watch(folder));
    }
}

#[derive(Default)]
pub(super) struct Changes {
    /// What was deleted or renamed.
    pub(super) moved: Vec<PathBuf>,
    /// The files that the user wrote, in the order of their last events.
    pub(super) saved_files: Vec<PathBuf>,
    /// The files that another `judge` command wrote.
    pub(super) stored_files: Vec<PathBuf>,
    pub(super) new_folders: Vec<PathBuf>,
    /// Whether a manifest was written, also by `judge`.
    pub(super) has_manifest: bool,
}

impl Changes {
    pub(super) fn of(events: &[Event]) -> Self {
        // Systems report a rename in different ways, but each names the file that was staged.
        let staged = events
            .iter()
            .flat_map(|event| &event.paths)
            .filter(|it| name_of(it).starts_with(STAGING_PREFIX));
        let own_folders: BTreeSet<_> = staged.filter_map(|path| path.parent()).collect();
        let is_own_write = |path: &Path| {
            path.parent().is_some_and(|folder| own_folders.contains(folder))
                && path.extension().is_none_or(|it| it != "rs")
        };
        let is_move = |event: &&Event| {
            matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
        };
        let is_write = |event: &&Event| match event.kind {
            EventKind::Modify(kind) => !matches!(kind, ModifyKind::Metadata(_)),
            kind => kind.is_create(),
        };
        let moved = events.iter().filter(is_move).flat_map(|event| event.paths.clone()).collect();
        let mut changes = Self { moved, ..Self::default() };
        for path in events.iter().filter(is_write).flat_map(|event| &event.paths) {
            changes.has_manifest |= path.ends_with("Cargo.toml");
            match path {
                _ if is_ignored(path) => {}
                _ if path.is_dir() => changes.new_folders.push(path.clone()),
                _ if !path.is_file() => {}
                _ if is_own_write(path) => changes.stored_files.push(path.clone()),
                _ => changes.saved_files.push(path.clone()),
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

#[cfg(test)]
mod tests {
    use super::*;
    use notify::event::RenameMode;

    /// These are the events that macOS sends: one for each name, and none for both.
    #[test]
    fn a_rename_in_two_events_tells_our_write_from_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("a.in");
        std::fs::write(&saved, "").unwrap();
        let saves_after_rename_from = |old: &str| {
            let rename = Event::new(EventKind::Modify(ModifyKind::Name(RenameMode::Any)));
            let events =
                [folder.path().join(old), saved.clone()].map(|it| rename.clone().add_path(it));
            Changes::of(&events).saved_files.len()
        };
        assert_eq!([".judge-1", "a.in.tmp"].map(saves_after_rename_from), [0, 1]);
    }
}
