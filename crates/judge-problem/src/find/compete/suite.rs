//! A test suite, `testcases/ALIAS.yml`.

use crate::{Case, Comparison, Data, Problem, Role, short_path};
use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::UserMessageFormatter;
use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::{DirEntry, WalkDir};

// `type` is a plain field, since serde loses the line of an error inside a tagged enum.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    r#type: SuiteType,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
    cases: Option<Vec<InlineCase>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
enum SuiteType {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct TimeLimit(Duration);

impl TryFrom<String> for TimeLimit {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let limit = humantime::parse_duration(&text).ok().filter(|limit| limit.as_millis() > 0);
        limit.map(Self).ok_or_else(|| format!("`{text}` is no time limit, such as `2s 500ms`"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum Match {
    Lines,
    Exact,
    SplitWhitespace,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker(IgnoredAny),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InlineCase {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Extension {
    r#type: ExtensionType,
    /// The link that system tests may have.
    #[serde(rename = "problem")]
    _problem: Option<IgnoredAny>,
    #[serde(default)]
    path: String,
    r#in: Option<String>,
    out: Option<String>,
    timelimit: Option<TimeLimit>,
    r#match: Option<Match>,
}

#[derive(Deserialize)]
enum ExtensionType {
    Text,
    SystemTestCases,
}

struct Reader<'a> {
    problem: &'a mut Problem,
    path: &'a Path,
}

pub(super) fn add_to(problem: &mut Problem, path: &Path) -> Result<()> {
    let suite: Suite = serde_saphyr::from_str(&fs::read_to_string(path)?)
        .map_err(|error| anyhow!(error.render_with_formatter(&UserMessageFormatter)))?;
    let mut reader = Reader { problem, path };
    match suite.r#type {
        SuiteType::Batch => {}
        SuiteType::Interactive if reader.problem.has(Role::Interactor) => {}
        SuiteType::Interactive => {
            reader.note("is `Interactive`, and has no cases; write an interactor to test it")
        }
        SuiteType::Unsubmittable => reader.note("is `Unsubmittable`, and has no cases"),
    }
    for (number, inline) in (1..).zip(suite.cases.unwrap_or_default()) {
        let name = inline.name.filter(|name| !name.is_empty()).unwrap_or(format!("case{number}"));
        let answer = inline.out.map(|text| Data::Text(text.into()));
        let case = Case::new(name, Data::Text(inline.r#in.into()), answer);
        reader.add(case, inline.timelimit, inline.r#match.as_ref());
    }
    for extension in suite.extend.unwrap_or_default() {
        match extension.r#type {
            ExtensionType::Text => reader.extend(&extension)?,
            ExtensionType::SystemTestCases => {
                reader.note("names `SystemTestCases`, which need a download and are not run")
            }
        }
    }
    // Last, since a case's own value counts only while the problem has none of the user's.
    let comparison = reader.comparison(suite.r#match.as_ref());
    let milliseconds =
        suite.timelimit.and_then(|limit| NonZeroU64::new(limit.0.as_millis().try_into().ok()?));
    let settings = &mut problem.settings;
    settings.compare = settings.compare.or(comparison);
    settings.time_limit_ms = settings.time_limit_ms.or(milliseconds);
    Ok(())
}

impl Reader<'_> {
    fn add(&mut self, mut case: Case, limit: Option<TimeLimit>, r#match: Option<&Match>) {
        case.comparison =
            self.comparison(r#match).filter(|_| self.problem.settings.compare.is_none());
        case.time_limit =
            limit.map(|limit| limit.0).filter(|_| self.problem.settings.time_limit_ms.is_none());
        self.problem.other_cases.push(case);
    }

    fn extend(&mut self, extension: &Extension) -> Result<()> {
        let folder = self.path.with_file_name("").join(&extension.path);
        // The folder may be absent, but behind a link that leads nowhere cases would go missing.
        let below = WalkDir::new(&folder).min_depth(1).max_depth(1).into_iter().flatten();
        for link in below.map(DirEntry::into_path).chain([folder.components().collect()]) {
            if link.is_symlink() && !link.exists() {
                self.add(Case::new(short_path(&link), Data::File(link), None), None, None);
            }
        }
        let inputs = files_by_stem(&folder, extension.r#in.as_deref())?;
        let mut answers = files_by_stem(&folder, extension.out.as_deref())?;
        for (name, inputs) in inputs {
            let answers = answers.remove(&name).unwrap_or_default();
            let case = Case::of_candidates(name, inputs, answers);
            self.add(case, extension.timelimit, extension.r#match.as_ref());
        }
        for answer in answers.into_values().flatten() {
            self.note(&format!("has no input for {}", short_path(&answer)));
        }
        Ok(())
    }

    fn comparison(&mut self, r#match: Option<&Match>) -> Option<Comparison> {
        match r#match? {
            Match::Lines => Some(Comparison::Lines),
            Match::Exact => Some(Comparison::Exact),
            Match::SplitWhitespace => Some(Comparison::Tokens),
            Match::Float { relative_error, absolute_error } => Some(Comparison::Within {
                absolute: absolute_error.unwrap_or_default(),
                relative: relative_error.unwrap_or_default(),
            }),
            Match::Checker(_) => {
                if !self.problem.has(Role::Checker) {
                    self.note(
                        "has a `Checker`, which is not run, so a right answer may show as WA; set \
                         `checker` under [package.metadata.judge]",
                    );
                }
                None
            }
        }
    }

    fn note(&mut self, text: &str) {
        let note = format!("{} {text}", short_path(self.path));
        if !self.problem.notes.contains(&note) {
            self.problem.notes.push(note);
        }
    }
}

/// The files under `folder` that a pattern such as `/in/*.txt` matches. As in a `.gitignore`, one
/// without a slash matches at any depth.
fn files_by_stem(folder: &Path, pattern: Option<&str>) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    let Some(pattern) = pattern else { return Ok(files) };
    let folder = glob::Pattern::escape(&folder.components().collect::<PathBuf>().to_string_lossy());
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    for path in
        glob::glob_with(&format!("{folder}/{depth}{}", pattern.trim_start_matches('/')), options)?
    {
        let path = path?;
        files
            .entry(path.file_stem().unwrap_or_default().display().to_string())
            .or_default()
            .push(path);
    }
    Ok(files)
}
