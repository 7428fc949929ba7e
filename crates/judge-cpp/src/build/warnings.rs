//! The ways in which a program that builds may still differ from the native one.

use crate::substitutes::has_note;
use crate::wasm::Module;
use std::env::consts::{FAMILY, OS};

const MISSING_FILE: &str = "the solution looks for a file. In C++ it finds none but `/dev/stdin`, \
    so it must be able to go on without; `include_str!` puts a file's text into the program";

pub(super) const BUNDLED_NAMES: &str = "the solution uses `type_name`, `Location` or a macro such as \
    `line!`, and only the part that `main` reaches can become C++. They describe that part as one \
    file, so keep them out of the answer";

pub(super) const LOST_STATEMENT: &str = "a statement under `cfg(target_arch = \"x86_64\")` or \
    `cfg(target_feature)` has no alternative, and the C++ file is built without it; if the answer \
    needs it, remove the `cfg`, or add the same work under `cfg(not(...))`";

pub(super) fn other_system() -> String {
    format!(
        "the code under `cfg({FAMILY})` or `cfg(target_os = \"{OS}\")` cannot become C++, so the file \
         is built without it; see that the other branch does the same"
    )
}

pub(super) fn of_notes(module: &Module) -> Option<String> {
    has_note(module, "missing_file").then(|| MISSING_FILE.into())
}
