//! Checks what a program or a library offers to its judge, and what it needs from it.

use crate::error::{Reason, Result};
use crate::ir::FunctionId;
use crate::options::Options;
use crate::program::Program;
use crate::substitutes;
use crate::wasm::Module;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The start of the names of a library's functions. It tells them from those that the linker or a
/// crate exports.
const PREFIX: &str = "judge_";

pub(crate) fn exports<'a>(module: &Module<'a>) -> Result<BTreeMap<&'a str, FunctionId>> {
    if !module.has_pointers() {
        return Err(Reason::Invalid("a library must be built for wasm64, with relocations".into()));
    }
    let mut exports = module.exports.clone();
    exports.retain(|name, _| name.starts_with(PREFIX));
    if exports.is_empty() {
        return Err(Reason::Invalid(format!("no export's name starts with `{PREFIX}`")));
    }
    exports.keys().try_for_each(|name| check_name(name))?;
    Ok(exports)
}

pub(crate) fn check(program: &Program, options: &Options) -> Result<()> {
    if program.calls_host("$read") {
        return Err(Reason::Unavailable {
            what: "`std::io::stdin`",
            advice: "the judge's `main` reads the input, so take it from the parameters",
        });
    }
    if options.refuses_printing && program.calls_host("$write") {
        return Err(Reason::Printing);
    }
    program.callbacks.keys().try_for_each(|name| check_name(name))
}

/// Refuses a program that exports functions and neither reads nor writes, since it was meant as a
/// library.
pub(crate) fn check_main_is_used(module: &Module, program: &Program) -> Result<()> {
    let has_effect = ["$read", "$write"].iter().any(|name| program.calls_host(name));
    let functions =
        module.exports.keys().filter(|name| **name != "main" && !name.starts_with("__"));
    match functions.map(|name| format!("`{name}`")).join(", ") {
        names if has_effect || names.is_empty() => Ok(()),
        names => Err(Reason::OnlyFunctions(names)),
    }
}

/// Refuses a program that looks for a file and can never print, since it ends where it finds none.
pub(crate) fn check_needs_no_file(module: &Module, program: &Program) -> Result<()> {
    if substitutes::has_note(module, "missing_file") && !program.calls_host("$write") {
        return Err(Reason::NeedsFile);
    }
    Ok(())
}

/// Refuses a name that cannot be written into the file as it is.
fn check_name(name: &str) -> Result<()> {
    if name.starts_with(PREFIX) && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
        return Ok(());
    }
    Err(Reason::Invalid(format!("{name:?} is not a C++ name that starts with `{PREFIX}`")))
}
