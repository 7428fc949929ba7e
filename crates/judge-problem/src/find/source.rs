//! What a Rust file says of itself: whether it is a program, and what its comments hold. The file
//! need not compile.

use crate::text;
use rustc_lexer::TokenKind;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The usual names of the functions that hold a solution itself.
const SOLVING_FUNCTIONS: [&str; 4] = ["main", "run", "solution", "solve"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// It has a private `main`, which no other file could call.
    Program,
    /// It has a `pub fn main`, so it may also be a module of a larger program.
    PublicMain,
    /// It has no `main`, but calls a macro that may write one.
    MacroCall,
    /// It has `impl Solution`, and no `main`.
    LeetCode,
    #[default]
    Module,
}

#[derive(Debug, Default)]
pub(super) struct Source {
    pub(super) kind: Kind,
    /// Whether the file is in an encoding that Rust cannot read, such as CP949.
    pub(super) is_misencoded: bool,
    pub(super) comments: Vec<CommentLine>,
}

/// One line of a comment, without the marks that make it a comment.
#[derive(Debug)]
pub(super) struct CommentLine {
    pub(super) text: String,
    /// Whether it is at the top or the end of the file, or with `main` or a function such as
    /// `solve`. Any other comment may have been pasted in with a piece of library code.
    pub(super) is_about_solution: bool,
    /// Whether it follows a word such as "verified", as a link to where library code was tested does.
    pub(super) is_credit: bool,
}

impl Source {
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        text::decoded(File::open(path)?).read_to_end(&mut bytes)?;
        let is_misencoded = str::from_utf8(&bytes).is_err();
        Ok(Self { is_misencoded, ..Self::of(&String::from_utf8_lossy(&bytes)) })
    }

    pub(super) fn of(text: &str) -> Self {
        let (mut reader, mut rest) = (Reader::default(), text);
        for token in rustc_lexer::tokenize(text) {
            let piece;
            (piece, rest) = rest.split_at(token.len);
            match token.kind {
                TokenKind::LineComment | TokenKind::BlockComment { .. } => reader.comment(piece),
                TokenKind::Whitespace => reader.is_in_credit &= piece.matches('\n').count() < 2,
                _ => reader.code(piece),
            }
        }
        reader.claim_recent_comments();
        Self { kind: reader.kind(), is_misencoded: false, comments: reader.comments }
    }

    pub(super) fn has_main(&self) -> bool {
        matches!(self.kind, Kind::Program | Kind::PublicMain)
    }
}

/// Follows a file token by token.
#[derive(Default)]
struct Reader<'a> {
    comments: Vec<CommentLine>,
    /// How many of the comments come before the current item.
    earlier_comments: usize,
    /// The number of open braces.
    depth: isize,
    /// The last two tokens of code, the latest first.
    last: [&'a str; 2],
    is_past_header: bool,
    is_in_use: bool,
    /// Whether the current item is `main` or a function such as `solve`.
    is_in_solution: bool,
    /// Whether a comment has said "verified" since the last token of code or empty line.
    is_in_credit: bool,
    main: Option<Kind>,
    has_nested_main: bool,
    calls_macro: bool,
    implements_solution: bool,
}

impl<'a> Reader<'a> {
    fn comment(&mut self, comment: &str) {
        // Below the imports, a doc comment describes the next item and not the file.
        let is_item_doc = comment.starts_with("///") && !self.last[0].is_empty();
        let is_about_solution = self.is_in_solution || !self.is_past_header && !is_item_doc;
        for line in comment.lines() {
            let line = line.trim().trim_start_matches(['/', '*', '!']);
            let text = line.strip_suffix("*/").unwrap_or(line).trim();
            let mut label = text.split("://").next().unwrap_or_default().as_bytes().windows(5);
            let is_credit = label.any(|word| word.eq_ignore_ascii_case(b"verif"));
            // A heading such as "Verified by:" covers the lines below it.
            self.is_in_credit |= is_credit && !text.contains('/');
            // Links and settings have one of these marks, and most other lines have none.
            if text.contains(['.', ':', '：', '=']) {
                let is_credit = is_credit || self.is_in_credit;
                self.comments.push(CommentLine { text: text.into(), is_about_solution, is_credit });
            }
        }
    }

    /// Marks the comments since the end of the last item as being about the solution.
    fn claim_recent_comments(&mut self) {
        let recent = &mut self.comments[self.earlier_comments..];
        recent.iter_mut().for_each(|comment| comment.is_about_solution = true);
    }

    fn code(&mut self, token: &'a str) {
        self.is_in_credit = false;
        match token {
            "{" => self.depth += 1,
            "}" => self.depth -= 1,
            "main" if self.last[0] == "fn" && self.depth != 0 => self.has_nested_main = true,
            _ => {}
        }
        if self.is_in_use && token != "::" && token != ":" && self.last[0] == "main" {
            self.main.get_or_insert(Kind::Program);
        }
        if self.depth == 0 {
            self.top_level_code(token);
        }
        self.last = [token, self.last[0]];
    }

    fn top_level_code(&mut self, token: &str) {
        if self.last[0] == "fn" && SOLVING_FUNCTIONS.contains(&token) {
            self.is_in_solution = true;
            self.claim_recent_comments();
        }
        match (self.last[0], token) {
            ("fn", "main") => {
                let is_public = self.last[1] == "pub" || self.last[1] == ")";
                self.main = Some(if is_public { Kind::PublicMain } else { Kind::Program });
            }
            // Such a program defines its entry point under another name.
            ("[", "no_main") => self.main = Some(Kind::Program),
            ("impl", "Solution") => self.implements_solution = true,
            (name, "!") if name != "#" && name != "macro_rules" => self.calls_macro = true,
            (_, "use") => self.is_in_use = true,
            (_, "}") if self.is_in_use => {}
            (_, "}" | ";") => {
                (self.is_in_use, self.is_in_solution) = (false, false);
                self.earlier_comments = self.comments.len();
            }
            (_, "fn" | "struct" | "enum" | "trait" | "impl" | "mod" | "macro_rules") => {
                self.is_past_header = true
            }
            _ => {}
        }
    }

    fn kind(&self) -> Kind {
        // While a brace is unmatched, a `main` may only seem to be nested.
        let may_surface = self.calls_macro || self.depth != 0;
        match self.main {
            Some(kind) => kind,
            None if self.has_nested_main && may_surface => Kind::Program,
            None if self.implements_solution => Kind::LeetCode,
            None if self.calls_macro => Kind::MacroCall,
            None => Kind::Module,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("#![allow(unused)] #[fastout] fn main() {}", Kind::Program)]
    #[case("mod a { pub fn main() {} } use a::{main};", Kind::Program)]
    #[case("fn solve() { fn main() {}", Kind::Program)]
    #[case("macro_rules! go { () => { fn main() {} } } go!();", Kind::Program)]
    #[case("impl Solution {} fn main() {}", Kind::Program)]
    #[case("#![no_main] #[no_mangle] fn _start() {}", Kind::Program)]
    #[case("pub fn main() {}", Kind::PublicMain)]
    #[case("include!(\"other.rs\");", Kind::MacroCall)]
    #[case("impl Solution { pub fn two_sum() {} }", Kind::LeetCode)]
    #[case("macro_rules! go { () => { fn main() {} } }", Kind::Module)]
    #[case("use crate::main::x; // fn main\nconst A: &str = \"fn main\";", Kind::Module)]
    fn a_program_is_told_from_a_module(#[case] text: &str, #[case] kind: Kind) {
        assert_eq!(Source::of(text).kind, kind);
    }
}
