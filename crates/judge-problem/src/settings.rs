//! A problem's settings, as `[package.metadata.judge]`, `judge.toml` and comments spell them.

use crate::compare::Comparison;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU64;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub judge: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU64>,
    pub memory_limit_mb: Option<NonZeroU64>,
    pub stack_limit_mb: Option<NonZeroU64>,
    pub output_limit_mb: Option<NonZeroU64>,
    pub compare: Option<Comparison>,
    pub snapshot: SnapshotStreams,
    /// Where more cases are, from the folder of the file that says so. It may hold `{id}` and `*`.
    pub cases: Option<PathBuf>,
    /// The edition that a loose file is written in.
    pub edition: Option<Edition>,
    /// Whether inputs reach the program as they were saved, with any CRLF or byte order mark.
    pub raw_input: bool,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub generator: Option<String>,
    pub reference: Option<String>,
    pub stress_size: Option<NonZeroU64>,
    /// The sizes that `scripts/bench` asks the generator for.
    pub bench_sizes: Vec<u64>,
    pub features: Vec<String>,
    pub no_default_features: bool,
    /// The judge's C++ file that calls the solution's functions, from the problem's folder.
    pub grader: Option<PathBuf>,
    pub lengths: Lengths,
}

/// For each function and array parameter, an expression for the array's length.
pub type Lengths = BTreeMap<String, BTreeMap<String, String>>;

impl Settings {
    /// Reads the table. An error names the key.
    pub fn parse(table: &serde_json::Value) -> anyhow::Result<Self> {
        Ok(serde_path_to_error::deserialize::<_, Option<Self>>(table)?.unwrap_or_default())
    }

    /// The command line that is set for `role`.
    pub fn command(&self, role: Role) -> Option<&str> {
        match role {
            Role::Checker => self.checker.as_deref(),
            Role::Interactor => self.interactor.as_deref(),
            Role::Generator => self.generator.as_deref(),
            Role::Reference => self.reference.as_deref(),
            Role::Explain => None,
        }
    }
}

/// A Rust edition, which may be written with quotes or without.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Edition(u16);

impl TryFrom<serde_json::Value> for Edition {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let year = value.to_string().trim_matches('"').parse().ok().filter(|year| *year >= 2015);
        year.map(Self).ok_or_else(|| format!("{value} is not an edition, such as 2021"))
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Which streams a snapshot locks.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotStreams {
    #[default]
    Both,
    Stdout,
}

/// The name of a file in a run's scratch folder, which cannot lead out of it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_unusable = |letter: char| letter.is_control() || "/\\:".contains(letter);
        if ["", ".", ".."].contains(&&*name) || name.contains(is_unusable) {
            return Err(format!("{name:?} is not a plain file name, such as \"input.txt\""));
        }
        Ok(Self(name))
    }
}

/// The part that a helper program plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Checker,
    Interactor,
    Generator,
    Reference,
    Explain,
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Checker, Self::Interactor, Self::Generator, Self::Reference, Self::Explain];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Explain => "explain",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
