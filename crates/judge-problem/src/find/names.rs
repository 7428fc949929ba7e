//! Which of a workspace's problems a word, or the working directory, stands for.

use super::compete;
use crate::UsageError;
use crate::find::workspace::{Entry, Workspace};
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// A package or a folder stands for all of its problems. Any other word must fit just one.
pub(super) fn matching<'a>(
    workspace: &'a Workspace,
    word: &str,
    here: &Path,
) -> Result<Vec<Entry<'a>>, UsageError> {
    let those = |fits: &dyn Fn(&Entry) -> bool| {
        Some(workspace.entries().into_iter().filter(fits).collect_vec()).filter(|it| !it.is_empty())
    };
    let path = Path::new(word).canonicalize().ok();
    let is_at_path = |entry: &Entry| folders(workspace, entry).any(|folder| Some(folder) == path);
    let certain = those(&|entry| entry.name == word)
        .or_else(|| those(&|entry| entry.package.name == word))
        .or_else(|| those(&is_at_path));
    if let Some(entries) = certain {
        return Ok(entries);
    }
    // AtCoder writes `abc300_a`.
    let normal = |name: &str| name.to_lowercase().replace('_', "-");
    let ending = normal(word);
    let before_ending = |entry: &Entry| Some(normal(&entry.name).strip_suffix(&ending)?.to_owned());
    let is_alias = |entry: &Entry| {
        compete::alias(entry).is_some_and(|alias| normal(alias) == ending)
            || entry.binary.name == word
            || entry.folder().ends_with(word)
    };
    // So `1000` is `boj-1000`, even beside `boj-11000`.
    let ends_in_word = |entry: &Entry| {
        before_ending(entry).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
    };
    let possible = those(&|entry| is_alias(entry) || ends_in_word(entry))
        .or_else(|| those(&|entry| before_ending(entry).is_some()))
        .filter(|_| !word.is_empty());
    let possible = nearest(workspace, possible.ok_or_else(|| workspace.unknown(word))?, here);
    if possible.iter().map(|entry| entry.folder()).all_equal()
        && possible[0].folder().ends_with(word)
        || possible.len() == 1
    {
        return Ok(possible);
    }
    let names = possible.iter().map(|entry| &entry.name).join(", ");
    Err(UsageError(format!("`{word}` could be any of {names}; type more of the name")))
}

/// Those of `entries` whose crate or data folder the user stands in, or else all of them.
pub(super) fn nearest<'a>(
    workspace: &Workspace,
    entries: Vec<Entry<'a>>,
    here: &Path,
) -> Vec<Entry<'a>> {
    entries.into_iter().max_set_by_key(|entry| {
        let around = folders(workspace, entry).filter(|folder| here.starts_with(folder));
        around.map(|folder| folder.components().count()).max()
    })
}

fn folders(workspace: &Workspace, entry: &Entry) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = [entry.folder().into(), workspace.data_dir().join(&entry.name)];
    folders.into_iter().filter_map(|folder: PathBuf| folder.canonicalize().ok())
}
