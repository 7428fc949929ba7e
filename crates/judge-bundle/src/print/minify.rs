//! Prints tokens with only the spaces that they need.

use std::collections::HashSet;

use super::atoms::Atom;
use crate::macros::Callers;
use crate::model::Part;

/// A needed space after this many bytes becomes a line break, which editors and rustc's
/// messages cope with better than one huge line.
const LINE_LENGTH: usize = 160;

/// The text, and where each atom starts in it.
pub(super) fn print(atoms: &[Atom]) -> (String, Vec<usize>) {
    let mut starts = Vec::new();
    let mut text = String::new();
    let mut line_start = 0;
    for (at, atom) in atoms.iter().enumerate() {
        if let Some(previous) = atoms[..at].last() {
            let had_space = previous.gap_to(atom).is_some_and(|gap| !gap.is_empty());
            if previous.fuses_with(atom) || (atom.is_quoted && had_space) {
                let is_full = text.len() - line_start >= LINE_LENGTH;
                text.push(if is_full { '\n' } else { ' ' });
                if is_full {
                    line_start = text.len();
                }
            }
        }
        starts.push(text.len());
        text += &atom.text;
    }
    (text, starts)
}

/// `stringify!`, and the macros that can pass their arguments to it.
pub(super) fn quoting_macros(parts: &[Part]) -> HashSet<String> {
    Callers::in_parts(parts).leading_to("stringify").into_iter().collect()
}
