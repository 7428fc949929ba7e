//! Finds the cases in a folder and its subfolders.

use super::files::Case;
use super::naming::{self, Form, Label, Role};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct CaseFolder {
    /// With `2` before `10`.
    pub cases: Vec<Case>,
    /// Files that look like half of a case, but may be something else.
    pub strays: Vec<PathBuf>,
}

impl Case {
    /// The cases in `folder`. A folder that is not there has none.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        Ok(CaseFolder::read(folder, true)?.cases)
    }
}

impl CaseFolder {
    /// Unless the problem `needs_answers`, an input alone is a whole case.
    pub fn read(folder: &Path, needs_answers: bool) -> Result<Self> {
        let mut search = Search::default();
        match search.visit(folder, &[], &[]) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            other => {
                other.with_context(|| format!("cannot list the cases in {}", folder.display()))?
            }
        }
        let (mut found, mut names) = (Self::default(), BTreeSet::new());
        for (mut case, is_unmistakable) in search.groups.into_values() {
            let is_whole = !case.inputs.is_empty() && (case.has_answer() || !needs_answers);
            if !is_whole && !is_unmistakable {
                found.strays.extend(case.files().map(PathBuf::from));
                continue;
            }
            if !names.insert(case.name.clone()) {
                let file = case.files().next().and_then(|file| file.strip_prefix(folder).ok());
                case.name = file.unwrap_or(folder).display().to_string();
            }
            found.cases.push(case);
        }
        found.cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(found)
    }
}

#[derive(Default)]
struct Search {
    /// Each case's files, and whether they are surely meant as one.
    groups: BTreeMap<(Form, String), (Case, bool)>,
}

impl Search {
    /// `names` lead from the top to `folder`, and `above` are the real folders on the way.
    fn visit(&mut self, folder: &Path, names: &[String], above: &[PathBuf]) -> io::Result<()> {
        let real = folder.canonicalize()?;
        if above.contains(&real) {
            return Ok(());
        }
        let above = [above, &[real]].concat();
        let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(|entry| entry.file_name());
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            // Such as the `._NAME.in` that macOS leaves on shared drives.
            if name.starts_with('.') {
                continue;
            }
            if entry.file_type()?.is_file() || !path.is_dir() {
                if let Some(label) = naming::label(names, &name) {
                    self.add(label, path);
                }
            } else if !path.join("CACHEDIR.TAG").exists() {
                let names = [names, &[name]].concat();
                if self.visit(&path, &names, &above).is_err() {
                    // It fails as one case, whose input cannot be read.
                    let name = names.join("/") + "/";
                    let key = (Form::Folder, name.clone());
                    self.add(Label { role: Role::Input, key, name, is_unmistakable: true }, path);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, label: Label, path: PathBuf) {
        let (case, is_unmistakable) = self.groups.entry(label.key).or_default();
        *is_unmistakable |= label.is_unmistakable;
        if case.inputs.is_empty() {
            case.name = label.name;
        }
        match label.role {
            Role::Input => case.inputs.push(path),
            Role::Answer => case.answers.push(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;
    use std::fs;

    fn cases(files: &[&str]) -> (tempfile::TempDir, Vec<Case>) {
        let folder = tempfile::tempdir().unwrap();
        for file in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file).unwrap();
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

    #[rstest]
    #[case("more/deep/a.in", "more/deep/a.out", "more/deep/a")]
    #[case("B.IN.TXT", "B.OUT.TXT", "B")]
    #[case("input.txt", "output.txt", "input")]
    #[case("sample_input (1).txt", "sample_output (1).txt", "sample_input (1)")]
    #[case("Input1.TXT", "Output1.txt", "Input1")]
    #[case("in1.txt", "ans1.txt", "in1")]
    #[case("input2.txt", "expected_output2.txt", "input2")]
    #[case("7/input.txt", "7/expected.txt", "7/input")]
    #[case("a.input", "a.output", "a.input")]
    #[case("7/input", "7/output", "7/input")]
    #[case("in/cut-out.txt", "out/cut-out.txt", "cut-out")]
    #[case("abc/in/1.in", "abc/out/1.out", "abc/1")]
    #[case("input/input00.txt", "output/output00.txt", "input00")]
    fn each_form_is_a_case_as_a_pair_and_a_stray_alone(
        #[case] input: &str,
        #[case] answer: &str,
        #[case] name: &str,
    ) {
        let (_folder, found) = cases(&[input, answer, "main.txt", "input.py"]);
        let [case] = &found[..] else { panic!("{found:?}") };
        assert_eq!((&*case.name, &*case.answer().unwrap()), (name, answer.as_bytes()));
        assert!(case.input_path().unwrap().ends_with(input));

        let (folder, found) = cases(&[input]);
        assert!(found.is_empty());
        assert_eq!(
            CaseFolder::read(folder.path(), true).unwrap().strays,
            [folder.path().join(input)]
        );
        assert_eq!(CaseFolder::read(folder.path(), false).unwrap().cases.len(), 1);
    }

    #[test]
    fn two_forms_of_one_name_are_two_cases() {
        let (_folder, found) = cases(&["1.in", "1.out", "in/1.txt", "out/1.txt"]);
        assert_eq!(found.iter().map(|case| &*case.name).collect::<Vec<_>>(), ["1", "in/1.txt"]);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_a_folder_above_is_not_followed() {
        let (folder, _) = cases(&["more/a.in", "more/a.out"]);
        std::os::unix::fs::symlink("..", folder.path().join("more/up")).unwrap();
        assert_eq!(Case::all_in(folder.path()).unwrap().len(), 1);
    }
}
