//! What several commands do alike.

use crate::terminal::{self, BAD, GOOD, counted, say, short_path};
use anyhow::{Result, ensure};
use judge_problem::find::{Finder, Found, Overrides};
use judge_problem::{Case, Cases, Problem, UsageError, judge_command, unknown};
use judge_runner::Rules;
use std::path::Path;

pub(super) fn usage(message: impl Into<String>) -> anyhow::Error {
    UsageError(message.into()).into()
}

/// Reports one problem's failure, so that the others still run.
pub(super) fn report_failure<T>(problem: &str, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if !error.is::<UsageError>() => {
            terminal::error(format_args!("{problem}: {error:#}"));
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// How the problems of one command fared.
#[derive(Default)]
pub(super) struct Totals {
    passed: usize,
    failed: Vec<String>,
    pub(super) skipped: usize,
}

impl Totals {
    pub(super) fn add(&mut self, problem: &str, passed: Result<bool>) -> Result<()> {
        match report_failure(problem, passed)? {
            Some(true) => self.passed += 1,
            _ => self.failed.push(problem.into()),
        }
        Ok(())
    }

    pub(super) fn all_passed(&self) -> bool {
        self.failed.is_empty()
    }

    /// Prints them, unless one problem has said it all.
    pub(super) fn print(&self) {
        let Self { passed, failed, skipped } = self;
        let all = passed + failed.len() + skipped;
        if all < 2 && *skipped == 0 {
            return;
        }
        let style = if failed.is_empty() { GOOD } else { BAD };
        let skipped =
            if *skipped > 0 { format!(", {skipped} skipped as unchanged") } else { String::new() };
        let (all, count) = (counted(all, "problem"), failed.len());
        say(format_args!("{style}{all}: {passed} passed, {count} failed{skipped}{style:#}"));
        if count > 0 {
            say(format_args!("{BAD}failed:{BAD:#} {}", failed.join(", ")));
        }
    }
}

pub(super) fn rules_of(problem: &Problem) -> Result<Rules> {
    if let Some(doubt) = problem.doubt() {
        terminal::warning(format_args!("{}: {doubt}", problem.name));
    }
    let _step =
        terminal::step(format_args!("building the checker or interactor of {}", problem.name));
    Rules::of(problem, |role| judge_build::helper(problem, role))
}

/// Prints the problem's notes, and names the files that are left out of `found`.
pub(super) fn with_notes(problem: &Problem, found: Cases) -> Vec<Case> {
    problem.notes.iter().chain(&found.notes(&problem.argument)).for_each(|note| {
        terminal::note(format_args!("{}: {note}", problem.name));
    });
    found.cases
}

/// Having none is a failure.
pub(super) fn require_cases(cases: &[Case], folder: &Path, advice: &str) -> Result<()> {
    let state = if folder.is_dir() { "" } else { ", which does not exist" };
    ensure!(!cases.is_empty(), "there are no cases in {}{state}; {advice}", short_path(folder));
    Ok(())
}

pub(super) fn require_own_cases(cases: &[Case], problem: &Problem) -> Result<()> {
    let advice = format!("add one with `{} add {} sample`", judge_command(), problem.argument);
    require_cases(cases, &problem.cases_dir, &advice)
}

/// `name` may also be that of the case's input file, or a path to it.
pub(super) fn case_named<'a>(cases: &'a [Case], kind: &str, name: &str) -> Result<&'a Case> {
    let with_input = |is_meant: &dyn Fn(&Path) -> bool| {
        cases.iter().find(|case| case.input_path().is_some_and(is_meant))
    };
    let by_path = || {
        let real = Path::new(name).canonicalize().ok()?;
        with_input(&|path| path.canonicalize().is_ok_and(|path| path == real))
    };
    let by_name = cases.iter().find(|case| case.name == name);
    let case = by_name.or_else(by_path).or_else(|| with_input(&|path| path.ends_with(name)));
    Ok(case.ok_or_else(|| unknown(kind, name, cases.iter().map(|case| &*case.name)))?)
}

/// Reads `[PROBLEM] [INPUT]`. A lone word is an input of the problem at hand, if it can be one.
pub(super) fn problem_and_input<'a>(
    finder: &Finder,
    overrides: &Overrides,
    words: [Option<&'a str>; 2],
) -> Result<(Found, Option<&'a str>)> {
    if let [Some(word), None] = words
        && !finder.is_problem(word)
        && let Ok(at_hand) = finder.select_one(None, overrides)
    {
        let is_input =
            word == "-" || at_hand.problem.as_ref().is_ok_and(|it| input_named(it, word).is_ok());
        return Ok(match finder.select_one(Some(word), overrides) {
            Ok(named) if !is_input => {
                if named.name != at_hand.name {
                    terminal::note(format_args!(
                        "{} has no case `{word}`, so this is the problem {}",
                        at_hand.name, named.name
                    ));
                }
                (named, None)
            }
            _ => (at_hand, Some(word)),
        });
    }
    Ok((finder.select_one(words[0], overrides)?, words[1]))
}

/// A file, or else a case.
pub(super) fn input_named(problem: &Problem, name: &str) -> Result<std::fs::File> {
    let path = Path::new(name);
    if path.exists() && !path.is_dir() {
        return std::fs::File::open(path)
            .map_err(|error| anyhow::anyhow!("cannot read {name}: {error}"));
    }
    Ok(case_named(&problem.cases()?.into_all(), "case or file", name)?.open_input()?)
}
