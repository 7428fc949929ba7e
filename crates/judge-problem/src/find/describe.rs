//! Makes a problem of a solution, by ranking what its settings, other tools and `judge.toml` say.

use super::evidence::Evidence;
use super::files::{Files, folder_of, stem_of};
use super::overrides::Overrides;
use super::records::Record;
use super::solution::Solution;
use super::{cases, link};
use crate::paths::quoted;
use crate::problem::OtherCases;
use crate::{Comparison, Judge, Problem, Role, Settings, Sources, UsageError, short_path};
use anyhow::{Result, bail};
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// Where the tool keeps a problem's files.
pub(super) struct Storage {
    pub(super) root: PathBuf,
    pub(super) target_dir: PathBuf,
    pub(super) cases_dir: PathBuf,
    pub(super) snapshots_dir: PathBuf,
    pub(super) example_prefix: PathBuf,
}

/// Makes the problem of `solution`. `neighbours` gives the judge that its package's other problems
/// agree on. `sources` says how it is built, once its judge and settings are known.
pub(super) fn problem(
    solution: &Solution,
    storage: Storage,
    files: &Files,
    overrides: &Overrides,
    neighbours: impl FnOnce() -> Option<String>,
    sources: impl FnOnce(&Judge, &Settings) -> Result<Sources>,
) -> Result<Problem> {
    let evidence = Evidence::gather(solution, files)?;
    let choice = match &overrides.judge {
        Some(name) => Some((evidence.judges.get(Some(name))?, "--judge")),
        None => evidence.judge(neighbours)?,
    };
    let mut judge = choice.map_or_else(|| evidence.judges.get(None), |it| Ok(it.0))?.clone();
    judge.is_set_in_manifest =
        solution.workspace.is_some() && evidence.config.files().next().is_none();

    // The problem's own settings and helper files take the place of those in `judge.toml`.
    let mut inherited_settings = evidence.config.setting_files.clone();
    inherited_settings.retain(|key, _| {
        !evidence.own.contains_key(key)
            && Role::named(key).is_none_or(|role| !solution.helpers.contains_key(&role))
    });
    let mut table = evidence.config.settings.clone();
    table.retain(|key, _| inherited_settings.contains_key(key));
    table.extend(evidence.own.clone());
    let mut settings = Settings::parse(&table.into())?;
    settings.url = evidence.link(&judge).map(String::from).or(settings.url);
    overrides.apply_to_settings(&mut settings);

    let mut problem = Problem {
        name: solution.name.into(),
        file_stem: solution.name.into(),
        argument: quoted(&short_path(solution.main_file)),
        sources: sources(&judge, &settings)?,
        judge,
        judge_source: choice.map(|(_, source)| source),
        settings,
        settings_file: solution.settings_file().into(),
        inherited_settings,
        commented_settings: evidence.commented.clone(),
        config_files: evidence.config.files().map(PathBuf::from).collect(),
        folder: solution.folder().into(),
        examples: solution.helpers.clone(),
        example_prefix: storage.example_prefix,
        cases_dir: storage.cases_dir,
        other_cases: OtherCases { replacement: overrides.cases.clone(), ..OtherCases::default() },
        needs_cases: true,
        has_self_contained_checker: false,
        snapshots_dir: storage.snapshots_dir,
        root: storage.root,
        target_dir: storage.target_dir,
        notes: Vec::new(),
    };
    problem.sources.features.extend(overrides.features.iter().cloned());
    problem.sources.no_default_features |= overrides.no_default_features;

    let has_own = |key: &str| evidence.own.contains_key(key);
    let fixed = Fixed {
        compare: has_own("compare") || overrides.compare.is_some(),
        time_limit: has_own("time-limit-ms") || overrides.time_limit.is_some(),
        memory_limit: has_own("memory-limit-mb") || overrides.memory_limit.is_some(),
        checker: has_own("checker") || solution.helpers.contains_key(&Role::Checker),
    };
    let named = named_cases(&problem, solution, files);
    let mut records = vec![cases::beside(solution, &problem, files)?];
    records.extend(evidence.records);
    if overrides.cases.is_some() {
        // The limits still hold, although other cases are run.
        records.iter_mut().for_each(|it| (it.cases, it.notes, it.fault) = Default::default());
    }
    records.extend(named);
    fixed.apply(records, &mut problem);
    check_tolerance(&problem, overrides)?;
    Ok(problem)
}

/// The cases that `--cases` or the setting `cases` names.
fn named_cases(problem: &Problem, solution: &Solution, files: &Files) -> Vec<Record> {
    let (base, pattern, origin) = match (&problem.other_cases.replacement, &problem.settings.cases)
    {
        (Some(pattern), _) => (Path::new("."), pattern, "--cases".into()),
        (None, Some(pattern)) => {
            let origin = format!("`cases` in {}", short_path(problem.file_of_setting("cases")));
            (problem.folder_of_setting("cases"), pattern, origin)
        }
        (None, None) => return Vec::new(),
    };
    let ids = ids_of(problem, solution);
    let shown = ids.iter().map(|id| pattern.display().to_string().replace("{id}", id));
    let shown = shown.dedup().join(" or ");
    let mut matches = ids.iter().map(|id| cases::at_pattern(base, pattern, id, files));
    let found = matches.find(|it| !it.as_ref().is_ok_and(Vec::is_empty)).transpose();
    // A pattern for a whole tree need not have a match for each of its problems.
    let is_shared = problem.runs_own_cases() && problem.inherited_settings.contains_key("cases");
    let mut record = Record::default();
    match found {
        Ok(Some(records)) => return records,
        Ok(None) if is_shared => record.notes.push(format!("`cases` finds nothing at {shown}")),
        Ok(None) => record.fault = Some(format!("fix {origin}: nothing matches {shown}")),
        Err(error) => record.fault = Some(format!("fix {origin}: {error:#}")),
    }
    vec![record]
}

/// What `{id}` may stand for, in the order to try: the id in the problem's link, and its name.
fn ids_of(problem: &Problem, solution: &Solution) -> Vec<String> {
    let file = solution.main_file;
    let name = match solution.package {
        Some(package) if package.is_alone => package.name.into(),
        _ if file.ends_with("main.rs") => {
            folder_of(file).file_name().unwrap_or_default().display().to_string()
        }
        _ => stem_of(file),
    };
    let name = name.strip_prefix(&format!("{}-", problem.judge.name)).unwrap_or(&name).into();
    let linked = problem.settings.url.as_deref().and_then(link::id_in);
    linked.into_iter().chain([name]).dedup().collect()
}

/// The settings that a flag or the problem itself has given, which no record may change.
struct Fixed {
    compare: bool,
    time_limit: bool,
    memory_limit: bool,
    checker: bool,
}

impl Fixed {
    /// Where two records have a value, the earlier one wins.
    fn apply(&self, records: Vec<Record>, problem: &mut Problem) {
        let settings = &mut problem.settings;
        if !self.compare {
            settings.compare = records.iter().find_map(|it| it.compare).or(settings.compare);
        }
        if !self.time_limit {
            let recorded = records.iter().find_map(|it| it.time_limit_ms);
            settings.time_limit_ms = recorded.or(settings.time_limit_ms);
        }
        if !self.memory_limit {
            let recorded = records.iter().find_map(|it| it.memory_limit_mb);
            settings.memory_limit_mb = recorded.or(settings.memory_limit_mb);
        }
        if !self.checker {
            let recorded = records.iter().find_map(|it| it.checker.clone());
            problem.has_self_contained_checker = recorded.is_some();
            settings.checker = recorded.or(settings.checker.take());
        }
        for mut record in records {
            for case in &mut record.cases.cases {
                case.comparison.take_if(|_| self.compare);
                case.time_limit.take_if(|_| self.time_limit);
            }
            if record.is_interactive && !problem.has(Role::Interactor) {
                let note = "is interactive, and has no cases; write an interactor to test it";
                problem.notes.push(format!("{} says that it {note}", record.tool));
            }
            let is_judged = self.compare || problem.has(Role::Checker);
            let unjudged = record.lacks_checker.filter(|_| !is_judged).map(|reason| {
                format!("{reason}; set `checker` to a command that takes INPUT OUTPUT ANSWER, or set `compare`")
            });
            let other = &mut problem.other_cases;
            other.fault = other.fault.take().or(record.fault).or(unjudged);
            other.cases.append(record.cases);
            other.paths.extend(record.paths);
            problem.notes.extend(record.notes);
        }
    }
}

/// Refuses a tolerance that would pass almost any number, such as `6` meant as six places.
fn check_tolerance(problem: &Problem, overrides: &Overrides) -> Result<()> {
    let (Comparison::Tolerance(relative) | Comparison::Within { relative, .. }) =
        problem.comparison()
    else {
        return Ok(());
    };
    if (0.0..1.0).contains(&relative) {
        return Ok(());
    }
    let message = format!(
        "a relative error must be at least 0 and below 1, and {relative} is not; a millionth is \
         written 1e-6, and an absolute error of 2 is written {{ absolute = 2 }}"
    );
    match overrides.compare {
        Some(_) => bail!(UsageError(message)),
        None => {
            bail!("fix `compare` in {}: {message}", short_path(problem.file_of_setting("compare")))
        }
    }
}
