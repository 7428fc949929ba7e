//! The ways in which a program that builds may still differ from the native one.

use crate::substitutes::has_note;
use crate::wasm::Module;
use std::env::consts::{FAMILY, OS};

/// By the name of an import in `notes` of `platform/host.rs`.
const NOTES: [(&str, &str); 3] = [
    (
        "missing_file",
        "the solution looks for a file. In C++ it finds none but `/dev/stdin`, so it must be able \
         to go on without; `include_str!` puts a file's text into the program",
    ),
    (
        "sleep_beside_thread",
        "the solution starts a thread and sleeps. In C++ a thread runs to its end when it is \
         spawned, so a timer thread fires before the work begins; watch an `Instant` instead",
    ),
    (
        "wait_beside_thread",
        "the solution starts a thread and can wait on a channel, a lock, a `Condvar`, a `Barrier` \
         or `park`. In C++ a thread runs to its end when it is spawned, so a timeout never cuts \
         it short, and a wait for a thread that has not run yet stops the program, perhaps only on \
         a large input; do the work in one thread, and watch an `Instant` for a deadline",
    ),
];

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

pub(super) fn of_notes(module: &Module) -> impl Iterator<Item = String> {
    NOTES.into_iter().filter(|(name, _)| has_note(module, name)).map(|(_, text)| text.into())
}
