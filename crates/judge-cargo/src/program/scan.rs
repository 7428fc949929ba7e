//! Looks through a crate's text, which need not compile, for the crates that it may name.

use rustc_lexer::TokenKind::{BlockComment, Colon, LineComment, Whitespace};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The keywords that can come before a path that starts with `::`.
const KEYWORDS: [&str; 11] =
    ["as", "dyn", "for", "if", "impl", "in", "match", "mut", "return", "use", "while"];

#[derive(Default)]
pub(super) struct Scan {
    /// The names that start a path, such as `proconio` in `proconio::input!`. A name too many only
    /// costs the build of a crate, and rustc's errors tell of one too few.
    pub(super) path_roots: BTreeSet<String>,
    /// The real paths of the crate's root, its modules and what they include as code.
    pub(super) files: BTreeSet<PathBuf>,
    /// Whether it may read one of the variables in which Cargo describes the package.
    pub(super) asks_cargo: bool,
}

impl Scan {
    pub(super) fn of(crate_root: &Path) -> Self {
        let mut scan = Self::default();
        let mut pending = vec![(crate_root.to_owned(), crate_root.with_file_name(""))];
        while let Some((file, modules_dir)) = pending.pop() {
            if file.canonicalize().is_ok_and(|real| scan.files.insert(real)) {
                pending.extend(scan.read(&file, modules_dir));
            }
        }
        scan
    }

    /// Returns the files that this one may bring in, each with the folder of its own modules.
    fn read(&mut self, file: &Path, mut modules_dir: PathBuf) -> Vec<(PathBuf, PathBuf)> {
        let text = fs::read_to_string(file).unwrap_or_default();
        let code = [&["", ""][..], &tokens(&text), &[""]].concat();
        // For each open brace, whether it is a module's.
        let (mut found, mut braces) = (Vec::new(), Vec::new());
        for window in code.windows(4) {
            let &[earlier, before, token, after] = window else { continue };
            // In `std::num::Wrapping`, `num` is not a crate.
            let is_inner = before == "::" && is_name(earlier);
            if is_name(token) && !is_inner && (after == "::" || ["use", "crate"].contains(&before))
            {
                self.path_roots.insert(token.into());
            }
            self.asks_cargo |= token.starts_with("\"CARGO_");
            if let Some(path) = after.strip_prefix('"').and_then(|it| it.strip_suffix('"'))
                && matches!([earlier, before, token], [_, "path", "="] | ["include", "!", "("])
            {
                let named = file.with_file_name(path);
                found.push((named.clone(), named.with_file_name("")));
            }
            match token {
                "{" if earlier == "mod" => {
                    braces.push(true);
                    modules_dir.push(before);
                }
                "{" => braces.push(false),
                "}" if braces.pop() == Some(true) => drop(modules_dir.pop()),
                ";" if earlier == "mod" => {
                    let folder = modules_dir.join(before.trim_start_matches("r#"));
                    let files = [folder.with_extension("rs"), folder.join("mod.rs")];
                    found.extend(files.map(|file| (file, folder.clone())));
                }
                _ => {}
            }
        }
        found
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|it: char| it.is_alphabetic() || it == '_') && !KEYWORDS.contains(&token)
}

/// The names, literals, `::` and single marks.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    for token in rustc_lexer::tokenize(text) {
        let end = start + token.len;
        match (token.kind, tokens.last_mut()) {
            (LineComment | BlockComment { .. } | Whitespace, _) => {}
            (Colon, Some(last @ &mut ":")) if text[..start].ends_with(':') => *last = "::",
            _ => tokens.push(&text[start..end]),
        }
        start = end;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::update;

    #[test]
    fn finds_the_names_that_start_paths() {
        let folder = tempfile::tempdir().unwrap();
        let main = "#[macro_use] extern crate text_io; use ::either::*; use rand;
            mod outer { fn f() {} mod inner; } mod part;
            #[path = \"far.txt\"] mod far;
            // use regex::Regex;
            fn main() { let x: ::az::Az = std::num::Wrapping(\"tap::Tap\"); proconio :: input! {} }";
        for (file, text) in [
            ("a.rs", main),
            ("part.rs", "use itertools::Itertools;"),
            ("outer/inner.rs", "use ascii::*;"),
            ("far.txt", "use maplit::*;"),
        ] {
            update(&folder.path().join(file), text).unwrap();
        }
        let roots = Scan::of(&folder.path().join("a.rs")).path_roots;
        let expected = "ascii az either itertools maplit proconio rand std text_io";
        assert_eq!(roots, expected.split(' ').map(String::from).collect());
    }
}
