//! Edits a workspace's `Cargo.toml`, keeping its comments and layout.

use super::files;
use anyhow::{Context, Result};
use judge_problem::{digest, short_path};
use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, Item, Table, Value, value};

thread_local! {
    static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) };
}

/// Keeps other `judge` processes from changing a workspace. One inside another holds no file.
pub(crate) struct WorkspaceLock(Option<File>);

impl WorkspaceLock {
    /// Waits for the lock of the workspace at `root`, which is a file in the user's cache.
    pub(crate) fn take(root: &Path) -> Result<Self> {
        if HOLDS_LOCK.get() {
            return Ok(Self(None));
        }
        let key = digest::of(root.canonicalize()?.as_os_str().as_encoded_bytes());
        let folder = judge_cargo::cache_folder("locks")?;
        let lock = || {
            fs::create_dir_all(&folder)?;
            let file = File::create(folder.join(format!("{key:016x}")))?;
            file.lock().map(|()| file)
        };
        let file = lock().with_context(|| {
            format!(
                "cannot lock a file in {}; set XDG_CACHE_HOME to a folder that you can write",
                folder.display()
            )
        })?;
        HOLDS_LOCK.set(true);
        Ok(Self(Some(file)))
    }
}

impl Drop for WorkspaceLock {
    fn drop(&mut self) {
        HOLDS_LOCK.set(self.0.is_none());
    }
}

pub(crate) struct RootManifest {
    path: PathBuf,
    old_text: String,
    document: DocumentMut,
}

impl RootManifest {
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let read = || {
            // If it is a link, the file behind it is the one to replace.
            let path = root.join("Cargo.toml").canonicalize()?;
            let old_text = fs::read_to_string(&path)?;
            anyhow::Ok(Self { document: old_text.parse()?, path, old_text })
        };
        read().with_context(|| format!("cannot read {}", short_path(&root.join("Cargo.toml"))))
    }

    /// The strings of `members` or `exclude`.
    pub(crate) fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.setting(key).and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub(crate) fn shares_dependency(&self, name: &str) -> bool {
        self.setting("dependencies").is_some_and(|table| table.get(name).is_some())
    }

    pub(crate) fn add_to_list(&mut self, key: &str, entry: &str) {
        let list = &mut table_at(self.document.as_item_mut(), &["workspace"])[key];
        let Some(list) = list.or_insert(value(Array::new())).as_array_mut() else { return };
        // On a line of its own, if the last entry is.
        let indent =
            list.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
        match indent.map(|(_, indent)| format!("\n{indent}")) {
            Some(prefix) => list.push_formatted(Value::from(entry).decorated(prefix, "")),
            None => list.push(entry),
        }
    }

    pub(crate) fn keep_every_binary_a_problem(&mut self) {
        let keys = ["workspace", "metadata", "judge", "default"];
        table_at(self.document.as_item_mut(), &keys)["every-binary"] = value(true);
    }

    pub(crate) fn save(&self) -> Result<()> {
        let mut text = self.document.to_string().replace("\r\n", "\n");
        if self.old_text.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        files::replace(&self.path, text.as_bytes())
    }

    /// Undoes [`Self::save`].
    pub(crate) fn restore(&self) -> Result<()> {
        if fs::read_to_string(&self.path).is_ok_and(|text| text == self.old_text) {
            return Ok(());
        }
        files::replace(&self.path, self.old_text.as_bytes())
    }

    fn setting(&self, key: &str) -> Option<&Item> {
        self.document.get("workspace")?.get(key)
    }
}

/// The table that `keys` lead to from `item`, which is made if need be.
pub(crate) fn table_at<'a>(item: &'a mut Item, keys: &[&str]) -> &'a mut Item {
    keys.iter().fold(item, |item, key| {
        let mut table = Table::new();
        table.set_implicit(true);
        let new =
            if item.is_table() { Item::Table(table) } else { value(table.into_inline_table()) };
        item[key].or_insert(new)
    })
}
