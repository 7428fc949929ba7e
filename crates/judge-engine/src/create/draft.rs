//! The files of a new problem.

use super::functions::Grader;
use crate::store::RootManifest;
use judge_problem::{FileName, Judge, Language, ProvidedCrate};
use std::path::{Path, PathBuf};
use toml::Value;

/// A workspace that lists both gets its new problems written on them.
pub(super) const LIBRARIES: [&str; 2] = ["judge-core", "judge-testkit"];
/// The version that `judge-core` uses, so that it is built once.
pub(super) const ITERTOOLS: &str = "0.16";
/// What most contestants use of a judge's crates. All of them would take minutes to build.
const STARTERS: [&str; 3] = ["ac-library-rs", "itertools", "proconio"];

/// What a new problem starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    /// The user's template, `judge-core` or the judge's crates, whichever is at hand.
    Usual,
    /// Our example on std alone.
    Plain,
}

pub(super) struct Draft<'a> {
    pub(super) name: String,
    pub(super) judge: &'a Judge,
    pub(super) title: Option<&'a str>,
    pub(super) link: Option<String>,
    pub(super) time_limit_ms: u64,
    pub(super) memory_limit_mb: Option<u64>,
    /// The names of the input's file and of the output's.
    pub(super) files: [Option<FileName>; 2],
    pub(super) is_interactive: bool,
    pub(super) grader: Option<Grader>,
    pub(super) starter: Starter,
}

macro_rules! sources {
    ($folder:literal) => {
        [
            include_str!(concat!("../../templates/", $folder, "/main.rs.template")),
            include_str!(concat!("../../templates/", $folder, "/reference.rs.template")),
            include_str!(concat!("../../templates/", $folder, "/generator.rs.template")),
        ]
    };
}

const SOLUTION: &str = include_str!("../../templates/function/lib.rs.template");

pub(super) const INTERACTOR: &str =
    include_str!("../../templates/interactive/interactor.rs.template");

/// Whether `text` is one of our example references or generators, even after `cargo fmt`.
pub(crate) fn is_starter_helper(text: &str) -> bool {
    let code = |text: &str| {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines
            .flat_map(str::chars)
            .filter(|&letter| !letter.is_whitespace() && !",{}".contains(letter))
            .collect::<String>()
    };
    let starters = [
        sources!("core/numbered"),
        sources!("core/single"),
        sources!("plain/numbered"),
        sources!("plain/single"),
    ];
    starters.iter().any(|[_, helpers @ ..]| helpers.iter().any(|helper| code(helper) == code(text)))
}

impl<'a> Draft<'a> {
    /// A problem with the judge's usual limits.
    pub(super) fn new(
        name: String,
        judge: &'a Judge,
        link: Option<String>,
        starter: Starter,
    ) -> Self {
        let (time_limit_ms, memory_limit_mb) = (judge.time_limit_ms, judge.memory_limit_mb);
        Self {
            name,
            judge,
            title: None,
            link,
            time_limit_ms,
            memory_limit_mb,
            files: [None, None],
            is_interactive: false,
            grader: None,
            starter,
        }
    }

    fn is_function_style(&self) -> bool {
        self.judge.calls_solution || self.grader.is_some()
    }

    /// The user's crate to copy, from the workspace's `root`. One with a `main` cannot start a
    /// function-style problem, and none can match a grader.
    pub(super) fn template(&self, root: &Path) -> Option<PathBuf> {
        let path =
            root.join(self.judge.template.as_ref().filter(|_| self.starter == Starter::Usual)?);
        let has_main = ["src/main.rs", "src/bin"].iter().any(|file| path.join(file).exists());
        (self.grader.is_none() && !(self.judge.calls_solution && has_main)).then_some(path)
    }

    /// Where the example that plays `role` goes. Cargo puts all examples of a workspace in one folder, so their names must differ.
    pub(super) fn example_path(&self, role: &str) -> String {
        format!("examples/{}-{role}.rs", self.name)
    }

    /// What `[package]` says of this problem.
    pub(super) fn identity(&self) -> [(&'static str, Option<Value>); 2] {
        // Cargo passes the description to rustc in a variable, which cannot hold every character.
        [
            ("name", Some(self.name.as_str().into())),
            ("description", self.title.map(|title| one_line(title).into())),
        ]
    }

    /// What `[package.metadata.judge]` says.
    pub(super) fn settings(&self) -> [(&'static str, Option<Value>); 7] {
        let number = |number: u64| i64::try_from(number).ok().map(Value::from);
        let [input_file, output_file] =
            self.files.each_ref().map(|file| Some(file.as_ref()?.as_str().into()));
        [
            ("judge", (!self.judge.is_default()).then(|| self.judge.name.as_str().into())),
            ("url", self.link.as_deref().map(Into::into)),
            ("time-limit-ms", number(self.time_limit_ms)),
            ("memory-limit-mb", self.memory_limit_mb.and_then(number)),
            ("input-file", input_file),
            ("output-file", output_file),
            ("grader", self.grader.as_ref().map(|grader| grader.file_name.as_str().into())),
        ]
    }

    /// Each path of our own starter, and its text.
    pub(super) fn own_files(&self, shared: &RootManifest) -> Vec<(String, String)> {
        let example = |role| self.example_path(role);
        if self.is_function_style() {
            let library = match &self.grader {
                Some(grader) => format!("//! {}\n\n{}", self.heading(), grader.stubs.library),
                None => SOLUTION.replace("{{title}}", &self.heading()),
            };
            return vec![
                ("Cargo.toml".into(), self.manifest(false, shared)),
                ("src/lib.rs".into(), library),
            ];
        }
        if self.is_interactive {
            let main = include_str!("../../templates/interactive/main.rs.template");
            return vec![
                ("Cargo.toml".into(), self.manifest(false, shared)),
                ("src/main.rs".into(), main.replace("{{title}}", &self.heading())),
                (example("interactor"), INTERACTOR.into()),
            ];
        }
        let has_core = self.starter == Starter::Usual
            && LIBRARIES.iter().all(|&name| shared.shares_dependency(name));
        let [main, reference, generator] = match (has_core, self.judge.numbered_cases) {
            (true, true) => sources!("core/numbered"),
            (true, false) => sources!("core/single"),
            (false, true) => sources!("plain/numbered"),
            (false, false) => sources!("plain/single"),
        };
        let mut files = vec![
            ("Cargo.toml".into(), self.manifest(has_core, shared)),
            ("src/main.rs".into(), main.replace("{{title}}", &self.heading())),
            (example("reference"), reference.into()),
            (example("generator"), generator.into()),
        ];
        if has_core {
            let cases = include_str!("../../templates/core/cases.rs.template");
            files.push(("tests/cases.rs".into(), cases.into()));
        }
        files
    }

    fn heading(&self) -> String {
        let title = self.title.map(|title| format!(", {title}")).unwrap_or_default();
        let link = self.link.as_ref().map(|link| format!(": <{link}>")).unwrap_or_default();
        one_line(&format!("{}{title}{link}", self.name))
    }

    fn manifest(&self, has_core: bool, shared: &RootManifest) -> String {
        let rust = self.judge.compiler(Language::Rust);
        let package = settings(self.identity())
            + &settings([
                ("version", Some("0.1.0".into())),
                ("edition", Some(self.judge.edition_to_write_in().to_string().into())),
                ("rust-version", rust.version.as_deref().map(Into::into)),
            ]);
        let lengths = self.grader.as_ref().map(Grader::open_lengths).unwrap_or_default();
        let problem = settings(self.settings()) + &lengths;
        let mut text = format!("[package]\n{package}\n[package.metadata.judge]\n{problem}");

        let is_starter = |provided: &&ProvidedCrate| STARTERS.contains(&provided.name.as_str());
        let starters =
            rust.crates.iter().filter(is_starter).filter(|_| self.starter == Starter::Usual);
        text += "\n[dependencies]\n";
        text.extend(starters.clone().map(as_the_judge_has_it));
        if has_core {
            if !starters.clone().any(|provided| provided.name == "itertools") {
                text += &match shared.shares_dependency("itertools") {
                    true => "itertools.workspace = true\n".into(),
                    false => format!("itertools = \"{ITERTOOLS}\"\n"),
                };
            }
            text += "judge-core.workspace = true\n\n\
                     [dev-dependencies]\njudge-testkit.workspace = true\n\n\
                     [[test]]\nname = \"cases\"\nharness = false\n";
        }
        text
    }
}

fn settings<const N: usize>(pairs: [(&str, Option<Value>); N]) -> String {
    pairs.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
}

fn as_the_judge_has_it(ProvidedCrate { name, version, features, .. }: &ProvidedCrate) -> String {
    let version = Value::from(format!("={version}"));
    if features.is_empty() {
        return format!("{name} = {version}\n");
    }
    format!("{name} = {{ version = {version}, features = {} }}\n", Value::from(features.clone()))
}

/// `text` with everything invisible escaped, so that it is safe in a comment and on a terminal.
pub fn one_line(text: &str) -> String {
    let shown = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        _ if letter.is_whitespace() && !letter.is_control() => " ".into(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(shown).collect()
}
