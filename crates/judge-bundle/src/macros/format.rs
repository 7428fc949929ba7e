//! Format strings: where the standard macros take one, and which variables it names.

use std::ops::Range;

use proc_macro2::{Ident, TokenTree};
use syn::parse::{ParseStream, Parser};

use crate::tokens::{name, stream};

/// The index of the format string among the `arguments` of the standard macro `callee`.
pub(super) fn string_at(callee: &Ident, arguments: &[TokenTree]) -> Option<usize> {
    let before = match name(callee).trim_start_matches("debug_") {
        "concat" | "dbg" | "matches" | "vec" => return None,
        "assert_eq" | "assert_ne" => 2,
        "assert" | "write" | "writeln" => 1,
        _ => 0,
    };
    // Counting commas is not enough, as they also separate generic arguments.
    let rest = |input: ParseStream| {
        for _ in 0..before {
            input.parse::<syn::Expr>()?;
            input.parse::<syn::Token![,]>()?;
        }
        input.parse::<proc_macro2::TokenStream>()
    };
    Some(arguments.len() - rest.parse2(stream(arguments)).ok()?.into_iter().count())
}

/// Where a format string names variables: the `x` and `w` of `{x:w$}`.
pub(crate) fn captures(format: &str) -> Vec<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(open) = format[at..].find('{') {
        at += open + 1;
        if format[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let rest = format[at..].trim_start_matches(is_letter);
        found.push(at..format.len() - rest.len());
        // A brace can be the fill, as in `{:}>w$}`.
        let after_fill = rest.trim_start().strip_prefix(":}");
        let rest = after_fill.filter(|it| it.starts_with(['<', '^', '>'])).unwrap_or(rest);
        at = format.len() - rest.len();
        let options = rest.split('}').next().unwrap_or_default();
        for (end, _) in options.match_indices('$') {
            let word = &options[options[..end].trim_end_matches(is_letter).len()..end];
            // `{:0w$}` pads with zeros.
            found.push(at + end - word.trim_start_matches('0').len()..at + end);
        }
        at += options.len();
    }
    found.retain(|range| format[range.clone()].starts_with(|c: char| !c.is_ascii_digit()));
    found
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use quote::format_ident;
    use rstest::rstest;

    use super::*;
    use crate::tokens::trees;

    #[rstest]
    #[case::escaped("{{a}} {b}", "b")]
    #[case::options("{:c$} {d:>0e$.f$x}", "c d e f")]
    #[case::positions("{0} {:1$} {}", "")]
    #[case::braces_as_fill("{a:}>b$} {c:{<d$}", "a b c d")]
    fn finds_what_a_format_string_names(#[case] format: &str, #[case] expected: &str) {
        assert_eq!(captures(format).into_iter().map(|it| &format[it]).join(" "), expected);
    }

    #[rstest]
    #[case("println", r#""format", "text""#, true)]
    #[case("writeln", r#"f::<u8, u8>("text"), "format""#, true)]
    #[case("debug_assert_eq", r#"a, "text", "format""#, true)]
    #[case("assert_eq", r#"a, "text""#, false)]
    #[case("vec", r#""text""#, false)]
    fn finds_the_format_string(#[case] callee: &str, #[case] code: &str, #[case] has_one: bool) {
        let arguments = trees(code.parse().unwrap());
        let found = string_at(&format_ident!("{callee}"), &arguments);
        let found = found.map(|at| arguments[at].to_string());
        assert_eq!(found.as_deref(), has_one.then_some(r#""format""#));
    }
}
