//! Splits generated C++ into tokens. It has no comments and no character literals.

/// C++11's operators of several characters, but for `.*`, `->*`, `##` and the digraphs. A line may
/// not break inside one.
const LONG_OPERATORS: [&str; 23] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "::", "->", "...",
];

pub(super) fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let (token, rest) = code.split_at(first_len(code)?);
        code = rest;
        Some(token)
    })
}

/// Whether two tokens would read as others with no space between them.
pub(super) fn would_merge(left: &str, right: &str) -> bool {
    if left.starts_with('"') {
        // A word would be the literal's suffix.
        return right.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    }
    first_len(&format!("{left}{right}")) != Some(left.len())
}

fn first_len(code: &str) -> Option<usize> {
    let bytes = code.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
    let run = |goes_on: &dyn Fn(u8, u8) -> bool| {
        1 + bytes.windows(2).take_while(|pair| goes_on(pair[0], pair[1])).count()
    };
    Some(match *bytes.first()? {
        b'"' => 1 + run(&|_, byte| byte != b'"'),
        b'0'..=b'9' => {
            run(&|last, byte| is_word(byte) || matches!((last, byte), (_, b'.') | (b'e', b'-')))
        }
        first if is_word(first) => run(&|_, byte| is_word(byte)),
        _ => {
            LONG_OPERATORS.iter().find(|long| code.starts_with(*long)).map_or(1, |long| long.len())
        }
    })
}

#[test]
fn the_runtimes_operators_stay_whole() {
    let found: Vec<_> = tokens("b->c(...) x-- >>= 1e-3").collect();
    assert_eq!(found, ["b", "->", "c", "(", "...", ")", "x", "--", ">>=", "1e-3"]);
}
