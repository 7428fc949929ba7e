//! Reading and rebuilding token streams.
//!
//! Most passes work on tokens rather than on syntax trees, so that one piece of code serves plain
//! items, macro arguments and macro templates alike.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};

const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "...", "..=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>", "..", "<-",
];

/// The keywords that cannot be part of a path.
const KEYWORDS: [&str; 34] = [
    "as", "async", "await", "break", "const", "continue", "dyn", "else", "enum", "extern", "false",
    "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "static", "struct", "trait", "true", "type", "unsafe", "use", "where", "while",
];

/// Questions about the token at an index. An index out of range has no token, so
/// `at.wrapping_sub(1)` looks behind.
pub(crate) trait Tokens {
    fn ident(&self, at: usize) -> Option<&Ident>;
    fn group(&self, at: usize) -> Option<&Group>;
    fn delimited(&self, at: usize, delimiter: Delimiter) -> Option<&Group>;
    fn is_word(&self, at: usize, word: &str) -> bool;
    /// Whether the characters of `operator` start here, with nothing between them.
    fn is_op(&self, at: usize, operator: &str) -> bool;
    /// How many trees make up what the compiler counts as one token, such as `=>` or `'a`.
    fn width(&self, at: usize) -> usize;
    /// The arguments, if the `!(...)` of a macro call starts here.
    fn arguments(&self, at: usize) -> Option<&Group>;
    /// The outer attributes that end just before `at`: where each starts, and its contents.
    fn attributes_before(&self, at: usize) -> Vec<(usize, Vec<TokenTree>)>;
    /// Where the visibility of the item whose keyword is at `at` starts; `at` if it has none.
    fn visibility_before(&self, at: usize) -> usize;
    /// The index of the next `;`, or the length.
    fn statement_end(&self, at: usize) -> usize;
    /// The name and body, if `mod name { ... }` starts here.
    fn module(&self, at: usize) -> Option<(&Ident, &Group)>;
}

impl Tokens for [TokenTree] {
    fn ident(&self, at: usize) -> Option<&Ident> {
        if let TokenTree::Ident(ident) = self.get(at)? { Some(ident) } else { None }
    }

    fn group(&self, at: usize) -> Option<&Group> {
        if let TokenTree::Group(group) = self.get(at)? { Some(group) } else { None }
    }

    fn delimited(&self, at: usize, delimiter: Delimiter) -> Option<&Group> {
        self.group(at).filter(|group| group.delimiter() == delimiter)
    }

    fn is_word(&self, at: usize, word: &str) -> bool {
        self.ident(at).is_some_and(|ident| ident == word)
    }

    fn is_op(&self, at: usize, operator: &str) -> bool {
        operator.chars().enumerate().all(|(offset, wanted)| {
            matches!(self.get(at.saturating_add(offset)), Some(TokenTree::Punct(punct))
                if punct.as_char() == wanted
                    && (offset + 1 == operator.len() || punct.spacing() == Spacing::Joint))
        })
    }

    fn width(&self, at: usize) -> usize {
        if self.is_op(at, "'") {
            return 2;
        }
        OPERATORS.iter().find(|operator| self.is_op(at, operator)).map_or(1, |found| found.len())
    }

    fn arguments(&self, at: usize) -> Option<&Group> {
        self.group(at + 1).filter(|_| self.is_op(at, "!"))
    }

    fn attributes_before(&self, mut at: usize) -> Vec<(usize, Vec<TokenTree>)> {
        let mut attributes = Vec::new();
        while let Some(contents) = self.delimited(at.wrapping_sub(1), Delimiter::Bracket)
            && self.is_op(at.wrapping_sub(2), "#")
        {
            at -= 2;
            attributes.push((at, trees(contents.stream())));
        }
        attributes
    }

    fn visibility_before(&self, at: usize) -> usize {
        let restricted = self.delimited(at.wrapping_sub(1), Delimiter::Parenthesis).is_some();
        let start = at.wrapping_sub(1 + usize::from(restricted));
        if self.is_word(start, "pub") { start } else { at }
    }

    fn statement_end(&self, at: usize) -> usize {
        (at..self.len()).find(|&at| self.is_op(at, ";")).unwrap_or(self.len())
    }

    fn module(&self, at: usize) -> Option<(&Ident, &Group)> {
        self.is_word(at, "mod").then_some(())?;
        Some((self.ident(at + 1)?, self.delimited(at + 2, Delimiter::Brace)?))
    }
}

pub(crate) fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

pub(crate) fn stream(trees: &[TokenTree]) -> TokenStream {
    trees.iter().cloned().collect()
}

/// `group` with other contents.
pub(crate) fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    let mut rebuilt = Group::new(group.delimiter(), contents);
    rebuilt.set_span(group.span());
    rebuilt.into()
}

/// `token`, with `change` applied to its contents if it is a group.
pub(crate) fn descend(
    token: &TokenTree,
    change: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenTree {
    match token {
        TokenTree::Group(group) => regroup(group, change(group.stream())),
        other => other.clone(),
    }
}

/// `tokens`, all with the span `span`.
pub(crate) fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |token| {
        let mut token = descend(&token, |inner| respan(inner, span));
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

/// `tokens` without the invisible groups (`Delimiter::None`) that keep a macro's fragments whole.
pub(crate) fn without_invisible_groups(tokens: TokenStream) -> TokenStream {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            without_invisible_groups(group.stream())
        }
        other => descend(&other, without_invisible_groups).into(),
    };
    tokens.into_iter().map(open).collect()
}

/// Calls `visit` with every token, at any depth, as its siblings and its index among them.
pub(crate) fn walk(tokens: TokenStream, visit: &mut impl FnMut(&[TokenTree], usize)) {
    let tokens = trees(tokens);
    for at in 0..tokens.len() {
        visit(&tokens, at);
        if let Some(group) = tokens.group(at) {
            walk(group.stream(), visit);
        }
    }
}

/// The span of the first token, at any depth, that passes `test`.
pub(crate) fn find(
    tokens: TokenStream,
    test: impl Fn(&[TokenTree], usize) -> bool,
) -> Option<Span> {
    let mut found = None;
    walk(tokens, &mut |tokens, at| {
        found = found.or_else(|| test(tokens, at).then(|| tokens[at].span()));
    });
    found
}

/// Whether one of `words` occurs at any depth.
pub(crate) fn mentions(tokens: TokenStream, words: &[&str]) -> bool {
    find(tokens, |tokens, at| tokens.ident(at).is_some_and(|word| is_any(word, words))).is_some()
}

/// Every identifier, at any depth.
pub(crate) fn words(tokens: TokenStream) -> HashSet<String> {
    let mut words = HashSet::new();
    walk(tokens, &mut |tokens, at| words.extend(tokens.ident(at).map(name)));
    words
}

/// The pieces between commas, without the empty one after a trailing comma.
pub(crate) fn split_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    let is_comma = |token: &_| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    tokens.split(is_comma).filter(|piece| !piece.is_empty())
}

/// The value of a string literal.
pub(crate) fn string_value(token: &TokenTree) -> Option<String> {
    match token {
        TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(string) => Some(string.value()),
            _ => None,
        },
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let [inner] = &trees(group.stream())[..] else { return None };
            string_value(inner)
        }
        _ => None,
    }
}

/// An identifier without its `r#`.
pub(crate) fn name(ident: &Ident) -> String {
    let mut name = ident.to_string();
    if name.starts_with("r#") {
        name.drain(..2);
    }
    name
}

pub(crate) fn is_any(ident: &Ident, words: &[&str]) -> bool {
    words.iter().any(|word| ident == word)
}

pub(crate) fn is_keyword(ident: &Ident) -> bool {
    is_any(ident, &KEYWORDS)
}

/// A path such as `a::b::c` among unparsed tokens.
pub(crate) struct TokenPath<'a> {
    pub(crate) start: PathStart,
    pub(crate) segments: Vec<&'a Ident>,
    /// The index after the last segment.
    pub(crate) end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum PathStart {
    /// `a::b`
    Plain,
    /// `::a::b`
    Global,
    /// `$crate::a`, where `crate` is the first segment.
    DollarCrate,
    /// The tail of `<T>::a` or `$t::a`, or what follows the dot of `x.a`.
    Tail,
}

impl<'a> TokenPath<'a> {
    pub(crate) fn at(tokens: &'a [TokenTree], at: usize) -> Option<Self> {
        let before = at.wrapping_sub(1);
        let (start, first) = if tokens.is_op(at, "::") {
            (if continues_path(tokens, at) { PathStart::Tail } else { PathStart::Global }, at + 2)
        } else if tokens.is_op(at, "$") && tokens.is_word(at + 1, "crate") {
            (PathStart::DollarCrate, at + 1)
        } else if tokens.is_op(before, "$") || tokens.is_op(before, "'") {
            return None;
        } else if tokens.is_op(before, ".") && !tokens.is_op(at.wrapping_sub(2), "..") {
            (PathStart::Tail, at)
        } else {
            (PathStart::Plain, at)
        };
        let segment = |at| tokens.ident(at).filter(|ident| !is_keyword(ident));
        let mut run = Self { start, segments: vec![segment(first)?], end: first + 1 };
        while tokens.is_op(run.end, "::")
            && let Some(next) = segment(run.end + 2)
        {
            run.segments.push(next);
            run.end += 3;
        }
        Some(run)
    }

    pub(crate) fn last(&self) -> &'a Ident {
        self.segments[self.segments.len() - 1]
    }
}

/// Whether the `::` at `at` belongs to what precedes it.
fn continues_path(tokens: &[TokenTree], at: usize) -> bool {
    let before = at.wrapping_sub(1);
    let is_arrow = ["->", "=>"].iter().any(|arrow| tokens.is_op(at.wrapping_sub(2), arrow));
    let could_be_type = (tokens.is_op(before, ">") && !is_arrow)
        || (tokens.ident(before).is_some() && tokens.is_op(at.wrapping_sub(2), "$"));
    if could_be_type && !ends_impl_parameters(tokens, before) {
        // Only the space tells `a > ::b::C` from `<T>::b::C` without parsing.
        let (end, start) = (tokens[before].span().end(), tokens[at].span().start());
        return end.line != start.line || end.column >= start.column;
    }
    tokens.delimited(before, Delimiter::None).is_some()
}

/// Whether the `>` of `impl<..>` is at `at`.
fn ends_impl_parameters(tokens: &[TokenTree], at: usize) -> bool {
    opening_angle(tokens, at).is_some_and(|open| tokens.is_word(open.wrapping_sub(1), "impl"))
}

/// The index of the `<` that the `>` at `at` closes.
pub(crate) fn opening_angle(tokens: &[TokenTree], at: usize) -> Option<usize> {
    let mut depth = 0;
    let open = (0..=at).rev().find(|&at| {
        depth += i32::from(tokens.is_op(at, ">") && !tokens.is_op(at.wrapping_sub(1), "->"));
        depth -= i32::from(tokens.is_op(at, "<"));
        depth <= 0
    });
    open.filter(|&open| tokens.is_op(open, "<"))
}
