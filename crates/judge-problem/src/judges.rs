//! Judges as data: the built-in ones, overlaid with the user's tables.

use crate::compare::Comparison;
use crate::suggest::unknown;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock};

const DEFAULT: &str = "default";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    Cpp,
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::Cpp => "cpp",
        }
    }
}

/// The operating system that a judge runs.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
}

/// A crate that a judge has, with its default features and these.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProvidedCrate {
    /// The package's name in the registry.
    pub name: String,
    /// The exact version, such as `0.14.0`.
    pub version: String,
    #[serde(default)]
    pub features: Vec<String>,
    /// The name that code calls it by, if that is not the package's.
    pub library: Option<String>,
}

impl ProvidedCrate {
    pub fn library_name(&self) -> String {
        self.library.clone().unwrap_or_else(|| self.name.replace('-', "_"))
    }
}

/// How a judge treats one language.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Compiler {
    /// The language to pick on the submit page.
    pub name: String,
    pub command: String,
    /// The command to try when a case is too slow with `command`, if that is only a cautious guess.
    pub optimized_command: Option<String>,
    /// The command that checks the file if the program of `command` is not installed.
    pub fallback_command: Option<String>,
    pub version: Option<String>,
    #[serde(default)]
    pub editions: Vec<u16>,
    #[serde(default)]
    pub refused_words: Vec<String>,
    pub warning: Option<String>,
    pub minify_warning: Option<String>,
    /// What the judge passes to rustc as `--cfg`.
    #[serde(default)]
    pub cfg: Vec<String>,
    #[serde(default)]
    pub crates: Vec<ProvidedCrate>,
    /// Whether a C++ file asks for optimisation itself, with `#pragma GCC optimize`.
    #[serde(default)]
    pub optimize_pragma: bool,
    /// Whether the file of a function-style problem may hold no I/O function.
    #[serde(default)]
    pub refuses_printing_functions: bool,
}

impl Compiler {
    /// The command to run on this machine.
    pub fn local_command(&self) -> &str {
        let program = self.command.split_whitespace().next().unwrap_or_default();
        let is_missing = || Command::new(program).arg("--version").output().is_err();
        self.fallback_command.as_deref().filter(|_| is_missing()).unwrap_or(&self.command)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    /// Whether the user's table for it belongs in `Cargo.toml`, rather than in `judge.toml`.
    #[serde(skip)]
    pub(crate) is_set_in_manifest: bool,
    pub url: Option<String>,
    /// Another form of its links, which is only read.
    pub short_url: Option<String>,
    pub language: Language,
    pub system: System,
    pub source_limit: Option<usize>,
    pub time_limit_ms: u64,
    pub memory_limit_mb: Option<u64>,
    pub stack_limit_mb: Option<u64>,
    /// Whether, without a `stack_limit_mb`, the stack may grow to the problem's memory limit.
    pub stack_is_memory_limit: bool,
    /// How far the judge's cap on address space, if it has one, is above the memory limit.
    pub extra_address_space_mb: Option<u64>,
    /// Whether the time limit is for all cases together.
    pub time_limit_is_total: bool,
    /// Whether some of its problems take an extra empty line at the end for a wrong answer.
    pub minds_empty_last_line: bool,
    pub output_limit_mb: NonZeroU64,
    pub compare: Comparison,
    pub numbered_cases: bool,
    /// Whether its problems ask for a function named `solution`, and no `main`.
    pub calls_solution: bool,
    /// Whether a grader reads `T MARK` first, and prints `#t MARK` for each test that passes.
    pub graders_give_marks: bool,
    /// The crate that new problems are copied from, relative to the workspace's root.
    pub template: Option<PathBuf>,
    /// Whether a binary with no judge settings is a problem even though others have some. Only the
    /// default judge's value counts.
    pub every_binary: bool,
    rust: Compiler,
    cpp: Compiler,
}

impl Judge {
    /// Whether this stands for no judge in particular.
    pub fn is_default(&self) -> bool {
        self.name == DEFAULT
    }

    /// The name and the file of the user's table for this judge, for advice. `part` is empty, or
    /// a subtable such as `.cpp`.
    pub fn table(&self, part: &str) -> String {
        match self.is_set_in_manifest {
            true => format!("[workspace.metadata.judge.{}{part}]", self.name),
            false => format!("[{}{part}] in judge.toml", self.name),
        }
    }

    /// The edition for new code: 2021 or later, since the bundler moves code to an older one.
    pub fn edition_to_write_in(&self) -> u16 {
        self.rust.editions.iter().copied().find(|&year| year >= 2021).unwrap_or(2021)
    }

    pub fn compiler(&self, language: Language) -> &Compiler {
        match language {
            Language::Rust => &self.rust,
            Language::Cpp => &self.cpp,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Judges(Arc<BTreeMap<String, Judge>>);

impl Judges {
    pub fn built_in() -> Result<Self> {
        Self::with_overrides(&Value::Null)
    }

    /// The built-in judges, changed by `overrides`, which has a table for each judge that it names.
    pub(crate) fn with_overrides(overrides: &Value) -> Result<Self> {
        static BUILT_IN: LazyLock<Result<Value, toml::de::Error>> =
            LazyLock::new(|| toml::from_str(include_str!("judges.toml")));
        let mut tables = BUILT_IN.clone()?;
        if !overrides.is_null() {
            overlay(&mut tables, overrides);
        }
        let tables = tables.as_object().context("it must be a table")?;
        let judges = tables.iter().map(|(name, table)| {
            let place = || format!("in the table of `{name}`");
            ensure!(table.is_object(), "`{name}` must be a table, one per judge");
            let mut whole = tables[DEFAULT].clone();
            overlay(&mut whole, table);
            let mut judge: Judge = serde_path_to_error::deserialize(whole).with_context(place)?;
            // Only asking for the pragma outweighs refusing its word; inheriting it does not.
            if overrides[name]["cpp"]["optimize-pragma"] == true {
                judge.cpp.refused_words.retain(|word| word != "pragma");
            }
            judge.cpp.optimize_pragma &= !judge.cpp.refused_words.iter().any(|it| it == "pragma");
            Ok((name.clone(), Judge { name: name.clone(), ..judge }))
        });
        judges.collect::<Result<_>>().map(Arc::new).map(Self)
    }

    /// The named judge, or the default one. `Library Checker` names `library-checker`.
    pub fn get(&self, name: Option<&str>) -> Result<&Judge> {
        let name = name.unwrap_or(DEFAULT);
        let as_typed = || self.0.get(&name.to_lowercase().replace([' ', '_'], "-"));
        Ok(self
            .0
            .get(name)
            .or_else(as_typed)
            .ok_or_else(|| unknown("judge", name, self.names()))?)
    }

    /// Every judge but the default one.
    pub fn named(&self) -> impl Iterator<Item = &Judge> {
        self.0.values().filter(|judge| !judge.is_default())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named().map(|judge| &*judge.name)
    }
}

/// Lays `top` over `base`. Tables are merged key by key, and any other value is replaced.
pub(crate) fn overlay(base: &mut Value, top: &Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, top) => *base = top.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;
    use serde_json::json;

    #[test]
    fn an_override_changes_only_what_it_names() {
        let judges = Judges::with_overrides(&json!({"algospot": {"rust": {"version": "1.70"}}}));
        let judge = judges.unwrap().get(Some("algospot")).unwrap().clone();
        assert_eq!(judge.rust.version.as_deref(), Some("1.70"));
        assert_eq!(judge.rust.editions, [2015]);
    }

    #[test]
    fn a_new_judge_starts_from_the_default() {
        let judges = Judges::with_overrides(&json!({"club": {"source-limit": 9}})).unwrap();
        let judge = judges.get(Some("club")).unwrap();
        assert_eq!((judge.source_limit, &judge.rust.editions), (Some(9), &vec![2021, 2024]));
    }

    #[test]
    fn an_empty_list_takes_a_judges_crates_away() {
        let count =
            |overrides| Judges::with_overrides(&overrides).unwrap().0["atcoder"].rust.crates.len();
        assert_eq!(count(Value::Null), 68);
        assert_eq!(count(json!({"atcoder": {"rust": {"crates": []}}})), 0);
    }

    #[test]
    fn asking_for_the_pragma_allows_its_word() {
        let judges = Judges::with_overrides(&json!({"swea": {"cpp": {"optimize-pragma": true}}}));
        let words = judges.unwrap().0["swea"].cpp.refused_words.join(" ");
        assert!(words.contains("asm") && !words.contains("pragma"));
    }

    #[test]
    fn the_pragma_is_the_default_unless_its_word_is_refused() {
        let club = json!({"club": {"cpp": {"refused-words": ["pragma"]}}});
        let mut judges = Arc::unwrap_or_clone(Judges::with_overrides(&club).unwrap().0);
        judges.retain(|_, judge| !judge.cpp.optimize_pragma);
        assert!(["club", "swea"].iter().all(|name| judges.contains_key(*name)));
        assert!(
            ["atcoder", "boj", "codeforces", DEFAULT].iter().all(|it| !judges.contains_key(*it))
        );
    }

    #[rstest]
    #[case::typo(json!({"boj": {"source-limt": 1}}), "unknown field `source-limt`")]
    #[case::wrong_type(json!({"boj": {"source-limit": "big"}}), "source-limit: invalid type")]
    #[case::no_judge(json!({"source-limit": 1}), "one per judge")]
    fn a_bad_override_is_named(#[case] overrides: Value, #[case] complaint: &str) {
        let error = format!("{:#}", Judges::with_overrides(&overrides).unwrap_err());
        assert!(error.contains(complaint), "{error}");
    }
}
