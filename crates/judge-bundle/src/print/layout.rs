//! Prints tokens with the line breaks and spaces that their authors gave them.
//!
//! The solution keeps its comments as well. Tokens that a pass made up get a plain default.

use proc_macro2::Spacing;

use super::atoms::{Atom, Class};

const INDENT: &str = "    ";

/// `is_compact` indents with tabs. Spaces would be a quarter of a library's bytes.
pub(super) fn print(atoms: &[Atom], is_compact: bool) -> String {
    let mut layout = Layout { is_compact, ..Layout::default() };
    for (at, atom) in atoms.iter().enumerate() {
        if let Some(previous) = atoms[..at].last() {
            layout.separate(previous, atom);
        } else {
            layout.new_line(atom, 0, "");
        }
        layout.write(atom, &atoms[..at]);
    }
    layout.text
}

#[derive(Default)]
struct Layout {
    is_compact: bool,
    text: String,
    line_indent: String,
    open: Vec<Bracket>,
}

struct Bracket {
    /// The indentation of the line that it is on.
    indent: String,
    /// What the lines inside it are indented by, beyond what their file says.
    shift: String,
    /// Whether it holds items or statements.
    is_block: bool,
    /// Whether it was made up to hold a file or a crate.
    is_wrapper: bool,
}

impl Layout {
    fn write(&mut self, atom: &Atom, before: &[Atom]) {
        self.text += &atom.text;
        match atom.class {
            Class::Open => {
                let is_block = atom.text == "{"
                    && before.last().is_none_or(|it| it.text != ":" && it.text != "use");
                let is_wrapper = is_block
                    && atom.origin.is_none()
                    && before.iter().rev().nth(1).is_some_and(|it| it.text == "mod");
                let indent = self.line_indent.clone();
                let shift =
                    if is_wrapper { indent.clone() + INDENT } else { self.shift().to_owned() };
                self.open.push(Bracket { indent, shift, is_block, is_wrapper });
            }
            Class::Close => drop(self.open.pop()),
            _ => {}
        }
    }

    fn shift(&self) -> &str {
        self.open.last().map_or("", |bracket| &bracket.shift)
    }

    fn separate(&mut self, previous: &Atom, atom: &Atom) {
        let shares_place = matches!((&previous.origin, &atom.origin),
            (Some((a, first)), Some((b, second))) if std::ptr::eq(*a, *b) && first == second);
        let after = previous.origin.as_ref().map(|(file, range)| file.gap_after(range.end));
        let before = atom.origin.as_ref().map(|(file, range)| file.gap_before(range.start));
        let in_sequence = previous.gap_to(atom);
        let is_unbroken = in_sequence.is_some() && in_sequence == before;

        let ends_statement = [";", "{", "}", "]"].contains(&previous.text.as_str())
            && self.open.last().is_none_or(|bracket| bracket.is_block)
            && (atom.class == Class::Word
                || ["#", "}"].contains(&atom.text.as_str())
                || atom.class == Class::Comment);
        let closes_wrapper =
            atom.class == Class::Close && self.open.last().is_some_and(|it| it.is_wrapper);
        let mut breaks = match (after, before) {
            _ if shares_place => 0,
            _ if is_unbroken => line_breaks(before),
            // Where tokens were removed, the wider of the gaps around them stays.
            (Some(_), Some(_)) if in_sequence.is_some() => {
                line_breaks(after).max(line_breaks(before))
            }
            _ if ends_statement
                && (closes_wrapper || atom.class != Class::Close || line_breaks(before) > 0) =>
            {
                line_breaks(before).max(if previous.text == "}" { 2 } else { 1 })
            }
            _ => 0,
        };
        if previous.class == Class::Comment && previous.text.starts_with("//") {
            breaks = breaks.max(1);
        }
        if previous.class == Class::Open || atom.class == Class::Close {
            breaks = breaks.min(1);
        }
        let is_empty_pair = previous.class == Class::Open && atom.class == Class::Close;
        let (remark, comments) = if shares_place {
            ("", "")
        } else {
            (trailing_comment(previous), leading_comments(atom))
        };
        if !remark.is_empty() && (is_unbroken || line_breaks(after) > 0) {
            self.text += remark;
            breaks = breaks.max(usize::from(line_breaks(after) > 0));
        } else if is_empty_pair && comments.is_empty() {
            return;
        }

        if breaks > 0 || !comments.is_empty() {
            self.new_line(atom, breaks.max(1), comments);
        } else if previous.fuses_with(atom)
            || match before {
                Some(gap) if is_unbroken => !gap.is_empty(),
                _ => wants_space(previous, atom, if shares_place { None } else { before }),
            }
        {
            self.text.push(' ');
        }
    }

    fn new_line(&mut self, atom: &Atom, breaks: usize, comments: &str) {
        self.text.extend(std::iter::repeat_n('\n', breaks));
        for line in comments.lines() {
            if !line.trim().is_empty() {
                self.text += &(self.shift().to_owned() + line.trim_end());
            }
            self.text.push('\n');
        }
        self.line_indent = match (&atom.origin, self.open.last()) {
            (Some((file, range)), _) => self.shift().to_owned() + file.indentation(range.start),
            (None, Some(bracket)) if atom.class == Class::Close => bracket.indent.clone(),
            (None, Some(bracket)) => bracket.indent.clone() + INDENT,
            (None, None) => String::new(),
        };
        self.text += &self.line_indent.replace(INDENT, if self.is_compact { "\t" } else { INDENT });
    }
}

/// 0 within a line, 2 if the gap opens with an empty line, and 1 otherwise.
fn line_breaks(gap: Option<&str>) -> usize {
    let mut lines = gap.unwrap_or_default().split('\n').skip(1).peekable();
    match lines.next() {
        None => 0,
        Some(first) if first.trim().is_empty() && lines.peek().is_some() => 2,
        Some(_) => 1,
    }
}

/// The solution's comment on the rest of the line after `atom`.
fn trailing_comment<'a>(atom: &Atom<'a>) -> &'a str {
    let Some((file, range)) = atom.origin.as_ref().filter(|(file, _)| file.is_solution) else {
        return "";
    };
    split_gap(file.gap_after(range.end)).0.trim_end()
}

/// The solution's comments on the lines before `atom`.
fn leading_comments<'a>(atom: &Atom<'a>) -> &'a str {
    let Some((file, range)) = atom.origin.as_ref().filter(|(file, _)| file.is_solution) else {
        return "";
    };
    let gap = file.gap_before(range.start);
    let lines = if gap.len() == range.start { gap } else { split_gap(gap).1 };
    let first_comment = lines.len() - lines.trim_start().len();
    lines[lines[..first_comment].rfind('\n').map_or(0, |at| at + 1)..].trim_end_matches([' ', '\t'])
}

/// Splits white space and comments at the first line break that is not inside a comment.
fn split_gap(gap: &str) -> (&str, &str) {
    let (mut depth, mut at) = (0, 0);
    while let Some(rest) = gap.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        match rest {
            [b'\n', ..] if depth == 0 => break,
            [b'/', b'/', ..] if depth == 0 => {
                at += rest.iter().take_while(|&&it| it != b'\n').count()
            }
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    gap.split_at(at)
}

/// Whether to put a space between two tokens that were not neighbours in the source.
fn wants_space(previous: &Atom, atom: &Atom, gap: Option<&str>) -> bool {
    let is_joint = |it: &Atom| it.class == Class::Punct(Spacing::Joint);
    match (previous.text.as_str(), atom.text.as_str()) {
        _ if is_joint(previous) => false,
        ("(" | "[", _) | (_, ")" | "]" | "," | ";") => false,
        (":", _) if gap.is_none() => false,
        ("," | "=" | "+", _) | (_, "=" | "+" | "{") => true,
        ("use" | "as" | "for" | "in", _) => true,
        _ => gap.is_some_and(|gap| !gap.is_empty()),
    }
}
