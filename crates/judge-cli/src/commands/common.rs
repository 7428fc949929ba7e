//! What several commands do alike.

use crate::terminal::{self, short_path};
use anyhow::{Result, ensure};
use judge_workspace::{Case, CaseFolder, Problem, Rules, UsageError, unknown};
use std::path::Path;

pub(super) fn usage(message: impl Into<String>) -> anyhow::Error {
    UsageError(message.into()).into()
}

/// Reports one problem's failure, so that the others still get their turn.
pub(super) fn carry_on<T>(problem: &str, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if !error.is::<UsageError>() => {
            terminal::error(format_args!("{problem}: {error:#}"));
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub(super) fn rules_of(problem: &Problem) -> Result<Rules> {
    if let Some(doubt) = problem.doubt() {
        terminal::warning(format_args!("{}: {doubt}", problem.name));
    }
    let _step =
        terminal::step(format_args!("building the checker or interactor of {}", problem.name));
    Rules::of(problem)
}

/// Also names the files that are left out.
pub(super) fn cases_in(folder: &Path, needs_answers: bool) -> Result<Vec<Case>> {
    let CaseFolder { cases, strays } = CaseFolder::read(folder, needs_answers)?;
    for stray in strays {
        terminal::note(format_args!("{} has no other half, and is not run", short_path(&stray)));
    }
    Ok(cases)
}

/// Having none is a failure.
pub(super) fn some_cases_in(folder: &Path, needs_answers: bool, advice: &str) -> Result<Vec<Case>> {
    let cases = cases_in(folder, needs_answers)?;
    let state = if folder.is_dir() { "" } else { ", which does not exist" };
    ensure!(!cases.is_empty(), "there are no cases in {}{state}; {advice}", short_path(folder));
    Ok(cases)
}

pub(super) fn some_cases_of(problem: &Problem) -> Result<Vec<Case>> {
    let advice = format!("add one with `{} add {} sample`", terminal::judge(), problem.name);
    some_cases_in(&problem.cases_dir, problem.needs_answers(), &advice)
}

/// `name` may also be that of the case's input file, or a path to it.
pub(super) fn case_named<'a>(cases: &'a [Case], kind: &str, name: &str) -> Result<&'a Case> {
    let with_input = |is_meant: &dyn Fn(&Path) -> bool| {
        cases.iter().find(|case| case.input_path().is_ok_and(is_meant))
    };
    let by_path = || {
        let real = Path::new(name).canonicalize().ok()?;
        with_input(&|path| path.canonicalize().is_ok_and(|path| path == real))
    };
    let by_name = cases.iter().find(|case| case.name == name);
    let case = by_name.or_else(by_path).or_else(|| with_input(&|path| path.ends_with(name)));
    Ok(case.ok_or_else(|| unknown(kind, name, cases.iter().map(|case| &*case.name)))?)
}
