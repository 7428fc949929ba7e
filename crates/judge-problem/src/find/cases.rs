//! Finds the cases that lie outside a problem's own data folder.

use super::files::{Files, folder_of, stem_of};
use super::listing::{is_generic, list_of};
use super::pattern;
use super::records::{Record, library_checker};
use super::solution::Solution;
use crate::{Case, Cases, Problem, short_path};
use anyhow::Result;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::Path;

/// Where oj and atcoder-cli put the cases that they download.
const DOWNLOAD_FOLDERS: [&str; 2] = ["test", "tests"];

/// The cases beside the solution, and those that oj has downloaded for it. A note names any that
/// have no clear owner.
pub(super) fn beside(solution: &Solution, problem: &Problem, files: &Files) -> Result<Record> {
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

    // Editors send a run's output to `output.txt`, which is then no answer. SWEA, the judge that
    // numbers its cases, gives its samples these very names.
    let is_scratch = |case: &Case| {
        !problem.judge.numbered_cases && ["in", "input"].contains(&&*case.name.to_lowercase())
    };
    let mut left_out = Vec::new();
    for &own in &own_folders {
        for case in files.listing(own)?.unowned_cases() {
            let is_own = is_generic(&case.name, &stem) && !is_scratch(case);
            if is_own { &mut record.cases.cases } else { &mut left_out }.push(case.clone());
        }
        for downloads in DOWNLOAD_FOLDERS.iter().map(|name| own.join(name)).filter(|it| it.is_dir())
        {
            let listing = files.listing(&downloads)?;
            record.cases.append(listing.cases());
            // These may be sorted by problem, in a folder whose solution is rewritten for each.
            let below = listing.folders.iter().filter_map(|it| Cases::in_folder(it).ok());
            left_out.extend(below.flat_map(|it| it.cases).filter(Case::has_answer));
            record.paths.push(downloads);
        }
    }

    let mut lists = Vec::from_iter(list_of(&left_out));
    if !own_folders.contains(&folder) {
        lists.extend(listing.unowned_list().map(String::from));
    }
    if record.cases.cases.is_empty() && !problem.cases_dir.exists() {
        let shared =
            [folder, solution.folder()].into_iter().dedup().filter(|it| !own_folders.contains(it));
        let downloads = shared.flat_map(|it| DOWNLOAD_FOLDERS.map(|name| it.join(name)));
        let listings = downloads.filter_map(|it| files.listing(&it).ok());
        lists.extend(listings.filter_map(|it| it.unowned_list().map(String::from)));
    }
    record.notes.extend(lists.into_iter().map(|inputs| {
        let place = short_path(&problem.cases_dir);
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
    let (mut record, mut unpaired) = (Record::default(), chosen.clone());
    for folder in chosen.iter().map(|file| folder_of(file)).collect::<BTreeSet<_>>() {
        let listing = files.listing(folder)?;
        let is_chosen = |case: &&Case| case.files().any(|file| chosen.contains(file));
        for case in listing.all_cases().iter().filter(is_chosen) {
            case.files().for_each(|file| _ = unpaired.remove(file));
            record.cases.push(case.clone());
        }
    }
    record.cases.other_files.extend(unpaired);
    records.extend((!chosen.is_empty()).then_some(record));
    Ok(records)
}
