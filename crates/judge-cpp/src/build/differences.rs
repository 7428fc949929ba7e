//! Finds the code in a shaken file that would make its C++ differ from the native program.

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

/// How an item starts. If one that is used is configured out, rustc says so.
const ITEM_KEYWORDS: [&str; 12] = [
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
    "type",
    "use",
];

/// Whether it asks for a type's path or a place in the source, which bundling changes.
pub(super) fn describes_itself(source: &str) -> bool {
    any_level(source.parse().unwrap_or_default(), &|tokens| {
        let words = tokens.iter().map(word).collect_vec();
        let words = words.iter().map(String::as_str).collect_vec();
        (0..words.len()).any(|at| match words[at..] {
            ["line" | "column" | "file" | "module_path", "!", next, ..] => next != "=",
            ["type_name" | "type_name_of_val", ..] | [":", ":", "caller", ..] => true,
            _ => false,
        })
    })
}

/// Whether a block has a statement for x86 alone, and none for other processors.
pub(super) fn loses_a_statement(source: &str) -> bool {
    any_level(source.parse().unwrap_or_default(), &|tokens| {
        let (mut for_x86, mut for_others) = (false, false);
        for at in 0..tokens.len() {
            let Some(condition) = cfg_of_statement(&tokens[at..]) else { continue };
            let mentions = |words: &[&str]| {
                any_level(condition.clone(), &|it| it.iter().any(|it| words.contains(&&*word(it))))
            };
            let names_x86 = mentions(&["\"x86_64\"", "target_feature"]);
            let is_negated = mentions(&["not"]);
            for_x86 |= names_x86 && !is_negated;
            for_others |= names_x86 && is_negated || mentions(&["\"wasm64\"", "\"wasm\""]);
        }
        for_x86 && !for_others
    })
}

/// The inside of the `#[cfg(...)]` that `tokens` start with, unless it is on an item.
fn cfg_of_statement(tokens: &[TokenTree]) -> Option<TokenStream> {
    let [mark, TokenTree::Group(attribute), rest @ ..] = tokens else { return None };
    if word(mark) != "#" || word(&attribute.stream().into_iter().next()?) != "cfg" {
        return None;
    }
    let mut rest = rest;
    while rest.first().is_some_and(|it| word(it) == "#") {
        rest = rest.get(2..)?;
    }
    let start = rest.iter().map(word).find(|it| it != "unsafe")?;
    (!ITEM_KEYWORDS.contains(&&*start)).then(|| attribute.stream())
}

/// Whether `test` holds for the tokens, or for those in any brackets among them.
fn any_level(tokens: TokenStream, test: &dyn Fn(&[TokenTree]) -> bool) -> bool {
    let tokens = tokens.into_iter().collect_vec();
    test(&tokens)
        || tokens
            .iter()
            .any(|it| matches!(it, TokenTree::Group(it) if any_level(it.stream(), test)))
}

/// A token's text, which is empty for brackets.
fn word(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("std::any::type_name::<u8>()", true)]
    #[case("Location::caller().line()", true)]
    #[case("macro_rules! here { () => { line!() } }", true)]
    #[case(r#"if line != "type_name" { caller(file) }"#, false)]
    fn names_and_places_are_found(#[case] code: &str, #[case] expected: bool) {
        assert_eq!(super::describes_itself(&format!("fn f() {{ {code} }}")), expected);
    }

    #[rstest]
    #[case(r#"#[cfg(target_arch = "x86_64")] a();"#, true)]
    #[case(r#"#[cfg(all(unix, target_feature = "sse2"))] unsafe { a() }"#, true)]
    #[case(r#"#[cfg(target_arch = "x86_64")] a(); #[cfg(not(unix))] b();"#, true)]
    #[case(
        r#"#[cfg(target_arch = "x86_64")] a(); #[cfg(not(target_arch = "x86_64"))] b();"#,
        false
    )]
    #[case(r#"#[cfg(target_arch = "x86_64")] #[inline] unsafe fn a() {}"#, false)]
    #[case("#[cfg(unix)] a();", false)]
    fn a_statement_for_x86_needs_an_alternative(#[case] code: &str, #[case] expected: bool) {
        assert_eq!(super::loses_a_statement(&format!("fn f() {{ {code} }}")), expected);
    }
}
