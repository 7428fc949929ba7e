//! Turns a statement's table of samples into cases: a column for each parameter, then the result.

use crate::model::{CppFunction, CppType, Kind, RustFunction, RustType, Scalar, match_key};
use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use serde_json::Value;

/// What statements call the last column.
const RESULT_TITLES: [&str; 6] = ["answer", "output", "result", "return", "결과", "답"];
const LONGEST_SHOWN_CELL: usize = 40;

#[derive(Debug, PartialEq)]
pub struct Sample {
    /// One JSON value per line.
    pub input: String,
    pub answer: String,
}

/// The parameters of `solution`, and then its result.
pub struct Columns(Vec<Column>);

struct Column {
    name: String,
    cpp: CppType,
    rust: RustType,
}

impl Columns {
    pub(crate) fn new(cpp: &CppFunction, rust: &RustFunction) -> Self {
        let params = cpp.params.iter().zip(&rust.params).map(|(cpp, rust)| Column {
            name: rust.plain_name().into(),
            cpp: cpp.ty.clone(),
            rust: rust.ty.clone(),
        });
        let result =
            Column { name: "result".into(), cpp: cpp.result.clone(), rust: rust.result.clone() };
        Self(params.chain([result]).collect())
    }

    /// Reads a table with tabs or in Markdown, with or without its heading.
    pub fn samples(&self, table: &str) -> Result<Vec<Sample>> {
        let table = table.replace('\u{a0}', " ").replace(['\u{feff}', '\u{200b}'], "");
        let rows = table
            .split(['\n', '\r'])
            .map(cells)
            .filter(|row| !row.iter().all(|cell| is_rule(cell)));
        let mut rows = rows.skip_while(|row| is_title(row)).peekable();
        if let Some(heading) = rows.next_if(|row| self.is_heading(row)) {
            self.check_order(&heading)?;
        } else if let Some(first) = rows.peek().filter(|row| row.iter().all(|cell| is_name(cell))) {
            self.sample(first, "row 1")
                .map_err(|error| anyhow!("{error}. If that row is the heading, leave it out"))?;
        }
        let samples =
            rows.enumerate().map(|(index, row)| self.sample(&row, &format!("row {}", index + 1)));
        let samples: Vec<_> = samples.try_collect()?;
        ensure!(!samples.is_empty(), "the table has no rows; {}", self.expectation());
        Ok(samples)
    }

    /// Checks a case that has a line for each parameter.
    pub fn check(&self, input: &str, answer: &str) -> Result<()> {
        let clean = |text: &str| text.replace(['\u{a0}', '\u{feff}'], " ");
        let lines = clean(input)
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(String::from)
            .collect_vec();
        let params = self.0.len() - 1;
        ensure!(
            lines.len() == params,
            "the input needs one line for each of the {params} parameters, and has {}",
            lines.len()
        );
        let cells = lines.into_iter().chain(Some(clean(answer)).filter(|it| !it.trim().is_empty()));
        self.0.iter().zip(cells).try_for_each(|(column, cell)| column.check(&cell, "the case"))
    }

    fn sample(&self, row: &[String], place: &str) -> Result<Sample> {
        ensure!(
            row.len() == self.0.len(),
            "{place} has {} {}; {}",
            row.len(),
            if row.len() == 1 { "cell" } else { "cells" },
            self.expectation()
        );
        for (index, (column, cell)) in self.0.iter().zip(row).enumerate() {
            column.check(cell, &format!("{place}, column {}", index + 1))?;
        }
        let mut lines = row.iter().map(|cell| format!("{cell}\n"));
        Ok(Sample { answer: lines.next_back().unwrap_or_default(), input: lines.collect() })
    }

    fn expectation(&self) -> String {
        let names = self.0.iter().map(|column| &column.name).join(", ");
        format!("`solution` needs {} cells ({names}), with tabs or `|` between them", self.0.len())
    }

    /// A row of strings that lack their quotes must not pass for one.
    fn is_heading(&self, row: &[String]) -> bool {
        let has_title =
            row.last().is_some_and(|last| RESULT_TITLES.contains(&&*last.to_lowercase()));
        let has_other_types = self.0.iter().any(|column| column.cpp != CppType::String);
        let has_param = self.0.iter().zip(row).any(|(column, cell)| column.is_named(cell));
        row.iter().all(|cell| is_name(cell)) && (has_title || has_other_types || has_param)
    }

    fn check_order(&self, heading: &[String]) -> Result<()> {
        let has_every_param = self.0[..self.0.len() - 1]
            .iter()
            .all(|column| heading.iter().any(|cell| column.is_named(cell)));
        let is_in_order = self.0[..self.0.len() - 1]
            .iter()
            .zip(heading)
            .all(|(column, cell)| column.is_named(cell));
        ensure!(
            is_in_order || !has_every_param,
            "the table's columns are {}, but `solution` has them in another order; \
             put its parameters in the statement's order",
            heading.join(", ")
        );
        Ok(())
    }
}

impl Column {
    fn is_named(&self, title: &str) -> bool {
        match_key(title) == match_key(&self.name)
    }

    fn check(&self, cell: &str, place: &str) -> Result<()> {
        let Self { name, cpp, rust } = self;
        let Ok(value) = serde_json::from_str::<Value>(cell) else {
            bail!(
                "{place} (`{name}`): `{}` is not JSON; write it like 12, true, \"text\" or [1, 2]",
                shortened(cell.trim())
            );
        };
        match misfit(&value, cpp, rust) {
            Some(part) => bail!(
                "{place} (`{name}`): {} does not fit `{rust}`, which is `{cpp}` on the judge",
                shortened(&part.to_string())
            ),
            None => Ok(()),
        }
    }
}

fn is_name(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*cell.to_lowercase())
}

/// The first part of `value` that is not a value of both types.
fn misfit<'a>(value: &'a Value, cpp: &CppType, rust: &RustType) -> Option<&'a Value> {
    match (value, cpp, rust.referent().0) {
        (
            Value::Array(items),
            CppType::Vector(cpp),
            RustType::Vec(rust) | RustType::Slice(rust),
        ) => items.iter().find_map(|item| misfit(item, cpp, rust)),
        (Value::Array(items), CppType::Pair(cpp), RustType::Tuple(rust)) if items.len() == 2 => {
            itertools::izip!(items, cpp.iter(), rust)
                .find_map(|(item, cpp, rust)| misfit(item, cpp, rust))
        }
        (Value::String(_), CppType::String, _) => None,
        (_, CppType::Scalar(cpp), RustType::Scalar(rust))
            if holds(*cpp, value) && holds(*rust, value) =>
        {
            None
        }
        _ => Some(value),
    }
}

fn holds(scalar: Scalar, value: &Value) -> bool {
    let bits = 8 * scalar.bytes.min(8);
    let is_in = |range: std::ops::Range<i128>| {
        value.as_i64().is_some_and(|number| range.contains(&number.into()))
    };
    match scalar.kind {
        Kind::Signed => is_in(-(1 << (bits - 1))..1 << (bits - 1)),
        Kind::Unsigned => is_in(0..1 << bits),
        Kind::Float => value.is_number(),
        Kind::Bool => value.is_boolean(),
        Kind::Char => false,
    }
}

/// Splits a line at each tab or `|` that is outside a string.
fn cells(line: &str) -> Vec<String> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let cells = line.split(|letter| {
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        !is_in_string && matches!(letter, '\t' | '|')
    });
    let mut cells = cells.map(plain).skip_while(String::is_empty).collect_vec();
    while cells.pop_if(|last| last.is_empty()).is_some() {}
    cells
}

/// A cell's text without what Markdown or a spreadsheet adds to it.
fn plain(cell: &str) -> String {
    let cell = cell.trim().trim_matches(['`', '*']).trim();
    let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
    if is_json(cell) {
        return cell.into();
    }
    let unescaped = ["|", "[", "]", "*", "_"]
        .iter()
        .fold(cell.to_owned(), |text, sign| text.replace(&format!("\\{sign}"), sign));
    let unquoted = cell
        .strip_prefix('"')
        .and_then(|it| it.strip_suffix('"'))
        .map(|it| it.replace("\"\"", "\""));
    unquoted.filter(|text| is_json(text)).unwrap_or(unescaped)
}

/// Whether it is a line of text above the table, such as the section's title.
fn is_title(row: &[String]) -> bool {
    let starts_value = |first: char| first.is_ascii_digit() || "-[\"".contains(first);
    matches!(row, [only] if !only.starts_with(starts_value))
}

/// Whether it is a cell of the line under a Markdown heading.
fn is_rule(cell: &str) -> bool {
    cell.chars().all(|letter| "-: ".contains(letter))
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_SHOWN_CELL) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
