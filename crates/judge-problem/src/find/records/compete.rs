//! A cargo-compete contest: its tables in the manifest, and where its test suites are.

use super::{Record, suite};
use crate::find::files::{Files, cannot_read, folder_of, nearest_file};
use crate::find::solution::Solution;
use crate::short_path;
use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use std::path::{Path, PathBuf};

const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// A binary or an example, as cargo-compete's table in its manifest describes it.
#[derive(Clone, Copy)]
pub(in crate::find) struct Binary<'a> {
    name: &'a str,
    /// The short name, such as `a`.
    pub(in crate::find) alias: &'a str,
    link: Option<&'a str>,
    package_dir: &'a Path,
}

impl<'a> Binary<'a> {
    pub(in crate::find) fn of(package: &'a Package, target: &'a Target) -> Option<Self> {
        let kind = if target.is_example() { "example" } else { "bin" };
        let tables = package.metadata["cargo-compete"][kind].as_object()?;
        // The key is the target's name or, in older packages, its alias.
        let mut tables = tables.get_key_value(&target.name).into_iter().chain(tables);
        let (key, table) =
            tables.find(|(key, table)| table["name"].as_str().unwrap_or(key) == target.name)?;
        Some(Self {
            name: &target.name,
            alias: table["alias"].as_str().unwrap_or(key),
            link: table["problem"].as_str().or(table["problem"]["url"].as_str()),
            package_dir: folder_of(package.manifest_path.as_ref()),
        })
    }

    /// Fills in a Liquid template from `compete.toml`. `None` if it holds anything but the
    /// variables that are known here, each with at most the filter `kebabcase`.
    fn suite_path(&self, template: &str) -> Option<PathBuf> {
        let mut pieces = template.split("{{");
        let mut path = pieces.next()?.to_owned();
        for piece in pieces {
            let (expression, text) = piece.split_once("}}")?;
            let (variable, filter) = expression.split_once('|').unwrap_or((expression, ""));
            let value = match variable.trim() {
                "manifest_dir" => self.package_dir.to_str()?,
                "bin_alias" | "problem" => self.alias,
                "bin_name" => self.name,
                _ => return None,
            };
            match filter.trim() {
                "" => path += value,
                "kebabcase" => path += &value.to_lowercase().replace('_', "-"),
                _ => return None,
            }
            path += text;
        }
        (!template.contains("{%")).then(|| path.into())
    }
}

pub(super) fn record(solution: &Solution, files: &Files) -> Result<Option<Record>> {
    let Some(binary) = solution.compete else { return Ok(None) };
    let link = binary.link.map(String::from);
    let mut record = Record { tool: "cargo-compete", link, ..Record::default() };
    let config_file = nearest_file(binary.package_dir, "compete.toml");
    let config = config_file.as_ref().map(|file| files.document(file)).transpose()?;
    let template = config.as_ref().and_then(|config| config["test-suite"].as_str());
    let base = config_file.as_deref().map_or(binary.package_dir, folder_of);
    let named = binary.suite_path(template.unwrap_or(USUAL_SUITE)).map(|path| base.join(path));
    // A contest that is older than the template still has its suites in the usual place.
    let usual = binary.suite_path(USUAL_SUITE).filter(|path| path.exists());
    match named.clone().filter(|path| path.exists()).or(usual).or(named) {
        Some(path) if path.exists() => {
            suite::read_into(&mut record, &path).with_context(|| cannot_read(&path))?;
            record.paths.push(path);
        }
        Some(path) => {
            record
                .notes
                .push(format!("cargo-compete's test suite {} is missing", short_path(&path)));
            record.paths.push(path);
        }
        None => {
            record.fault = Some(format!(
                "cannot tell where `test-suite` in {} leads; use only the variables manifest_dir, \
                 bin_alias and bin_name there, and the filter kebabcase",
                short_path(&base.join("compete.toml"))
            ))
        }
    }
    Ok(Some(record))
}
