//! Moves code from the edition that it was written in to the one that the judge compiles with.
//!
//! What can be rewritten with the same meaning is; what could change silently is refused.

mod drop_order;
mod into_iter;
mod obstacles;
mod opaque_types;
mod panics;
mod repair;
mod rustc;
mod shims;
mod spelling;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use syn::parse_quote;

use crate::Error;
use crate::cargo::BINARY;
use crate::error::Result;
use crate::load::Program;
use crate::pipeline::Part;
use crate::print::Printer;

/// A Rust edition. It displays as its year, and parses from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Edition {
    /// What rustc assumes when it is given no edition.
    E2015,
    /// Since Rust 1.31.
    E2018,
    /// Since Rust 1.56.
    E2021,
    /// Since Rust 1.85.
    E2024,
}

impl Edition {
    const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::E2015 => "2015",
            Self::E2018 => "2018",
            Self::E2021 => "2021",
            Self::E2024 => "2024",
        })
    }
}

impl FromStr for Edition {
    type Err = Error;

    fn from_str(year: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|edition| edition.to_string() == year).ok_or_else(|| {
            Error::new(format!("`{year}` is not an edition; use {}", Self::ALL.iter().join(", ")))
        })
    }
}

/// From the edition of a crate to that of the bundle.
#[derive(Clone, Copy)]
struct Move {
    from: Edition,
    to: Edition,
}

impl Move {
    /// Whether the code meets the rules of `edition` for the first time.
    fn enters(self, edition: Edition) -> bool {
        self.from < edition && edition <= self.to
    }

    /// Whether the code was written for the rules of `edition`, and loses them.
    fn leaves(self, edition: Edition) -> bool {
        self.to < edition && edition <= self.from
    }

    fn crosses(self, edition: Edition) -> bool {
        self.enters(edition) || self.leaves(edition)
    }
}

/// The editions on offer, with those last in which the program might not compile.
pub(crate) fn by_preference(program: &Program, offered: &[Edition]) -> Vec<Edition> {
    let is_doubtful = |to| {
        program.files().any(|(_, unit, file)| {
            obstacles::might_not_compile(file, Move { from: unit.edition, to })
        })
    };
    offered.iter().copied().unique().sorted_by_key(|&edition| is_doubtful(edition)).collect()
}

/// The part of the move that needs syntax trees, before linking.
pub(crate) fn adapt_trees(program: &mut Program, to: Edition) -> Result<()> {
    drop_order::check(program, to)?;
    let mut enters_2024 = false;
    for (_, unit, file) in program.files_mut() {
        let step = Move { from: unit.edition, to };
        obstacles::check(file, step)?;
        opaque_types::keep_captures(file, step);
        enters_2024 |= step.enters(Edition::E2024);
    }
    if let Some(root) = &mut program.crates[BINARY].file {
        // What is left of a library is full of unused things, and no one will act on a warning.
        root.attrs.insert(
            0,
            if enters_2024 {
                parse_quote!(#![allow(warnings, static_mut_refs)])
            } else {
                parse_quote!(#![allow(warnings)])
            },
        );
    }
    Ok(())
}

/// The rest of the move, on linked tokens and then on the text.
pub(crate) fn adapt_and_print(
    mut parts: Vec<Part>,
    to: Edition,
    printer: &Printer,
) -> Result<String> {
    for part in &mut parts {
        let step = Move { from: part.edition, to };
        part.tokens = panics::keep_messages(spelling::respell(part.tokens.clone(), step), step);
    }
    shims::supply_prelude(&mut parts, to);
    into_iter::keep_meaning(&mut parts, to, printer)?;
    repair::repair(printer.print(&parts), &parts, to)
}
