//! The README beside a lone solution, as BaekjoonHub commits one.

use super::Record;
use crate::find::files::{Files, cannot_read};
use crate::find::link;
use crate::find::solution::Solution;
use crate::{Judges, text};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::fs::File;
use std::io::Read;

const NAMES: [&str; 3] = ["README.md", "Readme.md", "readme.md"];

pub(super) fn record(
    solution: &Solution,
    files: &Files,
    judges: &Judges,
) -> Result<Option<Record>> {
    for folder in solution.own_folders(files)? {
        let listing = files.listing(folder)?;
        let Some(name) = NAMES.iter().find(|name| listing.has(name)) else { continue };
        // Links are ASCII, so the rest may be in any encoding.
        let (path, mut bytes) = (folder.join(name), Vec::new());
        let read = File::open(&path).and_then(|file| text::decoded(file).read_to_end(&mut bytes));
        read.with_context(|| cannot_read(&path))?;
        let text = String::from_utf8_lossy(&bytes);
        let links = link::problem_links(&text, judges).unique().collect_vec();
        // An index of solutions tells at most their judge.
        let sites = links.iter().map(|link| link::judge_of_site(link, judges).map(|it| &it.name));
        if !links.is_empty() && sites.into_iter().all_equal() {
            return Ok(Some(Record {
                tool: "README",
                link: links.iter().exactly_one().ok().cloned(),
                site: links.first().cloned(),
                paths: vec![path],
                ..Record::default()
            }));
        }
    }
    Ok(None)
}
