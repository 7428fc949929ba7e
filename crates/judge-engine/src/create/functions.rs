//! The first files of a function-style problem.

use anyhow::{Context, Result, ensure};
use judge_function::{Compiler, Stubs};
use judge_problem::Judge;
use judge_problem::short_path;
use std::fs;
use std::path::{Path, PathBuf};

/// A copy of the judge's `main`, and Rust that matches it.
pub(super) struct Grader {
    pub(super) file_name: String,
    pub(super) stubs: Stubs,
    /// The grader and its own headers, by their paths in the new crate.
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
}

impl Grader {
    pub(super) fn read(path: &Path, judge: &Judge) -> Result<Self> {
        let cache = tempfile::tempdir()?;
        let stubs = Stubs::of(path, &Compiler::of(judge, cache.path().into())?)?;
        let folder = std::path::absolute(path)?.with_file_name("");
        let copy = |file: &PathBuf| {
            let inner = file.strip_prefix(&folder).unwrap_or(file);
            ensure!(
                inner.is_relative() && inner.iter().all(|part| part != ".."),
                "the grader includes {}, which is outside its folder; move it in",
                short_path(file)
            );
            let bytes =
                fs::read(file).with_context(|| format!("cannot read {}", short_path(file)))?;
            Ok((inner.to_owned(), bytes))
        };
        let files = stubs.files.iter().map(copy).collect::<Result<_>>()?;
        Ok(Self {
            file_name: path.file_name().unwrap_or_default().display().to_string(),
            stubs,
            files,
        })
    }

    /// For the manifest. Only the statement tells a length, so each is left to the user.
    pub(super) fn open_lengths(&self) -> String {
        let lines = self.stubs.open_lengths.iter().map(|key| format!("# {key} = \"?\"\n"));
        let heading =
            "# Each array that is read needs its length, in terms of its function's parameters:\n";
        let heading = (!self.stubs.open_lengths.is_empty()).then(|| heading.to_owned());
        heading.into_iter().chain(lines).collect()
    }
}
