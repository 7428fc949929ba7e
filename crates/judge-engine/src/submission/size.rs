//! Refuses a file that is over its judge's size limit, and finds what takes the bytes.

use super::request::{Request, Submission};
use crate::{Error, Result};
use itertools::Itertools;
use judge_bundle::Size;
use judge_problem::Language;
use std::cmp::Reverse;

/// How many parts each list names.
const MOST_NAMED: usize = 5;

/// A part is named only if it takes at least one in this many of the file's bytes.
const LEAST_SHARE: usize = 50;

/// A file that is over its judge's limit. Each list has the largest first.
#[derive(Debug)]
pub struct TooLarge {
    pub judge: String,
    pub bytes: usize,
    pub limit: usize,
    /// Whether one table takes over half of it.
    pub is_mostly_data: bool,
    pub can_be_minified: bool,
    /// The bytes and the label of each large crate.
    pub crates: Vec<(usize, String)>,
    /// The bytes and the label of each large function, table, macro or type.
    pub items: Vec<(usize, String)>,
    /// The names of the tables in the source, where the file has merged them into constants.
    pub source_tables: Vec<String>,
}

pub(super) fn check(
    request: &Request,
    Submission { source, parts, .. }: &Submission,
) -> Result<()> {
    let Some(limit) = request.exceeded_limit(source) else { return Ok(()) };
    let largest = |is_wanted: fn(&str) -> bool| {
        let parts = parts.iter().filter(|it| it.bytes >= source.len() / LEAST_SHARE);
        parts.filter(|it| is_wanted(it.kind)).take(MOST_NAMED).collect_vec()
    };
    let items = largest(|kind| !matches!(kind, "crate" | "source table"));
    let own_crate = request.problem.sources.binary.replace('-', "_");
    let has_constants = items.iter().any(|item| item.kind == "constants in");
    let tables = largest(|kind| kind == "source table").into_iter().filter(|_| has_constants);
    Err(Error::TooLarge(Box::new(TooLarge {
        judge: request.judge().name.clone(),
        bytes: source.len(),
        limit,
        is_mostly_data: items.first().is_some_and(|item| {
            matches!(item.kind, "table" | "constants in") && item.bytes > source.len() / 2
        }),
        can_be_minified: request.language == Language::Rust && !request.minify,
        crates: labelled(&largest(|kind| kind == "crate"), &own_crate),
        items: labelled(&items, &own_crate),
        source_tables: tables.map(|table| quoted(table, &own_crate)).collect(),
    })))
}

fn labelled(parts: &[&Size], own_crate: &str) -> Vec<(usize, String)> {
    // A package's binary and its library may share a label.
    let totals = parts.iter().map(|it| (label(it, own_crate), it.bytes)).into_grouping_map().sum();
    let sorted = totals.into_iter().map(|(label, bytes)| (Reverse(bytes), label)).sorted();
    sorted.map(|(Reverse(bytes), label)| (bytes, label)).collect()
}

/// What to call a part. The solution's crate is not named, since a loose file's is generated.
fn label(part: &Size, own_crate: &str) -> String {
    match part.kind {
        "crate" if part.name.replace('-', "_") == own_crate => "the solution".into(),
        kind => format!("{kind} {}", quoted(part, own_crate)),
    }
}

fn quoted(Size { name, .. }: &Size, own_crate: &str) -> String {
    let inner = name.strip_prefix(own_crate).and_then(|rest| rest.strip_prefix("::"));
    format!("`{}`", inner.unwrap_or(name))
}
