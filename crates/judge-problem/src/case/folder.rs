//! Pairs the files of a folder and its subfolders into cases.

use super::data::{Case, Data};
use super::naming::{self, Form, Half, Label};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Found {
    /// The cases, each with whether it is surely meant as one.
    pub(super) cases: Vec<(Case, bool)>,
    pub(super) other_files: Vec<PathBuf>,
}

/// Searches `folder` or, if any `subfolders` are named, only those.
pub(super) fn search(folder: &Path, subfolders: &[&str]) -> io::Result<Found> {
    let mut search = Search { subfolders, ..Search::default() };
    match search.visit(folder, &[], &[]) {
        // A link that leads nowhere is an error, since its cases would silently go missing.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.is_symlink() => {}
        other => other?,
    }
    let mut found = Found { cases: Vec::new(), other_files: search.other_files };
    // An input without its answer, beside an answer without its input, is a misnamed pair.
    let forms_where = |fits: fn(&Case) -> bool| -> BTreeSet<Form> {
        search
            .groups
            .iter()
            .filter(|(_, (case, _))| fits(case))
            .map(|((form, _), _)| *form)
            .collect()
    };
    let misnamed = &forms_where(|it| it.inputs.is_empty()) & &forms_where(|it| !it.has_answer());
    for ((form, _), (case, is_unmistakable)) in search.groups {
        let is_unmistakable = is_unmistakable || misnamed.contains(&form);
        if case.inputs.is_empty() && !is_unmistakable {
            found.other_files.extend(case.files().map(PathBuf::from));
        } else {
            let is_sure = is_unmistakable || case.has_answer();
            found.cases.push((case, is_sure));
        }
    }
    found.other_files.sort();
    Ok(found)
}

/// The cases among `files`, which lie in one folder.
pub(super) fn pair_up(files: &[PathBuf]) -> Vec<Case> {
    let mut search = Search::default();
    for file in files {
        let name = escaped(file.file_name().unwrap_or_default());
        if let Some(label) = naming::label(&[], &name) {
            search.add(label, file.clone(), None);
        }
    }
    // Alone, a `NAME.out` or a `1000` may be a compiled program.
    let is_case = |(case, is_unmistakable): &(Case, bool)| {
        !case.inputs.is_empty() && (*is_unmistakable || case.has_answer())
    };
    search.groups.into_values().filter(is_case).map(|(case, _)| case).collect()
}

#[derive(Default)]
struct Search<'a> {
    /// If there are any, the only entries of the top folder that are searched.
    subfolders: &'a [&'a str],
    /// Each case's files, and whether one of them can only be meant as half of a case.
    groups: BTreeMap<(Form, String), (Case, bool)>,
    other_files: Vec<PathBuf>,
}

impl Search<'_> {
    /// Adds all that is below `folder`. `names` lead from the top to `folder`, and `above` are the real folders on the way.
    fn visit(&mut self, folder: &Path, names: &[OsString], above: &[PathBuf]) -> io::Result<()> {
        let real = folder.canonicalize()?;
        if above.contains(&real) {
            return Ok(());
        }
        let above = [above, &[real]].concat();
        let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        if names.is_empty() && !self.subfolders.is_empty() {
            entries.retain(|entry| self.subfolders.iter().any(|name| entry.file_name() == *name));
        }
        entries.sort_by_cached_key(|entry| entry.file_name());
        for entry in entries {
            let (path, names) = (entry.path(), [names, &[entry.file_name()]].concat());
            // Hidden files are skipped, such as the `._NAME.in` that macOS leaves on shared drives.
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type()?.is_file() || !path.is_dir() {
                self.add_file(path, &names);
            } else if !path.join("CACHEDIR.TAG").exists()
                && self.visit(&path, &names, &above).is_err()
            {
                self.add_unreadable(path, &names);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, names: &[OsString]) {
        let label_by = |to_text: fn(&OsStr) -> String| {
            let names: Vec<_> = names.iter().map(|name| to_text(name)).collect();
            names.split_last().and_then(|(file, folders)| naming::label(folders, file))
        };
        match label_by(escaped) {
            Some(label) => {
                let is_lossy = names.iter().any(|name| name.to_str().is_none());
                let lossy = is_lossy.then(|| label_by(|name| name.to_string_lossy().into()));
                self.add(label, path, lossy.flatten().map(|label| label.name));
            }
            None if !path.exists() => self.add_unreadable(path, names),
            None if is_expected_beside_cases(&path) => {}
            None => self.other_files.push(path),
        }
    }

    /// A folder that cannot be listed, or a link that leads nowhere, fails as one case.
    fn add_unreadable(&mut self, path: PathBuf, names: &[OsString]) {
        let name: String = names.iter().map(|name| escaped(name) + "/").collect();
        let key = (Form::Folder, name.clone());
        self.add(Label { half: Half::Input, key, name, is_unmistakable: true }, path, None);
    }

    fn add(&mut self, label: Label, path: PathBuf, lossy_name: Option<String>) {
        let (case, is_unmistakable) = self.groups.entry(label.key).or_default();
        *is_unmistakable |= label.is_unmistakable;
        if case.inputs.is_empty() {
            (case.name, case.lossy_name) = (label.name, lossy_name);
        }
        match label.half {
            Half::Input => case.inputs.push(Data::File(path)),
            Half::Answer => case.answers.push(Data::File(path)),
        }
    }
}

/// The name as text. Bytes that are not UTF-8, as in a CP949 name, become `%B0`, so that two names stay different.
fn escaped(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    let pieces = chunks.flat_map(|chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("%{byte:02X}"));
        [chunk.valid().to_owned()].into_iter().chain(invalid)
    });
    pieces.collect()
}

/// Whether the file is a README or a snapshot.
fn is_expected_beside_cases(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with("readme") || name.ends_with(".snap")
}
