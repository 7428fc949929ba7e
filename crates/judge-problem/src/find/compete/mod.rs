//! Reads a cargo-compete contest in place, and never writes to it.

mod suite;

use super::link;
use crate::find::workspace::Entry;
use crate::{Judges, Problem, short_path};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::Path;

/// The binary's short name, such as `a`.
pub(super) fn alias<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    table_of(entry).map(|(key, table)| table["alias"].as_str().unwrap_or(key))
}

/// Adds what cargo-compete knows of the binary, except where the problem has its own setting.
pub(super) fn add_to(problem: &mut Problem, entry: &Entry, judges: &Judges) -> Result<()> {
    let Some(((_, table), alias)) = table_of(entry).zip(alias(entry)) else { return Ok(()) };
    let link = table["problem"].as_str().or(table["problem"]["url"].as_str());
    problem.settings.url = problem.settings.url.take().or(link.map(String::from));
    let linked = link.and_then(|link| link::judge_of_site(link, judges));
    if let Some(judge) = linked.filter(|_| problem.settings.judge.is_none()) {
        problem.judge = judge.clone();
    }

    let path = entry.folder().join("testcases").join(format!("{alias}.yml"));
    if let Some(config) = config_that_moves_suites(entry.folder()) {
        let usual = short_path(&path);
        problem.notes.push(format!(
            "{config} moves the test suites (`test-suite`), and only {usual} is read"
        ));
    } else if !path.exists() {
        problem.notes.push(format!("cargo-compete's test suite {} is missing", short_path(&path)));
    }
    if path.exists() {
        suite::add_to(problem, &path)
            .with_context(|| format!("cannot read {}", short_path(&path)))?;
    }
    problem.cases_file = Some(path);
    Ok(())
}

/// The key is the binary's name or, in older packages, its alias.
fn table_of<'a>(entry: &Entry<'a>) -> Option<(&'a str, &'a Value)> {
    let tables = entry.package.metadata["cargo-compete"]["bin"].as_object()?.iter();
    let mut tables = tables.map(|(key, table)| (key.as_str(), table));
    tables.find(|(key, table)| table["name"].as_str().unwrap_or(key) == entry.binary.name)
}

fn config_that_moves_suites(package: &Path) -> Option<String> {
    let path =
        package.ancestors().map(|folder| folder.join("compete.toml")).find(|it| it.is_file())?;
    let config: Value = toml::from_str(&fs::read_to_string(&path).ok()?).ok()?;
    let template = config["test-suite"].as_str()?.replace(' ', "").replace("|kebabcase", "");
    (template != "{{manifest_dir}}/testcases/{{bin_alias}}.yml").then(|| short_path(&path))
}
