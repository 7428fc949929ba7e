//! Moves code from the edition that it was written in to the one that the judge compiles with.
//!
//! Code is rewritten where that keeps its meaning, and refused with its file and line otherwise.
//! Differences in spelling are handled on tokens. For those that depend on types, rustc checks the
//! printed text.

mod closures;
mod diagnostics;
mod draft;
mod fragments;
mod if_let;
mod into_iter;
mod lints;
mod migration;
mod opaque_types;
mod operands;
mod panics;
mod rustc;
mod shims;
mod spelling;
mod tail_expressions;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use syn::parse_quote;

use self::draft::Draft;
use self::migration::Migration;
use self::rustc::Rustc;
use crate::cargo::Build;
use crate::model::{BINARY, Edition, Options, Part, Program, Result};
use crate::print::{Printer, Text};

/// The editions to try, in order.
pub(crate) fn by_preference(program: &Program, options: &Options) -> Vec<Edition> {
    let own = Some(program.crates[BINARY].unit.edition).filter(|_| options.prefer_own_edition);
    options.editions.iter().copied().unique().sorted_by_key(|&it| Some(it) != own).collect()
}

/// The part of the move that needs syntax trees, before linking.
pub(crate) fn adapt_trees(program: &mut Program, to: Edition) {
    for (_, unit, file) in program.files_mut() {
        opaque_types::keep_captures(file, Migration { from: unit.edition, to });
    }
    if let Some(root) = &mut program.crates[BINARY].file {
        // What is left of a library is full of unused things, and no one will act on a warning.
        root.attrs.insert(0, parse_quote!(#![allow(warnings)]));
    }
}

pub(crate) struct Printed {
    pub(crate) text: Text,
    /// Whether moved code has an error that it has in its own edition too.
    pub(crate) fails_to_compile: bool,
}

/// The rest of the move, on linked tokens and then on the text.
pub(crate) fn adapt_and_print(
    mut parts: Vec<Part>,
    to: Edition,
    program: &Program,
    printer: &Printer,
    build: &Build,
) -> Result<Printed> {
    let rustc = &Rustc { build, program };
    let expr_2021_macros = fragments::keep_matches(&mut parts, to)?;
    for part in &mut parts {
        let migration = Migration { from: part.edition, to };
        let respelled = spelling::respell(part.tokens.clone(), migration, &expr_2021_macros);
        part.tokens = panics::keep_messages(respelled, migration);
    }
    shims::supply_prelude(&mut parts, to);
    let doubt = into_iter::keep_meaning(&mut parts, to, printer, rustc)?;
    let text = printer.print(&parts);
    let mut draft = Draft { text, parts: &parts, to, rustc, doubt, fails_to_compile: false };
    draft.migrate()?;
    match draft {
        // Code with an error of its own cannot be checked, and the caller's compiler explains it best.
        Draft { doubt: Some(doubt), fails_to_compile: false, .. } => Err(doubt),
        Draft { text, fails_to_compile, .. } => Ok(Printed { text, fails_to_compile }),
    }
}
