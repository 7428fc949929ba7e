//! A cargo-compete test suite, `testcases/ALIAS.yml`.

use super::Record;
use crate::find::files::stem_of;
use crate::find::pattern;
use crate::{Case, Comparison, Data, short_path, text};
use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::UserMessageFormatter;
use std::collections::BTreeMap;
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
        limit.map(Self).ok_or_else(|| format!("`{text}` is not a time limit, such as `2s 500ms`"))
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
    record: &'a mut Record,
    path: &'a Path,
}

pub(super) fn read_into(record: &mut Record, path: &Path) -> Result<()> {
    let suite: Suite = serde_saphyr::from_str(&text::read(path)?)
        .map_err(|error| anyhow!(error.render_with_formatter(&UserMessageFormatter)))?;
    let mut reader = Reader { record, path };
    match suite.r#type {
        SuiteType::Batch => {}
        SuiteType::Interactive => reader.record.is_interactive = true,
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
            ExtensionType::SystemTestCases => reader.note(
                "names `SystemTestCases`, which need a download; to run them, save them in a \
                 folder and name that with the setting `cases`",
            ),
        }
    }
    record.compare = reader.comparison(suite.r#match.as_ref());
    record.time_limit_ms =
        suite.timelimit.and_then(|limit| NonZeroU64::new(limit.0.as_millis().try_into().ok()?));
    Ok(())
}

impl Reader<'_> {
    fn add(&mut self, mut case: Case, limit: Option<TimeLimit>, r#match: Option<&Match>) {
        (case.comparison, case.time_limit) = (self.comparison(r#match), limit.map(|it| it.0));
        self.record.cases.cases.push(case);
    }

    fn extend(&mut self, extension: &Extension) -> Result<()> {
        let folder: PathBuf = self.path.with_file_name(&extension.path).components().collect();
        // The folder may be absent, but behind a link that leads nowhere cases would go missing.
        let below = WalkDir::new(&folder).min_depth(1).max_depth(1).into_iter().flatten();
        for link in below.map(DirEntry::into_path).chain([folder.clone()]) {
            if link.is_symlink() && !link.exists() {
                self.add(Case::new(short_path(&link), Data::File(link), None), None, None);
            }
        }
        let mut halves = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (half, pattern) in [&extension.r#in, &extension.out].into_iter().enumerate() {
            let Some(pattern) = pattern else { continue };
            // As in a `.gitignore`, a pattern without a slash matches at any depth.
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern = format!("{depth}{}", pattern.trim_start_matches('/'));
            for file in pattern::files_below(&folder, &pattern)? {
                halves.entry(stem_of(&file)).or_default()[half].push(file);
            }
        }
        for (name, [inputs, answers]) in halves {
            let case = Case::of_candidates(name, inputs, answers);
            self.add(case, extension.timelimit, extension.r#match.as_ref());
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
                let suite = short_path(self.path);
                self.record.lacks_checker =
                    Some(format!("{suite} has a `Checker`, which only cargo-compete can run"));
                None
            }
        }
    }

    fn note(&mut self, text: &str) {
        self.record.notes.push(format!("{} {text}", short_path(self.path)));
    }
}
