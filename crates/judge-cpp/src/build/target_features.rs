//! Takes `#[target_feature(enable = "...")]` out of a source file.
//!
//! WebAssembly has none of those features. On plain Rust the attribute is only a hint to the
//! optimiser, and code that does use a feature's intrinsics still fails to compile.

use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::ops::Range;

pub(super) fn remove(source: &str) -> String {
    let mut hints = Vec::new();
    if source.contains("target_feature") {
        find(source.parse().unwrap_or_default(), false, &mut hints);
    }
    let mut source = source.to_owned();
    // An attribute without effect fits wherever the hint did, as in `cfg_attr`.
    hints.into_iter().rev().for_each(|hint| source.replace_range(hint, "allow()"));
    source
}

fn find(tokens: TokenStream, is_in_attribute: bool, hints: &mut Vec<Range<usize>>) {
    let tokens = tokens.into_iter().collect_vec();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        match tokens[..at].last() {
            Some(TokenTree::Ident(name)) if is_in_attribute && name == "target_feature" => {
                hints.push(name.span().byte_range().start..group.span().byte_range().end);
            }
            before => {
                let opens_attribute = group.delimiter() == Delimiter::Bracket
                    && matches!(before, Some(TokenTree::Punct(mark)) if mark.as_char() == '#');
                find(group.stream(), is_in_attribute || opens_attribute, hints);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(
        r#"/* é */ #[target_feature(enable = "avx2")] fn f() {}"#,
        "/* é */ #[allow()] fn f() {}"
    )]
    #[case(
        r#"m! { #[cfg_attr(unix, target_feature(enable = $a), target_feature(enable = "b"))] }"#,
        "m! { #[cfg_attr(unix, allow(), allow())] }"
    )]
    fn a_hint_goes_wherever_it_stands(#[case] source: &str, #[case] expected: &str) {
        assert_eq!(super::remove(source), expected);
    }

    #[test]
    fn other_uses_of_the_word_stay() {
        let source =
            r##"#[cfg(target_feature = "a")] fn f() { [target_feature("#[target_feature()]")] }"##;
        assert_eq!(super::remove(source), source);
    }
}
