//! The records of submitted files that releases with format version 1 kept, so that an upgrade
//! neither renames their files nor leaves outdated ones.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
pub(super) struct OldRecord {
    digest: u64,
    sources: BTreeMap<PathBuf, Option<u64>>,
}

impl OldRecord {
    /// The record of `file`, if that is still as it was written.
    pub(super) fn of_untouched(file: &Path, target_dir: &Path) -> Option<Self> {
        let key = digest(file.canonicalize().ok()?.as_os_str().as_encoded_bytes());
        let record = fs::read(target_dir.join(format!("judge/written/{key:016x}.json"))).ok()?;
        serde_json::from_slice(&record)
            .ok()
            .filter(|record: &Self| digest_of_file(file) == Some(record.digest))
    }

    pub(super) fn first_change(&self) -> Option<&Path> {
        self.sources
            .iter()
            .find(|&(path, &known)| digest_of_file(path) != known)
            .map(|(path, _)| &**path)
    }
}

fn digest_of_file(path: &Path) -> Option<u64> {
    fs::read(path).ok().map(|bytes| digest(&bytes))
}

fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
