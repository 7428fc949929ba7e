//! Writes the licence notices of third-party crates.
//!
//! It is public only for `judge-cpp`, and may change in any release. A library outside the workspace
//! may be the user's own, so no notice holds an e-mail address.

use std::fs;
use std::path::PathBuf;

use cargo_metadata::Package;
use itertools::Itertools;

/// A longer licence is cited by name: the judges' limits leave no room for it.
const MAX_TEXT_BYTES: usize = 2_500;

const LINE_LENGTH: usize = 100;

/// What a package says about its terms.
#[derive(Clone, Default)]
pub struct Credit {
    title: String,
    license: Option<String>,
    authors: Vec<String>,
    folder: PathBuf,
    license_file: Option<PathBuf>,
}

impl Credit {
    /// Reads a package's terms. A local package that states none is taken to be the user's own.
    pub fn of(package: &Package) -> Option<Self> {
        let has_terms = package.license.is_some() || package.license_file.is_some();
        // Only crates.io has published the authors already.
        let is_published = package.source.as_ref().is_some_and(|source| source.is_crates_io());
        let authors = package.authors.iter().filter(|_| is_published);
        (has_terms || package.source.is_some()).then(|| Self {
            title: format!("{} {}", package.name, package.version),
            license: package.license.clone(),
            authors: authors.filter_map(|author| name_of(author)).collect(),
            folder: package.manifest_path.with_file_name("").into(),
            license_file: package.license_file().map(Into::into),
        })
    }

    /// The notice, as comment lines.
    pub fn notice(&self) -> String {
        let lines = self.paragraphs().into_iter().flat_map(|paragraph| wrap(&paragraph));
        lines.map(|line| format!("// {line}\n")).collect()
    }

    fn paragraphs(&self) -> Vec<String> {
        let license = self.license.as_deref().unwrap_or("not named in its manifest");
        let mut paragraphs = vec![format!("{}, licence: {license}", self.title)];
        let mut texts =
            self.texts(&["LICENSE", "LICENCE", "COPYING", "UNLICENSE"], &self.license_file);
        // Where there is a choice, one licence is enough: the shortest file that states actual
        // terms.
        if !license.contains(" AND ") {
            let shortest = texts.iter().min_by_key(|text| (!states_terms(text), text.len()));
            texts = Vec::from_iter(shortest.cloned());
        }
        let is_named = self.license.is_some();
        let (full, cited): (Vec<_>, Vec<_>) =
            texts.iter().partition(|text| text.len() <= MAX_TEXT_BYTES || !is_named);
        if full.is_empty() && !self.authors.is_empty() {
            paragraphs.push(format!("By {}", self.authors.join(", ")));
        }
        paragraphs.extend(
            cited.iter().flat_map(|text| text.lines()).filter(is_copyright).map(String::from),
        );
        for text in full.into_iter().chain(&self.texts(&["NOTICE"], &None)) {
            paragraphs.extend(text.split("\n\n").map(String::from));
        }
        paragraphs
    }

    /// The package's files whose names start with one of `stems`, and the `declared` one.
    fn texts(&self, stems: &[&str], declared: &Option<PathBuf>) -> Vec<String> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten().filter(|entry| {
            let name = entry.file_name().to_string_lossy().to_uppercase();
            stems.iter().any(|stem| name.starts_with(stem))
        });
        let files = entries.map(|entry| entry.path()).sorted().chain(declared.clone());
        let texts = files.filter_map(|file| fs::read(file).ok());
        texts.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n")).unique().collect()
    }
}

/// The notices of several packages as plain lines. Terms that they share stand once, at the end.
pub fn together(credits: &[Credit]) -> String {
    let paragraphs = credits.iter().flat_map(Credit::paragraphs).map(|text| wrap(&text));
    let paragraphs = paragraphs.collect_vec();
    let counts = paragraphs.iter().counts();
    // A single line, such as a copyright line, stays with its package.
    let is_shared = |lines: &&Vec<String>| counts[lines] > 1 && lines.len() > 1;
    let (shared, own): (Vec<_>, Vec<_>) = paragraphs.iter().partition(is_shared);
    let lines = own.into_iter().chain(shared.into_iter().unique()).flatten();
    lines.map(|line| format!("{line}\n")).collect()
}

/// The name in an entry of `authors`, without the address that follows it in brackets.
fn name_of(author: &str) -> Option<String> {
    let name = author.split(['<', '(']).next()?.trim();
    (!name.is_empty() && !is_email_address(name)).then(|| name.into())
}

fn is_email_address(word: &str) -> bool {
    word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}

fn states_terms(text: &str) -> bool {
    text.to_lowercase().contains("warrant")
}

/// Whether a line names a copyright holder, unlike the template at the end of the Apache licence.
fn is_copyright(line: &&str) -> bool {
    line.trim_start().starts_with("Copyright") && line.contains(|c: char| c.is_ascii_digit())
}

/// Breaks a paragraph into lines. It drops e-mail addresses, and any character that could end or
/// reorder a comment.
fn wrap(paragraph: &str) -> Vec<String> {
    let is_break = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(is_break).filter(|word| !word.is_empty() && !is_email_address(word))
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_LENGTH - "// ".len() => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notice(license: &str, files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let (title, authors) = ("kit 1.0.0".into(), vec!["Ann".into()]);
        let (license, folder) = (Some(license.into()), folder.path().into());
        Credit { title, license, authors, folder, license_file: None }.notice()
    }

    #[test]
    fn without_a_file_the_manifest_speaks() {
        assert_eq!(notice("MIT", &[]), "// kit 1.0.0, licence: MIT\n// By Ann\n");
    }

    #[test]
    fn a_choice_takes_the_shortest_terms_and_a_conjunction_all() {
        let files = [
            ("COPYING", "See others"),
            ("LICENSE-A", "No warranty"),
            ("LICENSE-B", "No warranty at all"),
        ];
        assert_eq!(notice("A OR B", &files), "// kit 1.0.0, licence: A OR B\n// No warranty\n");
        assert_eq!(notice("A AND B", &files).lines().count(), 4);
    }

    #[test]
    fn shared_terms_stand_once() {
        let folder = tempfile::tempdir().unwrap();
        let terms = "No warranty. ".repeat(10);
        fs::write(folder.path().join("LICENSE"), format!("Copyright 2020 Ann\n\n{terms}")).unwrap();
        let credit = |title: &str| Credit {
            title: title.into(),
            folder: folder.path().into(),
            ..Credit::default()
        };
        let text = together(&[credit("one"), credit("two")]);
        assert_eq!((text.matches("Ann").count(), text.matches("warranty").count()), (2, 10));
    }

    #[test]
    fn a_licence_file_loses_its_email_addresses() {
        let files = [("LICENSE", "Copyright 2020 Ann <ann@example.org>\nNo warranty, says @ann")];
        let expected = "// kit 1.0.0, licence: MIT\n// Copyright 2020 Ann No warranty, says @ann\n";
        assert_eq!(notice("MIT", &files), expected);
    }

    #[rstest::rstest]
    #[case::local(None, "")]
    #[case::git(Some("git+https://example.org/kit#0"), "")]
    #[case::published(Some("registry+https://github.com/rust-lang/crates.io-index"), "// By Ann\n")]
    fn authors_are_named_only_if_published(#[case] source: Option<&str>, #[case] line: &str) {
        let package = serde_json::json!({
            "name": "kit", "version": "1.0.0", "id": "kit", "license": "MIT", "source": source,
            "authors": ["Ann <ann@example.org>", "bob@example.org"],
            "manifest_path": "missing/Cargo.toml", "dependencies": [], "targets": [], "features": {},
        });
        let credit = Credit::of(&serde_json::from_value(package).unwrap()).unwrap();
        assert_eq!(credit.notice(), format!("// kit 1.0.0, licence: MIT\n{line}"));
    }

    #[test]
    fn text_stays_a_comment() {
        let files = [("LICENSE", "/ a\rfn b() {}\u{202e}*/")];
        assert_eq!(notice("A\nB", &files), "// kit 1.0.0, licence: A B\n// / a fn b() {} */\n");
    }
}
