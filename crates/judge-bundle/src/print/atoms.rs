//! Tokens as a flat list, each with its source position, and the rules for when two need a space.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

use crate::model::{SourceFile, Sources};
use crate::tokens::{Tokens, name, trees};

/// The pairs of characters that would be read as one operator, or open a comment.
const FUSING: [&str; 25] = [
    "==", "=>", "<=", ">=", "!=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "&&", "||", "<<",
    ">>", "->", "<-", "::", "..", ".=", "//", "/*", "##",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Word,
    Literal,
    Punct(Spacing),
    Open,
    Close,
    /// A documentation comment, as it was written.
    Comment,
}

pub(super) struct Atom<'a> {
    pub(super) class: Class,
    pub(super) text: String,
    pub(super) origin: Option<(&'a SourceFile, Range<usize>)>,
    pub(super) span: Span,
    /// Whether it can end up in `stringify!`, which prints the spaces between tokens.
    pub(super) is_quoted: bool,
}

impl Atom<'_> {
    /// The text between the two in the source, if they come from the same file in this order.
    pub(super) fn gap_to<'a>(&'a self, next: &Self) -> Option<&'a str> {
        let ((file, range), (next_file, next_range)) =
            (self.origin.as_ref()?, next.origin.as_ref()?);
        file.text.get(range.end..next_range.start).filter(|_| std::ptr::eq(*file, *next_file))
    }

    /// Whether the source has this very text at its span, unlike a token that replaces another.
    fn is_original(&self) -> bool {
        self.origin.as_ref().is_some_and(|(file, range)| file.text[range.clone()] == self.text)
    }

    /// Whether the two would be read differently with nothing between them.
    pub(super) fn fuses_with(&self, next: &Self) -> bool {
        if self.gap_to(next) == Some("") && self.is_original() && next.is_original() {
            return false;
        }
        let is_number =
            self.class == Class::Literal && self.text.starts_with(|c: char| c.is_ascii_digit());
        match (self.class, next.class) {
            (Class::Word | Class::Literal, Class::Word | Class::Literal) => true,
            (Class::Word | Class::Literal, Class::Punct(_))
                if next.text == "'" || next.text == "#" =>
            {
                true
            }
            (Class::Literal, Class::Punct(spacing)) if is_number && next.text == "." => {
                self.text.ends_with('.') || spacing == Spacing::Alone
            }
            (Class::Punct(_), Class::Literal) => self.text == "#",
            (Class::Punct(Spacing::Alone), Class::Punct(_) | Class::Comment) => FUSING
                .iter()
                .any(|pair| pair.starts_with(&self.text) && next.text.starts_with(&pair[1..])),
            _ => false,
        }
    }
}

/// Turns token trees into a flat list. `quoting` names the macros that stringify their arguments.
pub(super) fn flatten<'a>(
    tokens: TokenStream,
    sources: &'a Sources,
    quoting: &HashSet<String>,
    keeps_comments: bool,
) -> Vec<Atom<'a>> {
    let mut flattener = Flattener { sources, quoting, keeps_comments, atoms: Vec::new() };
    flattener.stream(tokens, false);
    flattener.atoms
}

struct Flattener<'a, 'b> {
    sources: &'a Sources,
    quoting: &'b HashSet<String>,
    keeps_comments: bool,
    atoms: Vec<Atom<'a>>,
}

impl Flattener<'_, '_> {
    fn stream(&mut self, tokens: TokenStream, is_quoted: bool) {
        let tokens = trees(tokens);
        let mut at = 0;
        while at < tokens.len() {
            let span = tokens[at].span();
            match &tokens[at] {
                TokenTree::Group(group) => {
                    let callee =
                        tokens.ident(at.wrapping_sub(2)).filter(|_| tokens.is_op(at - 1, "!"));
                    let quotes =
                        is_quoted || callee.is_some_and(|it| self.quoting.contains(&name(it)));
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::None => ("", ""),
                    };
                    // The brackets of a replacement have the span of the token that it replaces.
                    let is_written = self.written(span).is_some_and(|text| text.starts_with(open));
                    let edges = if is_written {
                        (group.span_open(), group.span_close())
                    } else {
                        (span, span)
                    };
                    self.push(Class::Open, open.into(), edges.0, is_quoted);
                    self.stream(group.stream(), quotes);
                    self.push(Class::Close, close.into(), edges.1, quotes);
                }
                TokenTree::Punct(punct) => match self
                    .written(span)
                    .filter(|_| punct.as_char() == '#')
                {
                    Some(comment) if self.keeps_comments && comment.starts_with('/') => {
                        self.push(Class::Comment, comment.to_owned(), span, is_quoted);
                        at += 1 + usize::from(tokens.is_op(at + 1, "!"));
                    }
                    _ => {
                        self.push(Class::Punct(punct.spacing()), punct.to_string(), span, is_quoted)
                    }
                },
                TokenTree::Ident(ident) => {
                    self.push(Class::Word, ident.to_string(), span, is_quoted)
                }
                TokenTree::Literal(value) => {
                    self.push(Class::Literal, value.to_string(), span, is_quoted)
                }
            }
            at += 1;
        }
    }

    fn written<'s>(&self, span: Span) -> Option<&'s str>
    where
        Self: 's,
    {
        self.sources.file(span)?.text.get(span.byte_range())
    }

    fn push(&mut self, class: Class, text: String, span: Span, is_quoted: bool) {
        if !text.is_empty() {
            let origin = self.sources.file(span).map(|file| (file, span.byte_range()));
            self.atoms.push(Atom { class, text, origin, span, is_quoted });
        }
    }
}
