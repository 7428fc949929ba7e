//! Picks the cases that a command works on.

use crate::error::fail;
use crate::{Reporter, Result};
use judge_problem::{Case, Cases, Problem, judge_command, short_path, unknown};
use std::path::Path;

/// The cases among `found`, after reporting the problem's notes and the files that are left out.
pub(crate) fn with_notes(problem: &Problem, found: Cases, reporter: Reporter) -> Vec<Case> {
    for note in problem.notes.iter().chain(&found.notes(&problem.argument)) {
        reporter.note(format_args!("{}: {note}", problem.name));
    }
    found.cases
}

/// Fails if `folder` gave no `cases`.
pub(crate) fn require(cases: &[Case], folder: &Path, advice: &str) -> Result<()> {
    if cases.is_empty() {
        let state = if folder.is_dir() { "" } else { ", which does not exist" };
        fail!("there are no cases in {}{state}; {advice}", short_path(folder));
    }
    Ok(())
}

/// Fails if the problem has no `cases`.
pub(crate) fn require_own(cases: &[Case], problem: &Problem) -> Result<()> {
    let advice = format!("add one with `{} add {} sample`", judge_command(), problem.argument);
    require(cases, &problem.cases_dir, &advice)
}

/// The case that has this `name`, or whose input file has it as its name or path. `kind` is what
/// an error calls the thing that was looked for.
pub(crate) fn named<'a>(cases: &'a [Case], kind: &str, name: &str) -> Result<&'a Case> {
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

/// The one case of this `name`, or all of them if there is no name.
pub(crate) fn chosen<'a>(cases: &'a [Case], name: Option<&str>) -> Result<&'a [Case]> {
    name.map_or(Ok(cases), |name| named(cases, "case", name).map(std::slice::from_ref))
}

/// The case of that name or, since macOS and Windows ignore letter case, of one like it.
pub(crate) fn namesake<'a>(cases: &'a [Case], name: &str) -> Option<&'a Case> {
    let alike = cases.iter().filter(|case| case.name.to_lowercase() == name.to_lowercase());
    alike.max_by_key(|case| case.name == name)
}
