//! The files of a new problem.

use judge_workspace::{Judge, Language, ProvidedCrate};
use toml::{Table, Value};

/// A workspace that lists both gets its new problems written on them.
pub(super) const LIBRARIES: [&str; 2] = ["judge-core", "judge-testkit"];
/// The version that `judge-core` uses, so that it is built once.
pub(super) const ITERTOOLS: &str = "0.16";
/// What most contestants use of a judge's crates. All of them would take minutes to build.
const STARTERS: [&str; 3] = ["ac-library-rs", "itertools", "proconio"];

#[derive(Clone, Copy, clap::Args)]
pub(super) struct Style {
    /// Write the solution on std alone, even where judge-core or the judge's crates are at hand
    #[arg(long)]
    plain: bool,
}

pub(super) struct Draft<'a> {
    pub(super) name: &'a str,
    pub(super) judge: &'a Judge,
    /// Whether it is a named judge, and not the default one.
    pub(super) is_judge_known: bool,
    pub(super) title: Option<&'a str>,
    pub(super) link: Option<&'a str>,
    pub(super) time_limit_ms: u64,
    pub(super) memory_limit_mb: Option<u64>,
    pub(super) is_interactive: bool,
    pub(super) style: Style,
}

macro_rules! sources {
    ($folder:literal) => {
        [
            include_str!(concat!("../../../templates/", $folder, "/main.rs.template")),
            include_str!(concat!("../../../templates/", $folder, "/reference.rs.template")),
            include_str!(concat!("../../../templates/", $folder, "/generator.rs.template")),
        ]
    };
}

impl Draft<'_> {
    /// Each path and its text. `shared` is the workspace's table of dependencies.
    pub(super) fn files(&self, shared: &Table) -> Vec<(String, String)> {
        // Cargo puts all examples of a workspace in one folder, so their names must differ.
        let example = |role| format!("examples/{}-{role}.rs", self.name);
        if self.is_interactive {
            let main = include_str!("../../../templates/interactive/main.rs.template");
            let interactor = include_str!("../../../templates/interactive/interactor.rs.template");
            return vec![
                ("Cargo.toml".into(), self.manifest(false, shared)),
                ("src/main.rs".into(), main.replace("{{title}}", &self.heading())),
                (example("interactor"), interactor.into()),
            ];
        }
        let has_core = !self.style.plain && LIBRARIES.iter().all(|&name| shared.contains_key(name));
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
            let cases = include_str!("../../../templates/core/cases.rs.template");
            files.push(("tests/cases.rs".into(), cases.into()));
        }
        files
    }

    fn heading(&self) -> String {
        let title = self.title.map(|title| format!(", {title}")).unwrap_or_default();
        let link = self.link.map(|link| format!(": <{link}>")).unwrap_or_default();
        one_line(&format!("{}{title}{link}", self.name))
    }

    fn manifest(&self, has_core: bool, shared: &Table) -> String {
        let rust = self.judge.compiler(Language::Rust);
        // Older editions are left to the bundler, which moves the code down.
        let edition = rust.editions.iter().find(|&&year| year >= 2021).unwrap_or(&2021);
        let number = |number: u64| i64::try_from(number).ok().map(Value::from);
        let package = settings([
            ("name", Some(self.name.into())),
            // Cargo passes it to rustc in a variable, which cannot hold every character.
            ("description", self.title.map(|title| one_line(title).into())),
            ("version", Some("0.1.0".into())),
            ("edition", Some(edition.to_string().into())),
            ("rust-version", rust.version.as_deref().map(Into::into)),
        ]);
        let problem = settings([
            ("judge", self.is_judge_known.then(|| self.judge.name.as_str().into())),
            ("url", self.link.map(Into::into)),
            ("time-limit-ms", number(self.time_limit_ms)),
            ("memory-limit-mb", self.memory_limit_mb.and_then(number)),
        ]);
        let mut text = format!("[package]\n{package}\n[package.metadata.judge]\n{problem}");

        let is_starter = |provided: &&ProvidedCrate| STARTERS.contains(&provided.name.as_str());
        let starters = rust.crates.iter().filter(is_starter).filter(|_| !self.style.plain);
        text += "\n[dependencies]\n";
        text.extend(starters.clone().map(as_the_judge_has_it));
        if has_core {
            if !starters.clone().any(|provided| provided.name == "itertools") {
                text += &match shared.get("itertools") {
                    Some(_) => "itertools.workspace = true\n".into(),
                    None => format!("itertools = \"{ITERTOOLS}\"\n"),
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

fn as_the_judge_has_it(ProvidedCrate { name, version, features }: &ProvidedCrate) -> String {
    let version = Value::from(format!("={version}"));
    if features.is_empty() {
        return format!("{name} = {version}\n");
    }
    format!("{name} = {{ version = {version}, features = {} }}\n", Value::from(features.clone()))
}

/// `text` with everything invisible escaped, so that it is safe in a comment and on a terminal.
pub(super) fn one_line(text: &str) -> String {
    let shown = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        _ if letter.is_whitespace() && !letter.is_control() => " ".into(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(shown).collect()
}
