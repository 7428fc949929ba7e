//! The C++ that generated code can call on. A file gets only the definitions that it uses.
//!
//! A definition is one line, or runs from a line that ends in `{` to a lone `}`, or from `#if` to
//! `#endif`. It defines its first new `$` name, and uses only earlier ones. Those names are
//! shortened along with the generated ones, to names that start with a capital, so single
//! lower-case letters cannot clash.

use super::expression::type_name;
use super::tokens::tokens;
use crate::program::Program;
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};

/// Puts `code` after the definitions and headers that it needs. `main` comes last of all.
pub(super) fn around(code: &str, main: &str, program: &Program) -> String {
    let mut needed: HashSet<_> = names(code).chain(names(main)).collect();
    let definitions = definitions(&runtime(program));
    let mut chosen = Vec::new();
    // A definition uses only those before it.
    for (name, definition) in definitions.iter().rev() {
        if needed.contains(name.as_str()) {
            needed.extend(names(definition));
            chosen.push(definition);
        }
    }
    let code = format!("{}\n{code}", chosen.iter().rev().format("\n"));
    let includes = headers(&code).iter().map(|header| format!("#include <{header}>")).join("\n");
    // The namespace makes everything `static`, so that the compiler sees all of its uses.
    format!("{includes}\nnamespace {{\n{code}}}\n{main}")
}

fn runtime(Program { memory, data, pointers, .. }: &Program) -> String {
    let (addressing, heap) = match pointers {
        Some(pointers) => {
            let statics = include_str!("pointers.hpp")
                .replace("STATIC_ALIGNMENT", &pointers.alignment.to_string())
                .replace("STATIC_BYTES", &(data.start + data.bytes.len() as u64 + 1).to_string());
            (statics, "")
        }
        None => {
            let memory = include_str!("linear.hpp")
                .replace("INITIAL_PAGES", &memory.pages.to_string())
                .replace("MAX_PAGES", &memory.max_pages.to_string());
            (memory, include_str!("heap.hpp"))
        }
    };
    let parts = [
        include_str!("base.hpp"),
        &addressing,
        include_str!("memory.hpp"),
        include_str!("system.hpp"),
        include_str!("integers.hpp"),
        include_str!("wide.hpp"),
        include_str!("floats.hpp"),
        include_str!("decimal.hpp"),
        heap,
    ];
    parts.concat().replace("ADDRESS", type_name(memory.address_type()))
}

/// C++'s own headers take longer to compile than a small program does, so only those in use.
fn headers(code: &str) -> BTreeSet<&'static str> {
    let in_std = code.split("std::").skip(1).filter_map(|rest| tokens(rest).next());
    let headers = in_std.map(|name| match name {
        "cin" | "ios" | "streambuf" => "iostream",
        "chrono" => "chrono",
        "numeric_limits" => "limits",
        _ => "cmath",
    });
    headers.chain(["stdio.h", "stdlib.h", "string.h"]).collect()
}

/// Each definition with its name, without comments.
fn definitions(runtime: &str) -> Vec<(String, String)> {
    let mut lines = runtime.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut definitions: Vec<(String, String)> = Vec::new();
    while let Some(first) = lines.next() {
        let mut text = first.to_owned();
        let last = if first.starts_with("#if") { "#endif" } else { "}" };
        if first.starts_with("#if") || first.ends_with('{') {
            let rest = lines.by_ref().take_while_inclusive(|&line| line != last);
            text.extend(rest.flat_map(|line| ["\n", line]));
        }
        let name = names(&text).find(|name| definitions.iter().all(|(known, _)| known != name));
        definitions.extend(name.map(str::to_owned).map(|name| (name, text)));
    }
    definitions
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| token.starts_with('$'))
}
