//! `judge import`.

use super::companion::{Document, LARGEST, LARGEST_MB, Sample};
use super::draft::{Draft, Style, one_line};
use super::layout;
use super::name::Name;
use crate::store;
use crate::terminal::{self, say, short_path};
use anyhow::{Context, Result, ensure};
use judge_problem::Problem;
use judge_problem::find::link::{self, Identity};
use judge_problem::find::{Finder, Overrides};
use judge_runner::report::tolerance_advice;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One problem's JSON, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(super) fn run(self, finder: &Finder) -> Result<()> {
        let document = read(&self.file);
        let document = document.with_context(|| format!("cannot read {}", self.file.display()))?;
        import(finder, &document, self.style)
    }
}

fn read(path: &Path) -> Result<Document> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(LARGEST + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST, "it is over {LARGEST_MB} MiB");
    Document::parse(&bytes)
}

/// Creates the document's problem unless it exists, and stores the samples that it lacks.
pub(super) fn import(finder: &Finder, document: &Document, style: Style) -> Result<()> {
    let (workspace, title) = (finder.workspace()?, document.title());
    let identity = link::identify(&document.url, title.unwrap_or_default(), &workspace.judges);
    let name = name_for(finder, document, &identity)?;
    if !workspace.has_problem(&name) {
        let judge = identity.judge.map_or_else(|| workspace.judges.get(None), Ok)?;
        let own_link = || Name::parse(&name, &workspace.judges).ok()?.link();
        let link = (identity.is_shared && identity.has_id).then(own_link).flatten();
        let link = link.or(Some(document.url.clone()).filter(|link| !link.is_empty()));
        let draft = Draft {
            title,
            time_limit_ms: document.time_limit_ms().unwrap_or(judge.time_limit_ms),
            memory_limit_mb: document.memory_limit_mb().or(judge.memory_limit_mb),
            files: document.files(),
            is_interactive: document.is_interactive(),
            ..Draft::new(name.clone(), judge, link, style)
        };
        let main_file = layout::create(finder, &draft)?;
        let title = title.map(|title| format!(" for {}", one_line(title))).unwrap_or_default();
        say(format_args!("Created {}{title}", short_path(&main_file)));
        advise(&name, document);
    }
    if document.is_interactive() {
        terminal::note(format_args!(
            "{name} is interactive, so its samples are dialogues and are not stored; play the \
             judge in examples/{name}-interactor.rs, and `add` the input that it should read"
        ));
        return Ok(());
    }
    let problem = finder.select_one(Some(&name), &Overrides::default())?.problem?;
    let (added, total) = (add_samples(&problem, &document.tests)?, document.tests.len());
    say(format_args!(
        "{name}: {added} of {total} samples added to {}",
        short_path(&problem.cases_dir)
    ));
    Ok(())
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
    let (entries, title) = (workspace.entries(), document.title().map(one_line));
    let has_other_title = |problem: &Problem| {
        let entry = entries.iter().find(|entry| entry.name == problem.name);
        let own = entry.and_then(|entry| entry.package.description.as_ref());
        own.map_or(identity.is_shared, |own| Some(own) != title.as_ref())
    };
    let is_same = |problem: &Problem| {
        problem.settings.url.as_ref() == Some(&document.url)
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

/// Says what the document hints at but cannot state.
fn advise(name: &str, document: &Document) {
    let is_fraction = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    if document.tests.iter().any(|sample| sample.output.split_whitespace().any(is_fraction)) {
        terminal::note(format_args!("{name} has decimals in its answers; {}", tolerance_advice(6)));
    }
    for (verb, file) in ["read", "write"].into_iter().zip(document.files()) {
        file.iter().for_each(|file| {
            terminal::note(format_args!("{name} must {verb} the file {}", one_line(file.as_str())))
        });
    }
    if document.has_unknown_channel() {
        terminal::warning(format_args!(
            "{name} reads or writes files whose names are not stated; set `input-file` and `output-file` in its Cargo.toml"
        ));
    }
}

/// Stores the samples whose input no case has, and says how many those were.
fn add_samples(problem: &Problem, samples: &[Sample]) -> Result<usize> {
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
                terminal::warning(format_args!(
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

/// Without what editors and web pages change: blanks at the ends of lines, and a byte order mark.
fn digest(text: &[u8]) -> u64 {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    judge_problem::digest::of(&lines.collect::<Vec<_>>().join(&b'\n'))
}
