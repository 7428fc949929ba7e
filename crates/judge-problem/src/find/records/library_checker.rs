//! A problem's folder in a clone of library-checker-problems, which `generate.py` fills.

use super::Record;
use crate::find::files::Files;
use crate::find::listing::Listing;
use crate::paths::quoted;
use crate::{Cases, short_path};
use anyhow::{Context, Result};
use std::env::consts::EXE_SUFFIX;
use std::num::NonZeroU64;
use std::path::Path;

pub(in crate::find) fn is_problem_folder(listing: &Listing) -> bool {
    listing.has("info.toml") && listing.has("checker.cpp")
}

pub(in crate::find) fn record(folder: &Path, files: &Files) -> Result<Record> {
    let (info_file, checker) = (folder.join("info.toml"), format!("checker{EXE_SUFFIX}"));
    let info = files.document(&info_file)?;
    let seconds =
        info["timelimit"].as_f64().filter(|seconds| *seconds > 0.0).with_context(|| {
            format!("{} needs a `timelimit`, as a number of seconds", short_path(&info_file))
        })?;
    let listing = files.listing(folder)?;
    let missing = ["in", "out", &checker].into_iter().find(|name| !listing.has(name));
    let fault = missing.map(|name| {
        format!(
            "{} is not generated yet; run `./generate.py -p {}` in that clone",
            short_path(&folder.join(name)),
            folder.file_name().unwrap_or_default().display()
        )
    });
    Ok(Record {
        tool: "Library Checker",
        time_limit_ms: NonZeroU64::new((seconds * 1000.0).round() as u64),
        checker: Some(quoted(&folder.join(&checker).display().to_string())),
        fault,
        cases: Cases::in_subfolders(folder, &["in", "out"])?,
        paths: vec![folder.into()],
        ..Record::default()
    })
}
