//! A folder of cases: `NAME.in`, with `NAME.out` or `NAME.ans`.

use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A case that cannot be judged, whatever the program does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BrokenCase(pub(crate) String);

/// The files of one name. A missing or doubled one is an error only once it is asked for, so
/// that the other cases still run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

impl Case {
    /// The cases in `folder`, with `2` before `10`. A folder that is not there has none.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let entries = match folder.read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => {
                other.with_context(|| format!("cannot list the cases in {}", folder.display()))?
            }
        };
        let mut cases = BTreeMap::<String, Self>::new();
        for entry in entries {
            let entry = entry?;
            let file_name = entry.file_name().to_string_lossy().into_owned();
            // Notepad adds `.txt`, and macOS leaves `._NAME.in` on shared drives.
            let file_name = file_name.strip_suffix(".txt").unwrap_or(&file_name);
            let Some((name, extension)) = file_name.rsplit_once('.') else { continue };
            let extension = extension.to_lowercase();
            if file_name.starts_with('.') || !["in", "out", "ans"].contains(&&*extension) {
                continue;
            }
            let case = cases.entry(name.into()).or_default();
            case.name = name.into();
            let files = if extension == "in" { &mut case.inputs } else { &mut case.answers };
            files.push(entry.path());
            files.sort();
        }
        let mut cases: Vec<_> = cases.into_values().collect();
        cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(cases)
    }

    pub fn input_path(&self) -> Result<&Path, BrokenCase> {
        self.only(&self.inputs, "input", "in")
    }

    pub fn answer(&self) -> Result<Vec<u8>, BrokenCase> {
        let path = self.only(&self.answers, "answer", "out")?;
        fs::read(path)
            .map_err(|error| BrokenCase(format!("cannot read {}: {error}", path.display())))
    }

    /// Every file of this case.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().chain(&self.answers).map(PathBuf::as_path)
    }

    fn only<'a>(
        &self,
        files: &'a [PathBuf],
        kind: &str,
        extension: &str,
    ) -> Result<&'a Path, BrokenCase> {
        let name = &self.name;
        match files {
            [file] => Ok(file),
            [] => {
                let folder = self.files().next().and_then(|file| file.parent()?.file_name());
                let folder = folder.unwrap_or_default().display();
                Err(BrokenCase(format!(
                    "the {kind} file is missing; add {folder}/{name}.{extension}, or delete the case"
                )))
            }
            [first, second, ..] => {
                let [first, second] =
                    [first, second].map(|file| file.file_name().unwrap_or_default().display());
                Err(BrokenCase(format!(
                    "both {first} and {second} could be the {kind}; delete one"
                )))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(files: &[&str]) -> (tempfile::TempDir, Vec<Case>) {
        let folder = tempfile::tempdir().unwrap();
        for file in files {
            fs::write(folder.path().join(file), file).unwrap();
        }
        let cases = Case::all_in(folder.path()).unwrap();
        (folder, cases)
    }

    #[test]
    fn pairs_are_found_however_they_were_saved() {
        let files =
            ["10.in", "10.ans", "2.IN", "2.out.txt", "a.b.in", "a.b.out", "._2.in", "notes.txt"];
        let (_folder, cases) = cases(&files);
        assert!(cases.iter().all(|case| case.input_path().is_ok()));
        let answers: Vec<_> = cases.iter().map(|case| case.answer().unwrap()).collect();
        assert_eq!(answers, [&b"2.out.txt"[..], b"10.ans", b"a.b.out"]);
    }

    #[test]
    fn a_missing_or_doubled_file_is_an_error() {
        let (_folder, cases) = cases(&["a.in", "b.out", "c.in", "c.out", "c.ans"]);
        assert!(cases[0].answer().unwrap_err().to_string().contains("/a.out"));
        assert!(cases[1].input_path().unwrap_err().to_string().contains("/b.in"));
        assert!(cases[2].answer().unwrap_err().to_string().contains("both c.ans and c.out"));
    }
}
