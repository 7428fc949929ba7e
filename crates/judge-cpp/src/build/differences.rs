//! Finds the code in a shaken file that would make its C++ differ from the native program.
//!
//! It reads tokens rather than a syntax tree, so that it also sees the templates of macros.

use super::view::View;
use itertools::Itertools;
use judge_bundle::{Bundle, Origin};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

/// The words that start an item. If one that is used is configured out, rustc says so.
const ITEM_KEYWORDS: [&str; 13] = [
    "const",
    "enum",
    "extern",
    "fn",
    "impl",
    "macro_rules",
    "mod",
    "pub",
    "static",
    "struct",
    "trait",
    "type",
    "use",
];

/// The macros and methods whose arguments go only to standard error.
const DIAGNOSTICS: [&str; 9] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "eprint",
    "eprintln",
    "expect",
    "panic",
    "todo",
    "unreachable",
];

/// Finds code that asks for a type's path or a place in the source, and not only for a diagnostic.
pub(super) fn self_description(bundle: &Bundle) -> Option<Origin> {
    origin(bundle, find_self_description(bundle.source.parse().ok()?)?)
}

/// Finds the statements that run natively, and that `view` leaves out with nothing in their place.
pub(super) fn lost_statements(bundle: &Bundle, view: View) -> impl Iterator<Item = Origin> {
    let mut search = LossSearch { native: View::Native.cfg(), built: view.cfg(), lost: Vec::new() };
    search.level(bundle.source.parse().unwrap_or_default(), false);
    search.lost.into_iter().filter_map(|span| origin(bundle, span))
}

fn origin(bundle: &Bundle, span: Span) -> Option<Origin> {
    bundle.origin(span.start().line, span.start().column + 1)
}

fn find_self_description(tokens: TokenStream) -> Option<Span> {
    let tokens = tokens.into_iter().collect_vec();
    let words = tokens.iter().map(word).collect_vec();
    let words = words.iter().map(String::as_str).collect_vec();
    (0..tokens.len()).find_map(|at| match (&tokens[at], &words[..at], &words[at..]) {
        (TokenTree::Group(_), [.., name, "!"] | [.., ".", name], _)
            if DIAGNOSTICS.contains(name) =>
        {
            None
        }
        (TokenTree::Group(group), ..) => find_self_description(group.stream()),
        (token, _, ["line" | "column" | "file" | "module_path", "!", "", ..])
        | (token, _, ["type_name" | "type_name_of_val", ":" | "", ..])
        | (token, [.., ":", ":"], ["caller", ..]) => Some(token.span()),
        _ => None,
    })
}

/// What the change of view does to a statement.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Lost,
    Gained,
    /// It is an item, or is compiled in both views or in neither.
    Unchanged,
}

struct LossSearch {
    native: Vec<String>,
    built: Vec<String>,
    lost: Vec<Span>,
}

impl LossSearch {
    /// Searches the tokens in one pair of brackets, and all brackets among them.
    fn level(&mut self, tokens: TokenStream, can_hold_statements: bool) {
        let tokens = tokens.into_iter().collect_vec();
        let is_match = tokens.windows(2).any(|pair| word(&pair[0]) + &word(&pair[1]) == "=>");
        if can_hold_statements && !is_match {
            self.block(&tokens);
        }
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let before =
                tokens[..at].iter().rev().map(word).take_while(|it| !["", ";"].contains(&&**it));
            let before = before.collect_vec();
            // `if cfg!(unix) { ... } else { ... }` has its alternative.
            let has_else = tokens.get(at + 2).is_some_and(|it| word(it) == "else");
            if before.starts_with(&["!".into(), "cfg".into()])
                && !has_else
                && self.fate(group.stream()) == Fate::Lost
            {
                self.lost.push(token.span());
            }
            let is_type = before.iter().any(|it| it == "enum" || it == "struct");
            self.level(group.stream(), group.delimiter() != Delimiter::Parenthesis && !is_type);
        }
    }

    /// An alternative counts only among neighbours that each have a `cfg`.
    fn block(&mut self, tokens: &[TokenTree]) {
        let statements = statements(tokens);
        let fates = statements.iter().enumerate().map(|(at, statement)| {
            let (condition, code) = split_cfg(statement)?;
            let words = code.iter().map(word).filter(|it| it != "unsafe").take(3).collect_vec();
            let is_item = ITEM_KEYWORDS.contains(&&**words.first()?);
            let is_field = matches!(&words[..], [_, colon, next] if colon == ":" && next != ":");
            // After a shortcut that returns, the rest of the block is the alternative.
            let is_shortcut = at + 1 < statements.len() && mentions(code, "return");
            let fate = match self.fate(condition) {
                _ if is_item || is_field => Fate::Unchanged,
                Fate::Lost if is_shortcut => Fate::Unchanged,
                fate => fate,
            };
            Some((fate, statement[0].span()))
        });
        for neighbours in fates.collect_vec().split(Option::is_none) {
            let with = |fate| neighbours.iter().flatten().find(|it| it.0 == fate);
            if with(Fate::Gained).is_none() {
                self.lost.extend(with(Fate::Lost).map(|it| it.1));
            }
        }
    }

    fn fate(&self, condition: TokenStream) -> Fate {
        let condition = condition.into_iter().collect_vec();
        match (holds(&condition, &self.native), holds(&condition, &self.built)) {
            (true, false) => Fate::Lost,
            (false, true) => Fate::Gained,
            _ => Fate::Unchanged,
        }
    }
}

/// Evaluates a `cfg` predicate. The bundler has decided all options but those of the target.
fn holds(predicate: &[TokenTree], options: &[String]) -> bool {
    let [operator, TokenTree::Group(list)] = predicate else {
        let option = predicate.iter().map(word).join("");
        // Every 64-bit judge and WebAssembly agree on these.
        let is_common =
            [r#"target_pointer_width="64""#, r#"target_endian="little""#].contains(&&*option);
        return is_common || options.contains(&option);
    };
    let list = list.stream().into_iter().collect_vec();
    let mut operands = list.split(|it| word(it) == ",").filter(|it| !it.is_empty());
    match &*word(operator) {
        "all" => operands.all(|it| holds(it, options)),
        "any" => operands.any(|it| holds(it, options)),
        _ => !operands.any(|it| holds(it, options)),
    }
}

/// Splits the tokens of a block after each `;`, and after each `{ ... }` that ends a statement.
fn statements(tokens: &[TokenTree]) -> Vec<&[TokenTree]> {
    let belong_together = |token: &TokenTree, next: &TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            word(next) == "else" || matches!(next, TokenTree::Punct(mark) if mark.as_char() != '#')
        }
        _ => word(token) != ";",
    };
    tokens.chunk_by(belong_together).collect()
}

/// Splits a statement into the predicate of its `#[cfg(...)]`, and the code after its attributes.
fn split_cfg(mut statement: &[TokenTree]) -> Option<(TokenStream, &[TokenTree])> {
    let mut conditions = TokenStream::new();
    while let [mark, TokenTree::Group(attribute), rest @ ..] = statement
        && word(mark) == "#"
    {
        if let [name, TokenTree::Group(condition)] =
            &attribute.stream().into_iter().collect_vec()[..]
            && word(name) == "cfg"
        {
            conditions.extend([condition.stream(), ",".parse().ok()?]);
        }
        statement = rest;
    }
    let predicate = (!conditions.is_empty()).then(|| format!("all({conditions})"))?;
    Some((predicate.parse().ok()?, statement))
}

fn mentions(tokens: &[TokenTree], wanted: &str) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => mentions(&group.stream().into_iter().collect_vec(), wanted),
        _ => word(token) == wanted,
    })
}

/// A token's text, which is empty for brackets.
fn word(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("std::any::type_name::<u8>()", true)]
    #[case("Location::caller().line()", true)]
    #[case("macro_rules! here { () => { line!() } }", true)]
    #[case(r#"if line != "type_name" { caller(file) }"#, false)]
    #[case(r#"use std::any::type_name; eprintln!("{} {}", line!(), type_name::<u8>())"#, false)]
    #[case(r#"n.expect(&format!("no {}", type_name::<T>()))"#, false)]
    fn names_and_places_are_found(#[case] code: &str, #[case] expected: bool) {
        assert_eq!(find_self_description(code.parse().unwrap()).is_some(), expected);
    }

    /// The option `x` stands for the processor, which the build does not see.
    #[rstest]
    #[case::alone("#[cfg(x)] a();", true)]
    #[case::in_a_macro(
        "macro_rules! m { ($a:expr) => { #[cfg(all(unix, x))] unsafe { $a } } }",
        true
    )]
    #[case::two_attributes("#[allow(unused)] #[cfg(unix)] #[cfg(x)] let a = a + 1;", true)]
    #[case::another_alternative("#[cfg(x)] a(); #[cfg(not(unix))] b();", true)]
    #[case::beside_a_pair("#[cfg(x)] a(); #[cfg(not(x))] b(); c(); #[cfg(x)] d();", true)]
    #[case::element("let a = [#[cfg(x)] 1, 2];", true)]
    #[case::condition("if cfg!(x) { a() }", true)]
    #[case::only_a_return("#[cfg(x)] return a();", true)]
    #[case::pair("#[cfg(x)] if a { b() } else { c() } #[cfg(not(x))] {}", false)]
    #[case::both_branches("if cfg!(x) { a() } else { b() }", false)]
    #[case::shortcut("#[cfg(x)] if a() { return b(); } c()", false)]
    #[case::item("#[cfg(x)] #[inline] unsafe fn a() {}", false)]
    #[case::members(
        "enum E { #[cfg(x)] A(u8) } S { #[cfg(x)] a: 1 }; match e { #[cfg(x)] A => 1 }",
        false
    )]
    #[case::still_compiled("#[cfg(any(unix, x))] a();", false)]
    #[case::never_compiled("#[cfg(windows)] a();", false)]
    fn a_statement_needs_an_alternative(#[case] code: &str, #[case] is_lost: bool) {
        let (native, built) = (vec!["unix".into(), "x".into()], vec!["unix".into()]);
        let mut search = LossSearch { native, built, lost: Vec::new() };
        search.level(format!("fn f() {{ {code} }}").parse().unwrap(), false);
        assert_eq!(search.lost.len(), usize::from(is_lost));
    }
}
