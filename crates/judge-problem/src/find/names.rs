//! Which problems a word, or the working directory, stands for.

use super::candidate::Candidate;
use super::records::CompeteBinary;
use crate::UsageError;
use itertools::Itertools;
use std::path::Path;

/// The candidates that `word` names, which may be none. A package or a folder stands for all of its
/// problems. Any other word must fit just one.
pub(super) fn matching(
    candidates: &[Candidate],
    word: &str,
    here: &Path,
) -> Result<Vec<Candidate>, UsageError> {
    let those = |fits: &dyn Fn(&Candidate) -> bool| {
        let fitting = candidates.iter().filter(|it| fits(it)).cloned().collect_vec();
        Some(fitting).filter(|it| !it.is_empty() && !word.is_empty())
    };
    let path = Path::new(word).canonicalize().ok();
    let named = those(&|it| it.name() == word);
    let group = those(&|it| it.entry().is_some_and(|entry| entry.package.name == word))
        .filter(|group| group.iter().map(Candidate::folder).all_equal())
        .or_else(|| those(&|it| path.is_some() && it.homes().any(|home| Some(home) == path)));
    if let (None, Some(group)) = (&named, group) {
        return Ok(group);
    }
    // AtCoder writes `abc300_a`.
    let normal = |name: &str| name.to_lowercase().replace('_', "-");
    let ending = normal(word);
    let before_ending = |it: &Candidate| Some(normal(&it.name()).strip_suffix(&ending)?.to_owned());
    let is_alias = |it: &Candidate| match it.entry() {
        Some(entry) => {
            CompeteBinary::of(entry.package, entry.binary)
                .is_some_and(|it| normal(it.alias) == ending)
                || entry.binary.name == word
                || entry.folder().ends_with(word)
        }
        // BaekjoonHub names a folder `1000. TITLE`.
        None => it
            .folder()
            .file_name()
            .is_some_and(|name| name.to_string_lossy().split('.').next() == Some(word)),
    };
    // So `1000` is `boj-1000`, even beside `boj-11000`.
    let ends_in_word = |it: &Candidate| {
        before_ending(it).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
    };
    let is_short_for = |it: &Candidate| is_alias(it) || ends_in_word(it);
    let is_at_home = |it: &Candidate| matches!(it, Candidate::Target(workspace, _) if here.starts_with(workspace.root()));
    // In a workspace, `a` is its own problem even if there is an `old/a.rs`. The name of a loose
    // file is short already, so `1000` must not select `11000.rs`.
    let possible = those(&|it| is_at_home(it) && it.name() == word)
        .or_else(|| those(&|it| is_at_home(it) && is_short_for(it)))
        .or(named)
        .or_else(|| those(&is_short_for))
        .or_else(|| those(&|it| it.entry().is_some() && before_ending(it).is_some()));
    let possible = nearest(possible.unwrap_or_default(), here);
    let is_one_folder = possible.iter().map(Candidate::folder).all_equal();
    if possible.len() <= 1 || is_one_folder && possible[0].folder().ends_with(word) {
        return Ok(possible);
    }
    let names = distinct_names(&possible);
    let more = if names.len() > 8 { ", ..." } else { "" };
    let names = names.iter().take(8).join(", ");
    Err(UsageError(format!("`{word}` could be any of {names}{more}; type more of the name")))
}

/// Those of `candidates` whose crate or data folder the user stands in, or else all of them.
pub(super) fn nearest(candidates: Vec<Candidate>, here: &Path) -> Vec<Candidate> {
    candidates.into_iter().max_set_by_key(|candidate| {
        let around = candidate.homes().filter(|folder| here.starts_with(folder));
        around.map(|folder| folder.components().count()).max()
    })
}

/// A name for each candidate. Where several have the same one, their paths tell them apart.
pub(super) fn distinct_names(candidates: &[Candidate]) -> Vec<String> {
    let counts = candidates.iter().counts_by(Candidate::name);
    let name = |it: &Candidate| {
        Some(it.name()).filter(|name| counts[name] == 1).unwrap_or_else(|| it.path_name())
    };
    candidates.iter().map(name).collect()
}
