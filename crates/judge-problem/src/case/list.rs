//! A problem's cases, each with a name and a snapshot of its own.

use super::data::Case;
use super::folder;
use crate::paths::path_list;
use crate::suggest::judge_command;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Cases {
    /// The cases in the order of their names, with `2` before `10`.
    pub cases: Vec<Case>,
    /// Inputs with no answer, which may not be meant as cases.
    pub lone_inputs: Vec<Case>,
    /// Files that are no part of a case.
    pub other_files: Vec<PathBuf>,
}

impl Cases {
    /// The cases in `folder` and its subfolders. A folder that is not there has none.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        Self::in_subfolders(folder, &[])
    }

    /// The cases in those subfolders of `folder` that are named, or in all of it if none is.
    pub(crate) fn in_subfolders(folder: &Path, subfolders: &[&str]) -> Result<Self> {
        let found = folder::search(folder, subfolders)
            .with_context(|| format!("cannot list the cases in {}", folder.display()))?;
        let mut all = Self { other_files: found.other_files, ..Self::default() };
        let mut names = BTreeSet::new();
        for (mut case, is_sure) in found.cases {
            let file = case.files().next().and_then(|file| file.strip_prefix(folder).ok());
            if let Some(file) = file.filter(|_| names.contains(&case.name)) {
                case.name = file.display().to_string();
            }
            make_unique(&mut case, &mut names);
            if is_sure { &mut all.cases } else { &mut all.lone_inputs }.push(case);
        }
        all.sort();
        Ok(all)
    }

    /// The cases among `files`, which lie in one folder and are mostly other things.
    pub(crate) fn among(files: &[PathBuf]) -> Vec<Case> {
        folder::pair_up(files)
    }

    /// Adds a case or, if it has no answer, a lone input.
    pub(crate) fn push(&mut self, case: Case) {
        if case.has_answer() { &mut self.cases } else { &mut self.lone_inputs }.push(case);
    }

    /// Adds all of `other`, whose names may still clash with those here.
    pub(crate) fn append(&mut self, other: Self) {
        self.cases.extend(other.cases);
        self.lone_inputs.extend(other.lone_inputs);
        self.other_files.extend(other.other_files);
    }

    /// Makes cases of the lone inputs that `is_case` accepts.
    pub fn adopt_lone_inputs(&mut self, is_case: impl Fn(&Case) -> bool) {
        self.cases.extend(self.lone_inputs.extract_if(.., |case| is_case(case)));
        self.sort();
    }

    /// Sets whether each input reaches the program as it was saved.
    pub(crate) fn set_raw(&mut self, is_raw: bool) {
        self.every_mut().for_each(|case| case.is_raw = is_raw);
    }

    /// The cases and the lone inputs, as one list.
    pub fn into_all(mut self) -> Vec<Case> {
        self.adopt_lone_inputs(|_| true);
        self.cases
    }

    /// What to say of the files that are not run. `argument` names the problem, if they have one.
    pub fn notes(&self, argument: &str) -> Vec<String> {
        let lone: Vec<_> = self.lone_inputs.iter().flat_map(Case::files).collect();
        let others: Vec<_> = self.other_files.iter().map(PathBuf::as_path).collect();
        let advice = match argument {
            "" => String::new(),
            _ => format!("; `{} accept {argument}` locks their output", judge_command()),
        };
        let notes = [
            path_list(&lone)
                .map(|files| format!("not run, for lack of an answer: {files}{advice}")),
            path_list(&others).map(|files| format!("not part of any case: {files}")),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Adds `other`, giving each case a name of its own. A file that two ways lead to is added once.
    pub(crate) fn add(&mut self, other: Self) {
        let mut names = self.every_mut().map(|case| case.name.clone()).collect();
        let mut inputs: HashSet<_> =
            self.every_mut().filter_map(|case| case.input_path().map(PathBuf::from)).collect();
        for (added, list) in
            [(other.cases, &mut self.cases), (other.lone_inputs, &mut self.lone_inputs)]
        {
            for mut case in added {
                if case.input_path().is_none_or(|input| inputs.insert(input.into())) {
                    make_unique(&mut case, &mut names);
                    list.push(case);
                }
            }
        }
        self.other_files.extend(other.other_files);
        self.sort();
    }

    /// Gives each case the path of its snapshot in `folder`. One that exists under the name that
    /// format version 1 gave it stays there, unless two cases had that name.
    pub(crate) fn assign_snapshots(&mut self, folder: &Path) {
        let old_stem =
            |case: &Case| case.lossy_name.as_ref().unwrap_or(&case.name).replace(['/', '\\'], "__");
        let mut users = BTreeMap::<_, usize>::new();
        self.every_mut().for_each(|case| *users.entry(old_stem(case)).or_default() += 1);
        for case in self.every_mut() {
            let (stem, old_stem) = (snapshot_stem(&case.name), old_stem(case));
            let [own, old] = [&stem, &old_stem].map(|stem| folder.join(format!("{stem}.snap")));
            let keeps_old = stem != old_stem && users[&old_stem] == 1 && !own.exists();
            case.snapshot = Some(if keeps_old && old.exists() { old } else { own });
        }
    }

    fn every_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        self.cases.iter_mut().chain(&mut self.lone_inputs)
    }

    fn sort(&mut self) {
        self.cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
    }
}

fn make_unique(case: &mut Case, names: &mut BTreeSet<String>) {
    let (wanted, mut number) = (case.name.clone(), 1);
    while !names.insert(case.name.clone()) {
        number += 1;
        case.name = format!("{wanted}~{number}");
    }
}

/// The stem of a case's snapshot, which differs for every name. `__` stands for `/`, as in insta, so whatever else could be read as
/// that is escaped.
fn snapshot_stem(name: &str) -> String {
    let is_ambiguous = ["__", "_/", "/_"].iter().any(|part| name.contains(part));
    let name = name.replace('%', "%25").replace('\\', "%5C");
    if is_ambiguous { name.replace('_', "%5F") } else { name }.replace('/', "__")
}

#[cfg(test)]
mod tests;
