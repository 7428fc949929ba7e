//! Prints tokens with the line breaks and spaces that their authors gave them.
//!
//! The solution keeps its comments as well. Generated tokens get a plain default layout.

use proc_macro2::Spacing;

use super::atoms::{Atom, Class};

const INDENT: &str = "    ";

/// The text, and where each atom starts in it.
///
/// `is_compact` indents with tabs. Spaces would be a quarter of a library's bytes.
pub(super) fn print(atoms: &[Atom], is_compact: bool) -> (String, Vec<usize>) {
    let mut starts = Vec::new();
    let mut layout = Layout { is_compact, ..Layout::default() };
    for (at, atom) in atoms.iter().enumerate() {
        if let Some(previous) = atoms[..at].last() {
            layout.separate(previous, atom);
        } else {
            layout.new_line(atom, 0, "");
        }
        starts.push(layout.text.len());
        layout.write(atom, &atoms[..at]);
    }
    (layout.text, starts)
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
}

/// How two tokens that are now neighbours stood in the source.
#[derive(Clone, Copy)]
enum Gap<'a> {
    /// They were neighbours, with this between them.
    Written(&'a str),
    /// Tokens between them were removed.
    Cut,
    /// Both are part of what replaces one token.
    Inside,
    /// They are from different files, or one was generated.
    New,
}

impl<'a> Gap<'a> {
    fn between(previous: &'a Atom, atom: &Atom<'a>) -> Self {
        let shares_place = matches!((&previous.origin, &atom.origin),
            (Some((a, first)), Some((b, second))) if std::ptr::eq(*a, *b) && first == second);
        match previous.gap_to(atom) {
            _ if shares_place => Self::Inside,
            Some(text) if text == gap_before(atom) => Self::Written(text),
            Some(_) => Self::Cut,
            None => Self::New,
        }
    }
}

impl Layout {
    fn write(&mut self, atom: &Atom, before: &[Atom]) {
        self.text += &atom.text;
        match atom.class {
            Class::Open => {
                let is_block = atom.text == "{"
                    && before.last().is_none_or(|it| it.text != ":" && it.text != "use");
                // The braces of a module that was a file or a crate.
                let is_wrapper = is_block
                    && atom.origin.is_none()
                    && before.iter().rev().nth(1).is_some_and(|it| it.text == "mod");
                let indent = self.line_indent.clone();
                let shift =
                    if is_wrapper { indent.clone() + INDENT } else { self.shift().to_owned() };
                self.open.push(Bracket { indent, shift, is_block });
            }
            Class::Close => drop(self.open.pop()),
            _ => {}
        }
    }

    fn shift(&self) -> &str {
        self.open.last().map_or("", |bracket| &bracket.shift)
    }

    /// Writes what goes between two tokens.
    fn separate(&mut self, previous: &Atom, atom: &Atom) {
        let gap = Gap::between(previous, atom);
        let mut breaks = self.line_breaks(previous, atom, gap);
        let (remark, comments) = match gap {
            Gap::Inside => ("", ""),
            _ => (trailing_comment(previous), leading_comments(atom)),
        };
        let ends_line = line_breaks(gap_after(previous)) > 0;
        if !remark.is_empty() && (ends_line || matches!(gap, Gap::Written(_))) {
            self.text += remark;
            breaks = breaks.max(usize::from(ends_line));
        } else if previous.class == Class::Open && atom.class == Class::Close && comments.is_empty()
        {
            return;
        }
        if breaks > 0 || !comments.is_empty() {
            self.new_line(atom, breaks.max(1), comments);
        } else if previous.fuses_with(atom) || self.wants_space(previous, atom, gap) {
            self.text.push(' ');
        }
    }

    fn line_breaks(&self, previous: &Atom, atom: &Atom, gap: Gap) -> usize {
        let own = line_breaks(gap_before(atom));
        let bracket = self.open.last();
        let is_in_block = bracket.is_none_or(|bracket| bracket.is_block);
        let starts_statement = [";", "{", "}", "]"].contains(&previous.text.as_str())
            && (matches!(atom.class, Class::Word | Class::Comment) || atom.text == "#");
        let breaks = match gap {
            Gap::Inside => 0,
            Gap::Written(text) => line_breaks(text),
            Gap::Cut => own.max(line_breaks(gap_after(previous))),
            Gap::New if !is_in_block => 0,
            Gap::New if atom.class == Class::Close => own.max(usize::from(atom.origin.is_none())),
            Gap::New if starts_statement => own.max(1 + usize::from(previous.text == "}")),
            Gap::New => 0,
        };
        let is_at_edge = previous.class == Class::Open || atom.class == Class::Close;
        let needs_break = previous.class == Class::Comment && previous.text.starts_with("//");
        breaks.clamp(usize::from(needs_break), if is_at_edge { 1 } else { 2 })
    }

    fn wants_space(&self, previous: &Atom, atom: &Atom, gap: Gap) -> bool {
        let had_space = match gap {
            Gap::Written(text) => return !text.is_empty(),
            Gap::Inside => false,
            Gap::Cut | Gap::New => !gap_before(atom).is_empty(),
        };
        match (previous.text.as_str(), atom.text.as_str()) {
            _ if previous.class == Class::Punct(Spacing::Joint) || self.text.ends_with("::") => {
                false
            }
            ("(" | "[", _) | (_, ")" | "]" | "," | ";") => false,
            ("," | ":" | "=" | "+" | "use" | "as" | "for" | "in", _) | (_, "=" | "+" | "{") => true,
            (")", "-") => true,
            (">", _) if atom.class == Class::Word => true,
            _ => had_space,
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

fn gap_before<'a>(atom: &Atom<'a>) -> &'a str {
    atom.origin.as_ref().map_or("", |(file, range)| file.gap_before(range.start))
}

fn gap_after<'a>(atom: &Atom<'a>) -> &'a str {
    atom.origin.as_ref().map_or("", |(file, range)| file.gap_after(range.end))
}

/// 0 within a line, 2 if the gap opens with an empty line, and 1 otherwise.
fn line_breaks(gap: &str) -> usize {
    let mut lines = gap.split('\n').skip(1).peekable();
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
