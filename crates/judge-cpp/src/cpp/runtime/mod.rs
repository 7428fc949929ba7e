//! The C++ that generated code can call on. A file gets only the definitions that it uses.
//!
//! A definition is one line, or runs from a line that ends in `{` to a lone `}`. It defines its
//! first new `$` name, and uses only earlier ones. Those names are shortened along with the
//! generated ones, to names that start with a capital, so single lower-case letters cannot clash.

use super::tokens::tokens;
use crate::wasm::Memory;
use itertools::Itertools;
use std::collections::HashSet;

const RUNTIME: &str = concat!(
    include_str!("base.hpp"),
    include_str!("memory.hpp"),
    include_str!("streams.hpp"),
    include_str!("integers.hpp"),
    include_str!("wide.hpp"),
    include_str!("floats.hpp"),
    include_str!("heap.hpp"),
);

/// Puts `code` after the definitions and headers that it needs. `main` comes last of all.
pub(super) fn around(code: &str, main: &str, memory: Memory) -> String {
    let mut needed: HashSet<_> = names(code).chain(names(main)).collect();
    let definitions = definitions();
    let mut chosen = Vec::new();
    // A definition uses only those before it.
    for (name, definition) in definitions.iter().rev() {
        if needed.contains(name.as_str()) {
            needed.extend(names(definition));
            chosen.push(definition);
        }
    }
    let runtime = (chosen.iter().rev().join("\n"))
        .replace("INITIAL_PAGES", &memory.pages.to_string())
        .replace("MAX_PAGES", &memory.max_pages.to_string());
    let mut headers = vec!["stdio.h", "stdlib.h", "string.h"];
    // Only floats need these, and they take longer to compile than a small program does.
    if runtime.contains("std::") || code.contains("std::") {
        headers.extend(["cmath", "limits"]);
    }
    let includes = headers.iter().map(|header| format!("#include <{header}>")).join("\n");
    // The namespace makes everything `static`, so that the compiler sees all of its uses.
    format!("{includes}\nnamespace {{\n{runtime}\n{code}}}\n{main}")
}

/// Each definition with its name, without comments.
fn definitions() -> Vec<(String, String)> {
    let lines = RUNTIME.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut definitions: Vec<(String, String)> = Vec::new();
    let mut is_open = false;
    for line in lines {
        match definitions.last_mut() {
            Some((_, text)) if is_open => text.extend(["\n", line]),
            _ => {
                let is_new = |name: &&str| definitions.iter().all(|(known, _)| known != name);
                let name = names(line).find(is_new);
                definitions.extend(name.map(|name| (name.into(), line.into())));
            }
        }
        is_open = if is_open { line != "}" } else { line.ends_with('{') };
    }
    definitions
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| token.starts_with('$'))
}
