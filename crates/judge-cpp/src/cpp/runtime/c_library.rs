//! Makes the C and C++ libraries' names known: by headers in a program, and with as few as
//! possible in a library, whose judge may allow none.

use crate::cpp::tokens::tokens;
use itertools::Itertools;
use std::collections::BTreeSet;

/// Declarations of the C library's functions. They agree with glibc's, so a header may come before
/// or after.
const DECLARATIONS: [(&str, &str); 7] = [
    ("malloc", "void* malloc(size_t) noexcept;"),
    ("calloc", "void* calloc(size_t, size_t) noexcept;"),
    ("realloc", "void* realloc(void*, size_t) noexcept;"),
    ("free", "void free(void*) noexcept;"),
    ("exit", "void exit(int) noexcept __attribute__((noreturn));"),
    ("strtod", "double strtod(const char*, char**) noexcept;"),
    ("strtof", "float strtof(const char*, char**) noexcept;"),
];

/// The compiler inlines these only under their built-in names, or with their header.
const BUILTINS: [&str; 5] = ["memcpy", "memmove", "memset", "memcmp", "strspn"];

/// The functions that a library can only get from a header.
const INCLUDED: [(&str, &str); 1] = [("fwrite", "stdio.h")];

/// C++'s own headers take longer to compile than a small program does, so only those in use.
pub(super) fn program_includes(code: &str) -> String {
    includes(names_in_std(code).map(header).chain(["stdio.h", "stdlib.h", "string.h"]))
}

/// The headers that a library cannot do without, and its code with declarations for the rest.
pub(super) fn declare_in_library(code: &str) -> (String, String) {
    let used: BTreeSet<_> = tokens(code).collect();
    let (maths, others): (BTreeSet<_>, _) =
        names_in_std(code).partition(|name| header(name) == "cmath");
    let included = INCLUDED.iter().filter(|(name, _)| used.contains(name));
    let headers = others.into_iter().map(header).chain(included.map(|&(_, header)| header));

    let declared = DECLARATIONS.iter().filter(|(name, _)| used.contains(name));
    let mut text = format!(
        "typedef decltype(sizeof 0) size_t;\nextern \"C\" {{ {} }}\n",
        declared.map(|(_, declaration)| declaration).format("\n")
    );
    let mut code = code.to_owned();
    for name in BUILTINS {
        code = code.replace(&format!("{name}("), &format!("__builtin_{name}("));
    }
    for name in maths {
        code = code.replace(&format!("std::{name}("), &format!("$std_{name}("));
        for (ty, suffix) in [("float", "f"), ("double", "")] {
            text += &format!(
                "template <class... t> {ty} $std_{name}({ty} a, t... b) {{ \
                 return __builtin_{name}{suffix}(a, b...); }}\n"
            );
        }
    }
    (includes(headers), text + &code)
}

fn names_in_std(code: &str) -> impl Iterator<Item = &str> {
    let paths = tokens(code).tuple_windows();
    paths.filter_map(|(first, second, name)| ((first, second) == ("std", "::")).then_some(name))
}

fn header(name_in_std: &str) -> &'static str {
    match name_in_std {
        "cerr" | "cin" | "cout" | "ios" | "streambuf" => "iostream",
        "chrono" => "chrono",
        _ => "cmath",
    }
}

fn includes(headers: impl Iterator<Item = &'static str>) -> String {
    headers.sorted().dedup().map(|header| format!("#include <{header}>")).join("\n")
}
