//! What one folder holds, and which of its solutions each case there belongs to.

use crate::{Case, Cases, path_list};
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

/// A file with one of these can own the cases that are named after it.
const OTHER_LANGUAGES: [&str; 7] = ["c", "cc", "cpp", "go", "java", "kt", "py"];

/// Without their digits and punctuation, the names of cases that say nothing of their problem.
const GENERIC_NAMES: [&str; 8] =
    ["in", "input", "sample", "samplein", "sampleinput", "example", "test", "case"];

/// Each list is in the order of the names, with `2` before `10`.
#[derive(Default)]
pub(super) struct Listing {
    /// The names of everything in the folder, hidden or not.
    names: BTreeSet<String>,
    pub(super) rust_files: Vec<PathBuf>,
    /// Links to folders are left out, since they can form loops.
    pub(super) folders: Vec<PathBuf>,
    /// The stems of the source files, in any language.
    owners: BTreeSet<String>,
    other_files: Vec<PathBuf>,
    cases: OnceCell<SortedCases>,
}

#[derive(Default)]
struct SortedCases {
    all: Vec<Case>,
    by_owner: BTreeMap<String, Cases>,
    unowned: Vec<Case>,
    /// The inputs of `unowned`, listed for a message.
    unowned_list: Option<String>,
}

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        let entries = folder.read_dir()?.map_ok(|it| (it.file_name().display().to_string(), it));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by(|(a, _), (b, _)| {
            natord::compare(a.trim_end_matches(".rs"), b.trim_end_matches(".rs"))
        });
        for (name, entry) in entries {
            let (path, kind) = (entry.path(), entry.file_type()?);
            match name.rsplit_once('.').unwrap_or((&name, "")) {
                _ if name.starts_with('.') => {}
                _ if kind.is_dir() => listing.folders.push(path),
                _ if !kind.is_file() && path.exists() && !path.is_file() => {}
                (stem, "rs") => {
                    listing.owners.insert(stem.into());
                    listing.rust_files.push(path);
                }
                (stem, extension) if OTHER_LANGUAGES.contains(&extension) => {
                    // A script such as `test.py` is no owner of `test1.in`.
                    listing.owners.extend((!GENERIC_NAMES.contains(&stem)).then(|| stem.into()));
                }
                _ => listing.other_files.push(path),
            }
            listing.names.insert(name);
        }
        Ok(listing)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The names that start with `prefix`.
    pub(super) fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let later = self.names.range(prefix.to_owned()..).map(String::as_str);
        later.take_while(move |name| name.starts_with(prefix))
    }

    /// The cases in the folder itself.
    pub(super) fn cases(&self) -> Cases {
        let mut cases = Cases::default();
        self.all_cases().iter().for_each(|case| cases.push(case.clone()));
        cases
    }

    /// The same as one list, in which an input may lack its answer.
    pub(super) fn all_cases(&self) -> &[Case] {
        &self.sorted().all
    }

    /// The cases that are named after the solution `stem`.
    pub(super) fn cases_of(&self, stem: &str) -> Cases {
        self.sorted().by_owner.get(stem).cloned().unwrap_or_default()
    }

    /// The cases that are named after no solution.
    pub(super) fn unowned_cases(&self) -> &[Case] {
        &self.sorted().unowned
    }

    pub(super) fn unowned_list(&self) -> Option<&str> {
        self.sorted().unowned_list.as_deref()
    }

    fn sorted(&self) -> &SortedCases {
        self.cases.get_or_init(|| {
            let mut sorted =
                SortedCases { all: Cases::among(&self.other_files), ..Default::default() };
            for case in sorted.all.clone() {
                match self.owner_of(&case.name) {
                    Some(owner) => sorted.by_owner.entry(owner.into()).or_default().push(case),
                    None => sorted.unowned.extend(Some(case).filter(Case::has_answer)),
                }
            }
            sorted.unowned_list = list_of(&sorted.unowned);
            sorted
        })
    }

    /// The longest stem that `name` starts with, as in `a`, `a_1`, `a-big` and `a1`. Digits may not
    /// follow digits, so `10001` is no case of `1000`.
    fn owner_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let splits = name.char_indices().map(|(at, _)| at).chain([name.len()]).rev();
        let mut splits = splits.map(|at| name.split_at(at));
        let fitting = splits.find(|(stem, rest)| {
            let is_numbered = !stem.ends_with(is_digit) && rest.chars().all(is_digit);
            (!rest.starts_with(char::is_alphanumeric) || is_numbered) && self.owners.contains(*stem)
        });
        fitting.map(|(stem, _)| stem)
    }
}

/// Whether the name could be that of any problem's case, such as `sample-1`, `input` or `1`. Beside
/// a solution `stem` that is a number, a bare number is another problem's.
pub(super) fn is_generic(name: &str, stem: &str) -> bool {
    let letters: String = name.chars().filter(|it| it.is_alphabetic()).collect();
    let is_ordinal = letters.is_empty() && name.len() <= 2 && stem.parse::<u64>().is_err();
    is_ordinal || GENERIC_NAMES.contains(&&*letters.to_lowercase())
}

pub(super) fn list_of(cases: &[Case]) -> Option<String> {
    path_list(&cases.iter().filter_map(Case::input_path).collect::<Vec<_>>())
}
