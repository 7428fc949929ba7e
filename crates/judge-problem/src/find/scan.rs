//! Looks through the text of a loose file, which need not compile.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The names that start a path, such as `proconio` in `proconio::input!`, in `file` and the modules
/// that it declares. A name too many only costs the build of a crate.
pub(super) fn path_roots(file: &Path) -> BTreeSet<String> {
    let (mut roots, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let mut files = vec![(file.to_owned(), file.with_file_name(""))];
    while let Some((file, modules_dir)) = files.pop() {
        if !file.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let code = Pieces::of(&fs::read_to_string(&file).unwrap_or_default()).code;
        for [earlier, before, name, after] in windows(&code) {
            // In `std::num::Wrapping`, `num` is not a crate.
            let is_inner =
                before == "::" && earlier.starts_with(is_in_name) && !is_keyword(earlier);
            if !is_inner && (after == "::" || ["use", "crate"].contains(&before)) {
                roots.insert(name.to_owned());
            }
            if let Some(path) = after.strip_prefix('"').and_then(|it| it.strip_suffix('"'))
                && matches!([earlier, before, name], ["[", "path", "="] | ["include", "!", "("])
            {
                let named = file.with_file_name(path);
                files.push((named.clone(), named.with_file_name("")));
            }
            if before == "mod" && after == ";" {
                let folder = modules_dir.join(name);
                files.extend(
                    [folder.with_extension("rs"), folder.join("mod.rs")]
                        .map(|file| (file, folder.clone())),
                );
            }
        }
    }
    roots
}

pub(super) fn has_main(text: &str) -> bool {
    windows(&Pieces::of(text).code).any(|[_, before, name, _]| [before, name] == ["fn", "main"])
}

/// The words of the comments, without the brackets and quotes that may surround a link.
pub(super) fn comment_words(text: &str) -> Vec<String> {
    let comments = Pieces::of(text).comments;
    let words =
        comments.split(|letter: char| !letter.is_ascii_graphic() || "<>()[]\"'`*".contains(letter));
    words.map(|word| word.trim_matches(['/', '!', '.', ','])).map(String::from).collect()
}

/// The `KEY = VALUE` of each comment that reads `// judge: KEY = VALUE`.
pub(super) fn setting_lines(text: &str) -> Vec<String> {
    let is_key =
        |key: &str| key.trim().chars().all(|it| it.is_ascii_lowercase() || "-_".contains(it));
    let comments = Pieces::of(text).comments;
    let lines = comments
        .lines()
        .filter_map(|line| line.trim_start_matches(['/', '!', ' ']).strip_prefix("judge:"));
    lines
        .filter(|line| line.split_once('=').is_some_and(|(key, _)| is_key(key)))
        .map(String::from)
        .collect()
}

fn windows(code: &[String]) -> impl Iterator<Item = [&str; 4]> {
    let at =
        |place: Option<usize>| place.and_then(|place| code.get(place)).map_or("", String::as_str);
    (0..code.len()).map(move |n| [n.checked_sub(2), n.checked_sub(1), Some(n), Some(n + 1)].map(at))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Those that can come before a path that starts with `::`.
fn is_keyword(word: &str) -> bool {
    ["as", "dyn", "for", "if", "impl", "in", "match", "mut", "return", "use", "while"]
        .contains(&word)
}

#[derive(Default)]
struct Pieces {
    /// Names, `::`, literals and single marks.
    code: Vec<String>,
    comments: String,
}

impl Pieces {
    fn of(text: &str) -> Self {
        use rustc_lexer::TokenKind::{BlockComment, Colon, LineComment, Whitespace};
        let (mut pieces, mut rest) = (Self::default(), text);
        for token in rustc_lexer::tokenize(text) {
            let piece;
            (piece, rest) = rest.split_at(token.len);
            match (token.kind, pieces.code.last_mut()) {
                (LineComment | BlockComment { .. }, _) => pieces.comments.extend([piece, "\n"]),
                (Whitespace, _) => {}
                (Colon, Some(last))
                    if last == ":"
                        && !text[..text.len() - rest.len() - 1].ends_with(char::is_whitespace) =>
                {
                    last.push(':')
                }
                _ => pieces.code.push(piece.into()),
            }
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_names_that_start_paths() {
        let folder = tempfile::tempdir().unwrap();
        let main = "#[macro_use] extern crate text_io; use ::either::*; use rand; mod part;
            #[path = \"far.txt\"] mod far;
            // use regex::Regex;
            fn main() { let x: ::az::Az = std::num::Wrapping(\"tap::Tap\"); proconio :: input! {} }";
        fs::write(folder.path().join("a.rs"), main).unwrap();
        fs::write(folder.path().join("part.rs"), "use itertools::Itertools;").unwrap();
        fs::write(folder.path().join("far.txt"), "use maplit::*;").unwrap();
        let roots = path_roots(&folder.path().join("a.rs"));
        let has = |name: &str| roots.contains(name);
        assert!(
            ["text_io", "either", "rand", "az", "proconio", "itertools", "maplit"]
                .into_iter()
                .all(has)
        );
        assert!(!["regex", "num", "tap"].into_iter().any(has), "{roots:?}");
    }
}
