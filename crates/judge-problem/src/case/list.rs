//! A problem's cases, each with a name and a snapshot of its own.

use super::data::Case;
use super::folder;
use crate::paths::path_list;
use crate::suggest::judge_command;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Cases {
    /// With `2` before `10`.
    pub cases: Vec<Case>,
    /// Inputs with no answer, which may not be meant as cases.
    pub lone_inputs: Vec<Case>,
    /// Files that are no part of a case.
    pub other_files: Vec<PathBuf>,
}

impl Cases {
    /// The cases in `folder` and its subfolders. A folder that is not there has none.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let found = folder::search(folder)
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

    /// The cases in a `folder` that is mostly other things, without those of its subfolders.
    pub fn directly_in(folder: &Path) -> Result<Vec<Case>> {
        folder::search_top(folder).with_context(|| format!("cannot list {}", folder.display()))
    }

    /// Makes cases of the lone inputs that `is_case` accepts.
    pub fn adopt_lone_inputs(&mut self, is_case: impl Fn(&Case) -> bool) {
        self.cases.extend(self.lone_inputs.extract_if(.., |case| is_case(case)));
        self.sort();
    }

    /// With the lone inputs too.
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

    pub(crate) fn add(&mut self, cases: impl Iterator<Item = Case>) {
        let mut names = self.every_mut().map(|case| case.name.clone()).collect();
        for mut case in cases {
            make_unique(&mut case, &mut names);
            self.cases.push(case);
        }
        self.sort();
    }

    /// A snapshot stays under the name that format version 1 gave it, unless two cases had that.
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

/// Different for every name. `__` stands for `/`, as in insta, so whatever else could be read as
/// that is escaped.
fn snapshot_stem(name: &str) -> String {
    let is_ambiguous = ["__", "_/", "/_"].iter().any(|part| name.contains(part));
    let name = name.replace('%', "%25").replace('\\', "%5C");
    if is_ambiguous { name.replace('_', "%5F") } else { name }.replace('/', "__")
}

#[cfg(test)]
mod tests;
