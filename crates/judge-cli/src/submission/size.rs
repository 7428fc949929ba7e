//! Refuses a file that is over its judge's size limit, and names what takes the bytes.

use super::request::{Request, Submission};
use crate::terminal::grouped;
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_bundle::Size;
use judge_problem::Language;
use std::cmp::Reverse;

/// How many parts each list names.
const MOST_NAMED: usize = 5;

/// A part is named only if it takes at least one in this many of the file's bytes.
const LEAST_SHARE: usize = 50;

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
    let is_mostly_data = items.first().is_some_and(|item| {
        matches!(item.kind, "table" | "constants in") && item.bytes > source.len() / 2
    });
    let advice = match request.language {
        _ if is_mostly_data => {
            "compute the table when the program starts, or store only part of it"
        }
        Language::Rust if !request.minify => "try --minify",
        _ => "use less code",
    };
    let own_crate = request.problem.sources.binary.replace('-', "_");
    let mut lists = list("crates", &largest(|kind| kind == "crate"), &own_crate)
        + &list("items", &items, &own_crate);
    if items.iter().any(|item| item.kind == "constants in") {
        let tables = largest(|kind| kind == "source table");
        let names = tables.iter().map(|table| quoted(table, &own_crate)).join(", ");
        lists
            .extend((!names.is_empty()).then(|| format!("\nThe source's largest tables: {names}")));
    }
    let (size, judge, limit) = (grouped(source.len()), &request.judge().name, grouped(limit));
    bail!("the file has {size} bytes and {judge} takes {limit}; {advice}{lists}")
}

fn list(title: &str, parts: &[&Size], own_crate: &str) -> String {
    if parts.is_empty() {
        return String::new();
    }
    // A package's binary and its library may share a label.
    let totals = parts.iter().map(|it| (label(it, own_crate), it.bytes)).into_grouping_map().sum();
    let lines = (totals.into_iter().map(|(label, bytes)| (Reverse(bytes), label)).sorted())
        .map(|(Reverse(bytes), label)| format!("{:>11}  {label}", grouped(bytes)));
    format!("\nThe largest {title}, in bytes:\n{}", lines.format("\n"))
}

/// The solution's crate is not named, since a loose file's is generated.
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
