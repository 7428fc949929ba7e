//! The ways in which a program that builds may still differ from the native one.

use crate::wasm::Module;
use std::env::consts::{FAMILY, OS};

pub(super) fn other_system() -> String {
    format!(
        "the code under `cfg({FAMILY})` or `cfg(target_os = \"{OS}\")` cannot become C++, so the file \
         is built without it; see that the other branch does the same"
    )
}

/// After LTO, an import is there only if the program can reach it.
pub(super) fn sleeping_thread(wasm: &[u8]) -> Option<String> {
    let imports = Module::parse(wasm).ok()?.imports;
    let has = |name| imports.iter().any(|import| import.name == name);
    (has("swap_stack") && has("sleep")).then(|| {
        "the solution starts a thread and sleeps. In C++ a thread runs to its end when it is \
         spawned, so a timer thread fires before the work begins; watch an `Instant` instead"
            .into()
    })
}
