//! Refuses a file that is over its judge's size limit, and names what takes the bytes.

use super::request::{Part, Request, Submission};
use crate::terminal::grouped;
use anyhow::{Result, bail};
use itertools::Itertools;
use judge_problem::Language;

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
    let mut lists = list("crates", &largest(|kind| kind == "crate")) + &list("items", &items);
    if items.iter().any(|item| item.kind == "constants in") {
        let tables = largest(|kind| kind == "source table");
        let names = tables.iter().map(|table| format!("`{}`", table.name)).join(", ");
        lists
            .extend((!names.is_empty()).then(|| format!("\nThe source's largest tables: {names}")));
    }
    let (size, judge, limit) = (grouped(source.len()), &request.judge().name, grouped(limit));
    bail!("the file has {size} bytes and {judge} takes {limit}; {advice}{lists}")
}

fn list(title: &str, parts: &[&Part]) -> String {
    if parts.is_empty() {
        return String::new();
    }
    let line = |part: &&Part| format!("{:>11}  {} `{}`", grouped(part.bytes), part.kind, part.name);
    format!("\nThe largest {title}, in bytes:\n{}", parts.iter().map(line).format("\n"))
}
