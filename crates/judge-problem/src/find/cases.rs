//! Finds the cases that lie outside a problem's own data folder.

use super::files::{Files, folder_of, stem_of};
use super::listing::{is_generic, list_of};
use super::pattern;
use super::records::{Record, library_checker};
use super::solution::Solution;
use crate::{Case, Cases, short_path};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

/// Where oj and atcoder-cli put the cases that they download.
const DOWNLOAD_FOLDERS: [&str; 2] = ["test", "tests"];

/// The cases beside the solution, and those that oj has downloaded for it. `cases_dir` is where the
/// user is told to move any that have no clear owner.
pub(super) fn beside(solution: &Solution, cases_dir: &Path, files: &Files) -> Result<Record> {
    let (folder, stem) = (folder_of(solution.main_file), stem_of(solution.main_file));
    let (listing, own_folders) = (files.listing(folder)?, solution.own_folders(files)?);
    let mut record = Record { cases: listing.cases_of(&stem), ..Record::default() };
    // A loose `NAME.in` needs its answer. Beside a binary, it may be only a scratch file.
    match solution.package {
        None => record.cases.adopt_lone_inputs(|case| {
            case.name == stem
                && case.input_path().is_some_and(|it| it.extension() != Some("txt".as_ref()))
        }),
        Some(_) => record.cases.lone_inputs.retain(|case| case.name != stem),
    }

    let mut unowned = listing.unowned_list().map(String::from);
    for &own in &own_folders {
        let listing = files.listing(own)?;
        let (generic, rest): (Vec<_>, Vec<_>) =
            listing.unowned_cases().iter().cloned().partition(|it| is_generic(&it.name, &stem));
        record.cases.cases.extend(generic);
        if own == folder {
            unowned = list_of(&rest);
        }
        for downloads in DOWNLOAD_FOLDERS.map(|name| own.join(name)) {
            if downloads.is_dir() {
                record.cases.append(files.listing(&downloads)?.cases());
                record.paths.push(downloads);
            }
        }
    }
    if own_folders.is_empty() && record.cases.cases.is_empty() && !cases_dir.exists() {
        let around = files.listing(solution.folder())?;
        let shared = DOWNLOAD_FOLDERS.iter().filter(|name| around.has(name));
        let shared = shared.map(|name| solution.folder().join(name));
        let listings = shared.filter_map(|downloads| files.listing(&downloads).ok());
        unowned =
            listings.into_iter().find_map(|it| it.unowned_list().map(String::from)).or(unowned);
    }
    record.notes.extend(unowned.map(|inputs| {
        let place = short_path(cases_dir);
        format!("not run: {inputs}; move such cases into {place}/ if they are this problem's")
    }));
    Ok(record)
}

/// The cases that the setting `cases` names: a record for each folder that `pattern` matches, and
/// one for all the files that it matches.
pub(super) fn at_pattern(
    base: &Path,
    pattern: &Path,
    id: &str,
    files: &Files,
) -> Result<Vec<Record>> {
    let paths = pattern::expand(base, pattern, id, files)?;
    let (folders, chosen): (BTreeSet<_>, BTreeSet<_>) =
        paths.into_iter().partition(|it| it.is_dir());
    let mut records = Vec::new();
    for folder in folders {
        records.push(match library_checker::is_problem_folder(&*files.listing(&folder)?) {
            true => library_checker::record(&folder, files)?,
            false => Record {
                cases: Cases::in_folder(&folder)?,
                paths: vec![folder],
                ..Record::default()
            },
        });
    }
    let mut record = Record::default();
    for folder in chosen.iter().map(|file| folder_of(file)).collect::<BTreeSet<_>>() {
        let is_chosen = |case: &&Case| case.files().any(|file| chosen.contains(file));
        let listing = files.listing(folder)?;
        listing
            .all_cases()
            .iter()
            .filter(is_chosen)
            .for_each(|case| record.cases.push(case.clone()));
    }
    records.extend((!chosen.is_empty()).then_some(record));
    Ok(records)
}
