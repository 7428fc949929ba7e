//! Gathers all that is said about a solution, and decides its judge from that.

use super::config::{self, Config};
use super::files::{Files, folder_of};
use super::records::{self, Record};
use super::solution::Solution;
use super::{comments, link};
use crate::{Judge, Judges, Settings, short_path};
use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use serde_json::{Map, Value};
use std::rc::Rc;

/// The prefixes of AtCoder's numbered contests, as in `abc300`.
const ATCODER_SERIES: [&str; 4] = ["abc", "agc", "ahc", "arc"];

pub(super) struct Evidence<'a> {
    solution: &'a Solution<'a>,
    pub(super) judges: Rc<Judges>,
    pub(super) config: Rc<Config>,
    /// The problem's own settings: those in its comments, over those in its manifest.
    pub(super) own: Map<String, Value>,
    /// Those of its own settings that are comments in its source.
    pub(super) commented: Vec<String>,
    pub(super) records: Vec<Record>,
    links: comments::Links,
    /// Whether it is a package's target with its own `main`, which no function-style judge takes.
    is_package_program: bool,
}

/// A judge, and where it was learnt from.
pub(super) type Choice<'a> = (&'a Judge, &'static str);

impl<'a> Evidence<'a> {
    pub(super) fn gather(solution: &'a Solution<'a>, files: &Files) -> Result<Self> {
        let (file, folder) = (solution.main_file, folder_of(solution.main_file));
        let (config, judges) = (files.config(folder)?, files.judges(folder, solution.workspace)?);
        let source = files.source(file)?;
        ensure!(!source.is_misencoded, "cannot read {} as UTF-8 text", short_path(file));

        // A slip in a file is no usage error, so the message alone is kept.
        let checked = |table: Value| -> Result<Map<_, _>> {
            let settings = Settings::parse(&table)?;
            judges.get(settings.judge.as_deref()).map_err(|error| anyhow!("{error}"))?;
            Ok(if let Value::Object(table) = table { table } else { Map::new() })
        };
        let mut own = Map::new();
        if let Some(package) = solution.package {
            own = checked(package.settings.clone()).with_context(|| {
                format!("fix [package.metadata.judge] in {}", package.manifest_path.display())
            })?;
        }
        let in_comments = comments::settings(&source).and_then(|table| checked(table.into()));
        let in_comments = in_comments
            .with_context(|| format!("fix the `// judge:` comments in {}", short_path(file)))?;
        let commented = in_comments.keys().cloned().collect();
        own.extend(in_comments);
        let records = records::of(solution, files, &judges)?;
        let links = comments::links(&source, &judges);
        let is_package_program = solution.package.is_some() && source.has_main();
        Ok(Self { solution, judges, config, own, commented, records, links, is_package_program })
    }

    /// The judge that is named for this very problem, by its settings, a link or another tool.
    pub(super) fn own_judge(&self) -> Result<Option<Choice<'_>>> {
        if let Some(name) = self.own.get("judge").and_then(Value::as_str) {
            return Ok(Some((self.judges.get(Some(name))?, "settings")));
        }
        if let Some(judge) = self.own_url().and_then(|link| self.judge_at(link)) {
            return Ok(Some((judge, "settings")));
        }
        let recorded = self.records.iter().find_map(|record| {
            let judge = record.link.iter().chain(&record.site).find_map(|it| self.judge_at(it))?;
            Some((judge, record.tool))
        });
        let tie_breaker = match recorded {
            Some((judge, _)) => Some(judge),
            None => self.configured_judge()?,
        };
        Ok(self.linked_judge(&self.links.own, tie_breaker)?.or(recorded))
    }

    /// The first judge that anything names. `neighbours` gives the one that the package's other
    /// problems agree on.
    pub(super) fn judge(
        &self,
        neighbours: impl FnOnce() -> Option<String>,
    ) -> Result<Option<Choice<'_>>> {
        if let Some(choice) = self.own_judge()? {
            return Ok(Some(choice));
        }
        if let Some(judge) = self.configured_judge()? {
            return Ok(Some((judge, config::FILE_NAME)));
        }
        // A guess would be wrong for a problem that is known to be on another site.
        let recorded = self.records.iter().any(|record| record.link.is_some());
        if recorded || self.own_url().is_some() || !self.links.own.is_empty() {
            return Ok(None);
        }
        let by_name = self.is_named_as_atcoder().then(|| self.judges.get(Some("atcoder")));
        let by_name = by_name.transpose()?.map(|judge| (judge, "contest's name"));
        let neighbours = neighbours().and_then(|name| self.judges.get(Some(&name)).ok());
        match neighbours.map(|judge| (judge, "other problems")).or(by_name) {
            Some(choice) => Ok(Some(choice)),
            // A link that may have come with pasted library code ranks last.
            None => self.linked_judge(&self.links.others, None),
        }
    }

    /// The problem's link, preferring one on the site of `judge`.
    pub(super) fn link(&self, judge: &Judge) -> Option<&str> {
        let recorded = self.records.iter().filter_map(|record| record.link.as_ref());
        let sure = self.links.own.iter().chain(recorded).map(String::as_str);
        let is_judges = |link: &&str| self.judge_at(link).is_some_and(|it| it.name == judge.name);
        let others = self.links.others.iter().map(String::as_str);
        let found = || {
            let chosen = sure.clone().exactly_one().ok().or_else(|| sure.clone().find(is_judges));
            chosen.or(sure.clone().next())
        };
        self.own_url().or_else(found).or_else(|| others.filter(is_judges).exactly_one().ok())
    }

    fn own_url(&self) -> Option<&str> {
        self.own.get("url").and_then(Value::as_str)
    }

    fn judge_at(&self, link: &str) -> Option<&Judge> {
        let judge = link::judge_of_site(link, &self.judges);
        judge.filter(|judge| !(judge.calls_solution && self.is_package_program))
    }

    fn configured_judge(&self) -> Result<Option<&Judge>> {
        let setting = |key: &str| self.config.settings.get(key).and_then(Value::as_str);
        let Some(name) = setting("judge") else {
            return Ok(setting("url").and_then(|link| self.judge_at(link)));
        };
        let file = &self.config.setting_files["judge"];
        let judge = self.judges.get(Some(name));
        judge.map(Some).map_err(|error| anyhow!("fix {}: {error}", short_path(file)))
    }

    /// The judge that `links` lead to. If they lead to several, `tie_breaker` must be among them.
    fn linked_judge(
        &self,
        links: &[String],
        tie_breaker: Option<&Judge>,
    ) -> Result<Option<Choice<'_>>> {
        let linked = links.iter().filter_map(|link| self.judge_at(link));
        let linked = linked.unique_by(|judge| &judge.name).collect_vec();
        let confirmed =
            linked.iter().find(|it| tie_breaker.is_some_and(|other| other.name == it.name));
        if let ([first, second, ..], None) = (&linked[..], confirmed) {
            bail!(
                "{} links to problems of both {1} and {2}; say which it is for, with a comment such \
                 as `// judge: {1}`",
                short_path(self.solution.main_file),
                first.name,
                second.name
            );
        }
        Ok(confirmed.or(linked.first()).map(|&judge| (judge, "link")))
    }

    /// Whether its package, its file or a folder near it is named like `abc300` or `arc100_b`.
    fn is_named_as_atcoder(&self) -> bool {
        let is_contest = |word: &str| {
            let Some((series, rest)) = word.split_at_checked(3) else { return false };
            let task = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
            ATCODER_SERIES.iter().any(|known| known.eq_ignore_ascii_case(series))
                && rest.len() - task.len() == 3
                && task.len() <= 1
        };
        // Higher folders may be named after anything, and a home folder is named after its user.
        let folder = self.solution.folder();
        let top = folder_of(if folder.ends_with("src") { folder_of(folder) } else { folder });
        let home = std::env::home_dir();
        let paths = self.solution.main_file.ancestors();
        let paths = paths.take_while(|it| it.starts_with(top) && Some(*it) != home.as_deref());
        let names = paths.filter_map(|path| path.file_name()?.to_str());
        let names = names.chain(self.solution.package.map(|package| package.name));
        names.flat_map(|name| name.split(|it: char| !it.is_alphanumeric())).any(is_contest)
    }
}
