//! A scratch tree of files, and what is found in it.

use judge_problem::Problem;
use judge_problem::find::{Finder, Found, Overrides};
use std::fs;
use std::path::PathBuf;

pub(crate) const MAIN: &str = "fn main() {}";

pub(crate) struct Tree {
    _folder: tempfile::TempDir,
    pub(crate) root: PathBuf,
    pub(crate) overrides: Overrides,
}

impl Tree {
    pub(crate) fn of(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let tree = Self { _folder: folder, root, overrides: Overrides::default() };
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes `STEM.in` and `STEM.out` for each of `stems`.
    pub(crate) fn samples(&self, stems: &[&str]) {
        for stem in stems {
            self.write(&format!("{stem}.in"), "1 2\n");
            self.write(&format!("{stem}.out"), "3\n");
        }
    }

    /// Writes a manifest, with `more` after its `[package]` table.
    pub(crate) fn package(&self, folder: &str, name: &str, more: &str) {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n{more}");
        self.write(&format!("{folder}/Cargo.toml"), manifest);
    }

    pub(crate) fn finder(&self) -> Finder {
        Finder::in_folder(&self.root)
    }

    /// What `words` select. One that starts with `./` is a path from the root.
    pub(crate) fn select(&self, words: &[&str]) -> Result<Vec<Found>, String> {
        let whole = |word: &&str| word.replacen("./", &format!("{}/", self.root.display()), 1);
        let words: Vec<_> = words.iter().map(whole).collect();
        self.finder()
            .select(&words, &self.overrides)
            .map_err(|error| self.shown(format!("{error:#}")))
    }

    pub(crate) fn problem(&self, word: &str) -> Problem {
        let [found] = self.select(&[word]).unwrap().try_into().ok().expect("one problem");
        found.problem.unwrap()
    }

    pub(crate) fn names(&self, words: &[&str]) -> Vec<String> {
        self.select(words).unwrap().into_iter().map(|found| self.shown(found.name)).collect()
    }

    /// Each problem below the root as `NAME JUDGE (SOURCE) [CASES]`, or as its error.
    pub(crate) fn list(&self) -> Vec<String> {
        let row = |problem: Problem| {
            let cases: Vec<_> = problem.cases()?.cases.into_iter().map(|case| case.name).collect();
            let source = problem.judge_source.unwrap_or("-");
            anyhow::Ok(format!("{} ({source}) [{}]", problem.judge.name, cases.join(" ")))
        };
        let line = |found: Found| {
            let rest =
                found.problem.and_then(row).unwrap_or_else(|error| format!("error: {error:#}"));
            self.shown(format!("{} {rest}", found.name))
        };
        self.select(&[]).unwrap().into_iter().map(line).collect()
    }

    /// `text` without the root's path.
    pub(crate) fn shown(&self, text: impl ToString) -> String {
        text.to_string().replace(&format!("{}/", self.root.display()), "")
    }
}
