//! The C++ that generated code can call on. A file gets only the definitions that it uses.
//!
//! A definition is one line, or runs from a line that ends in `{` to a lone `}`, or from `#if` to
//! its `#endif`. It defines the `$` names that are new in it, and uses only earlier ones. Those
//! names are shortened along with the generated ones, to names that start with a capital, so single
//! lower-case letters cannot clash. Words in capitals, such as `ADDRESS`, are filled in as text.
//! Spaces are dropped, so only a macro with parameters may have a body that starts with `(`.

mod c_library;

use super::expression::type_name;
use super::tokens::tokens;
use crate::exhaustion::Exhaustion;
use crate::options::Options;
use crate::program::Program;
use itertools::Itertools;
use std::collections::HashSet;

/// A program: its headers, the definitions that it needs, `code`, and then `main`.
pub(super) fn for_program(code: &str, main: &str, program: &Program, options: &Options) -> String {
    let runtime = runtime(include_str!("program.hpp"), program, options);
    let code = needed_by(&[code, main], &runtime) + code;
    // The namespace makes everything `static`, so that the compiler sees all of its uses.
    format!("{}\nnamespace {{\n{code}}}\n{main}", c_library::program_includes(&code))
}

/// A library's headers, and its `code` after the definitions that it needs. No macro outlives it.
pub(super) fn for_library(code: &str, program: &Program, options: &Options) -> (String, String) {
    let definitions = needed_by(&[code], &runtime(include_str!("library.hpp"), program, options));
    let macros = definitions.lines().filter_map(|line| names(line.strip_prefix("#define")?).next());
    let undefine = macros.unique().map(|name| format!("#undef {name}")).join("\n");
    c_library::declare_in_library(&format!("{definitions}{code}\n{undefine}\n"))
}

/// The text of the whole runtime. `host` is the part that defines the output and the ways to end.
fn runtime(host: &str, program: &Program, options: &Options) -> String {
    let Program { memory, data, pointers, .. } = program;
    let addressing = match pointers {
        Some(pointers) => {
            let stack = options.stack_allocation();
            [include_str!("pointers.hpp"), include_str!("stack.hpp")]
                .concat()
                .replace("STATIC_ALIGNMENT", &pointers.alignment.to_string())
                .replace("STATIC_BYTES", &(data.start + data.bytes.len() as u64 + 1).to_string())
                .replace("LEAST_STACK_BYTES", &stack.start().to_string())
                .replace("MOST_STACK_BYTES", &stack.end().to_string())
        }
        None => include_str!("linear.hpp")
            .replace("INITIAL_PAGES", &memory.pages.to_string())
            .replace("MAX_PAGES", &memory.max_pages.to_string()),
    };
    let parts = [
        include_str!("base.hpp"),
        host,
        &include_str!("traps.hpp")
            .replace("OUT_OF_MEMORY", Exhaustion::Memory.line())
            .replace("OUT_OF_STACK", Exhaustion::Stack.line()),
        &addressing,
        include_str!("memory.hpp"),
        include_str!("system.hpp"),
        include_str!("integers.hpp"),
        include_str!("wide.hpp"),
        include_str!("floats.hpp"),
        include_str!("decimal.hpp"),
        include_str!("entropy.hpp"),
    ];
    parts.concat().replace("ADDRESS", type_name(memory.address_type()))
}

/// The definitions in `runtime` that `users` need, directly or not.
fn needed_by(users: &[&str], runtime: &str) -> String {
    let mut needed: HashSet<_> = users.iter().copied().flat_map(names).collect();
    let definitions = definitions(runtime);
    let mut known = HashSet::new();
    let defined = (definitions.iter())
        .map(|text| names(text).filter(|&name| known.insert(name)).collect_vec())
        .collect_vec();
    let mut chosen = Vec::new();
    for (text, defined) in definitions.iter().zip(defined).rev() {
        if defined.iter().any(|name| needed.contains(name)) {
            needed.extend(names(text));
            chosen.push(text.as_str());
        }
    }
    chosen.into_iter().rev().collect()
}

/// The text of each definition, without comments.
fn definitions(runtime: &str) -> Vec<String> {
    let (mut definitions, mut text) = (Vec::new(), String::new());
    let (mut open_ifs, mut is_in_braces) = (0, false);
    for line in runtime.lines().filter(|line| !line.trim_start().starts_with("//")) {
        text.extend([line, "\n"]);
        open_ifs += i32::from(line.starts_with("#if")) - i32::from(line == "#endif");
        is_in_braces = line.ends_with('{') || (is_in_braces && line != "}");
        if open_ifs == 0 && !is_in_braces {
            definitions.push(std::mem::take(&mut text));
        }
    }
    definitions
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    tokens(code).filter(|token| token.starts_with('$'))
}
