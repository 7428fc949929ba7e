//! Picks the cases that a command works on.

use crate::error::fail;
use crate::sub_cases::{self, Probe};
use crate::{Reporter, Result};
use judge_problem::{Case, Cases, Problem, judge_command, short_path, unknown};
use judge_runner::{Program, Rules};
use std::path::Path;

/// Reports the problem's notes, and the files that are left out of `found`.
pub(crate) fn report_notes(problem: &Problem, found: &Cases, reporter: Reporter) {
    for note in problem.notes.iter().chain(&found.notes(&problem.argument)) {
        reporter.note(format_args!("{}: {note}", problem.name));
    }
}

/// The cases among `found`, after [`report_notes`].
pub(crate) fn with_notes(problem: &Problem, found: Cases, reporter: Reporter) -> Vec<Case> {
    report_notes(problem, &found, reporter);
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

/// Finds a case as [`named`] does. With `#K` after its name, this gives the number K too.
pub(crate) fn named_with_number<'a>(
    cases: &'a [Case],
    kind: &str,
    name: &str,
) -> Result<(&'a Case, Option<usize>)> {
    match (named(cases, kind, name), sub_cases::parse_name(name)) {
        (Err(_), Some((case, number))) => Ok((named(cases, kind, case)?, Some(number))),
        (whole, _) => Ok((whole?, None)),
    }
}

/// All `cases`, or only the case or sub-case of this `name`. `program` shows where a sub-case is.
pub(crate) fn chosen(
    cases: Vec<Case>,
    name: Option<&str>,
    program: &Program,
    rules: &Rules,
) -> Result<Vec<Case>> {
    let Some(name) = name else { return Ok(cases) };
    Ok(vec![match named_with_number(&cases, "case", name)? {
        (case, Some(number)) => {
            let sub_case = Probe { program, rules, case }.numbered(number)?;
            if case.has_answer() && !sub_case.has_answer() {
                fail!(
                    "cannot tell which lines of the answer belong to {name}; `run` shows what it prints"
                );
            }
            sub_case
        }
        (case, None) => case.clone(),
    }])
}

/// The case of that name or, since macOS and Windows ignore letter case, of one like it.
pub(crate) fn namesake<'a>(cases: &'a [Case], name: &str) -> Option<&'a Case> {
    let alike = cases.iter().filter(|case| case.name.to_lowercase() == name.to_lowercase());
    alike.max_by_key(|case| case.name == name)
}
