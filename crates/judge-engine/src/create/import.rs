//! Creates a problem and its samples from what Competitive Companion sends.

use super::companion::{Document, Sample};
use super::draft::{Draft, Starter, one_line};
use super::name::Name;
use crate::{Engine, Reporter, store};
use anyhow::Result;
use judge_problem::Problem;
use judge_problem::find::link::{self, Identity};
use judge_problem::find::{Finder, Overrides};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub struct Imported {
    pub problem: Problem,
    /// The solution's file, if the problem is new.
    pub created: Option<PathBuf>,
    /// Whether the problem is new and has decimals in its answers, so that it may need a tolerance.
    pub may_need_tolerance: bool,
    /// How many of the samples were new, and how many there are. Dialogues are not stored.
    pub samples: Option<(usize, usize)>,
}

impl Engine<'_> {
    /// Creates the document's problem unless it exists, and stores the samples that it lacks.
    pub fn import(self, document: &Document, starter: Starter) -> crate::Result<Imported> {
        let _lock = self.lock_workspace()?;
        let (finder, reporter) = (self.finder, self.reporter);
        let (workspace, title) = (finder.workspace()?, document.title());
        let identity = link::identify(&document.url, title.unwrap_or_default(), &workspace.judges);
        let name = name_for(finder, document, &identity)?;
        let mut created = None;
        if !workspace.has_problem(&name) {
            let judge = identity.judge.map_or_else(|| workspace.judges.get(None), Ok)?;
            let own_link = || Name::parse(&name, &workspace.judges).ok()?.link();
            let link = (identity.is_shared && identity.has_id).then(own_link).flatten();
            let link = link.or(Some(document.url.clone()).filter(|link| !link.is_empty()));
            created = Some(self.lay_out(&Draft {
                title,
                time_limit_ms: document.time_limit_ms().unwrap_or(judge.time_limit_ms),
                memory_limit_mb: document.memory_limit_mb().or(judge.memory_limit_mb),
                files: document.files(),
                is_interactive: document.is_interactive(),
                ..Draft::new(name.clone(), judge, link, starter)
            })?);
            mention_files(&name, document, reporter);
        }
        let problem = finder.select_one(Some(&name), &Overrides::default())?.problem?;
        let samples = if document.is_interactive() {
            reporter.note(format_args!(
                "{name} is interactive, so its samples are dialogues and are not stored; play the \
                 judge in examples/{name}-interactor.rs, and `add` the input that it should read"
            ));
            None
        } else {
            Some((add_samples(&problem, &document.tests, reporter)?, document.tests.len()))
        };
        let is_fraction = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
        let mut words = document.tests.iter().flat_map(|sample| sample.output.split_whitespace());
        let may_need_tolerance = created.is_some() && words.any(is_fraction);
        Ok(Imported { problem, created, may_need_tolerance, samples })
    }
}

/// The name of the problem if it exists, and otherwise a free one. Only a known judge's id is sure
/// to mean one problem; without that, the link and the title must agree.
fn name_for(finder: &Finder, document: &Document, identity: &Identity) -> Result<String> {
    let workspace = finder.workspace()?;
    let is_problems_link = link::judge_of_problem(&document.url, &workspace.judges).is_some();
    let is_id_sure =
        identity.judge.is_some() && identity.has_id && (is_problems_link || identity.is_shared);
    if is_id_sure && workspace.has_problem(&identity.name) {
        return Ok(identity.name.clone());
    }
    let title = document.title().map(one_line);
    let has_other_title = |problem: &Problem| {
        let own = workspace.description_of(&problem.name);
        own.map_or(identity.is_shared, |own| Some(own) != title.as_deref())
    };
    let is_same = |problem: &Problem| {
        workspace.has_problem(&problem.name)
            && problem.settings.url.as_ref() == Some(&document.url)
            && (is_id_sure && !identity.is_shared || !has_other_title(problem))
    };
    let mut problems =
        finder.all(&Overrides::default())?.into_iter().flat_map(|found| found.problem);
    Ok(problems.find(is_same).map(|problem| problem.name).unwrap_or_else(|| {
        let (mut name, mut number) = (identity.name.clone(), 1);
        while workspace.has_problem(&name) {
            number += 1;
            name = format!("{}_{number}", identity.name);
        }
        name
    }))
}

/// Says which files the solution must use in place of its streams.
fn mention_files(name: &str, document: &Document, reporter: Reporter) {
    for (verb, file) in ["read", "write"].into_iter().zip(document.files()) {
        file.iter().for_each(|file| {
            reporter.note(format_args!("{name} must {verb} the file {}", one_line(file.as_str())))
        });
    }
    if document.has_unknown_channel() {
        reporter.warning(format_args!(
            "{name} reads or writes files whose names are not stated; set `input-file` and `output-file` in its Cargo.toml"
        ));
    }
}

/// Stores the samples whose input no case has, and says how many those were.
fn add_samples(problem: &Problem, samples: &[Sample], reporter: Reporter) -> Result<usize> {
    store::create_folder(&problem.cases_dir, reporter)?;
    let cases = problem.cases()?.into_all();
    let names: HashSet<_> = cases.iter().map(|case| case.name.to_lowercase()).collect();
    let mut free_names =
        (1..).map(|number| format!("sample-{number}")).filter(|name| !names.contains(name));
    let stored = cases.iter().filter_map(|case| Some((digest(&case.input().ok()?), Some(case))));
    let (mut by_input, mut added) = (stored.collect::<HashMap<_, _>>(), 0);
    for Sample { input, output } in samples {
        let (input, answer) = (input.as_bytes(), output.as_bytes());
        match by_input.insert(digest(input), None) {
            Some(Some(case))
                if !case.answer().is_ok_and(|stored| digest(&stored) == digest(answer)) =>
            {
                reporter.warning(format_args!(
                    "the case {} has a sample's input but not its answer; to take the sample's, \
                     delete the case and import again",
                    case.name
                ));
            }
            Some(_) => {}
            None => {
                for name in free_names.by_ref() {
                    if store::create_case(&problem.cases_dir, &name, input, Some(answer))?.is_some()
                    {
                        break;
                    }
                }
                added += 1;
            }
        }
    }
    Ok(added)
}

/// A hash of the text that ignores the blanks at the ends of its lines.
fn digest(text: &[u8]) -> u64 {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    judge_problem::digest::of(&lines.collect::<Vec<_>>().join(&b'\n'))
}
