//! The file `.cph/NAME.rs_HASH.prob` that CPH, the VS Code extension, writes beside a solution.

use super::Record;
use crate::find::files::{Files, cannot_read, folder_of};
use crate::find::solution::Solution;
use crate::{Case, Data, path_list, text};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    /// For a problem that was typed in, this is the solution's path.
    #[serde(default)]
    url: String,
    #[serde(default)]
    src_path: PathBuf,
    #[serde(default)]
    interactive: bool,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Test>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

impl Document {
    fn link(&self) -> Option<&str> {
        Some(&*self.url).filter(|url| url.starts_with("http"))
    }
}

pub(super) fn record(solution: &Solution, files: &Files) -> Result<Option<Record>> {
    let file = solution.main_file;
    let paths = documents_of(file, files)?;
    let read =
        |path: &PathBuf| -> Result<Document> { Ok(serde_json::from_str(&text::read(path)?)?) };
    let documents = paths.iter().map(|path| read(path).with_context(|| cannot_read(path)));
    // There are several once the folder has been moved or cloned, since the hash is of the
    // solution's whole path. One that was written for this very path is the current one.
    let documents = documents.collect::<Result<Vec<_>>>()?;
    let documents = documents.iter().max_set_by_key(|document| document.src_path == file);
    let Some(first) = documents.iter().min_by_key(|it| it.link().is_none()) else {
        return Ok(None);
    };
    ensure!(
        documents.iter().filter_map(|document| document.link()).all_equal(),
        "CPH has stored different problems for this file; delete all but one of {}",
        path_list(&paths.iter().map(PathBuf::as_path).collect_vec()).unwrap_or_default()
    );
    let whole = |limit: Option<f64>| NonZeroU64::new(limit?.ceil() as u64);
    let mut record = Record {
        tool: "CPH",
        link: first.link().map(String::from),
        time_limit_ms: whole(first.time_limit),
        memory_limit_mb: whole(first.memory_limit),
        is_interactive: first.interactive,
        ..Record::default()
    };
    // An interactive problem's samples are halves of a dialogue, and no inputs.
    let tests = documents.iter().filter(|it| !it.interactive).flat_map(|it| &it.tests).unique();
    let tests =
        tests.filter(|test| !(test.input.trim().is_empty() && test.output.trim().is_empty()));
    for (number, Test { input, output }) in (1..).zip(tests) {
        let answer = (!output.trim().is_empty()).then(|| Data::Text(output.as_str().into()));
        let input = Data::Text(input.as_str().into());
        record.cases.push(Case::new(format!("cph{number}"), input, answer));
    }
    record.paths = paths;
    Ok(Some(record))
}

/// Older versions put a dot before the name.
fn documents_of(file: &Path, files: &Files) -> Result<Vec<PathBuf>> {
    if !files.listing(folder_of(file))?.has(".cph") {
        return Ok(Vec::new());
    }
    let folder = file.with_file_name(".cph");
    let (listing, name) = (files.listing(&folder)?, file.file_name().unwrap_or_default().display());
    let prefixes = [format!("{name}_"), format!(".{name}_")];
    let names = prefixes.iter().flat_map(|prefix| listing.starting_with(prefix));
    Ok(names.filter(|name| name.ends_with(".prob")).map(|name| folder.join(name)).collect())
}
