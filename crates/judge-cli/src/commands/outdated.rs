//! Takes away the files to submit that are out of date, or known to be wrong.

use crate::store::{self, Submissions, Withdrawal};
use crate::terminal;
use anyhow::Result;
use itertools::Itertools;
use judge_problem::find::{Finder, Found};
use judge_problem::{Language, Problem, UsageError};
use std::path::Path;

pub(super) const LANGUAGES: [Language; 2] = [Language::Rust, Language::Cpp];

/// Runs `command` on what was `found`, after removing every file that was made from other sources.
/// That comes first so that an interruption leaves none. Wrong usage in naming a problem changes
/// nothing.
pub(super) fn after_sweep(
    finder: &Finder,
    found: Result<Vec<Found>>,
    command: impl FnOnce(Vec<Found>) -> Result<bool>,
) -> Result<bool> {
    let errors = found.iter().flatten().filter_map(|found| found.problem.as_ref().err());
    let errors = errors.chain(found.as_ref().err()).collect_vec();
    if errors.iter().any(|error| error.is::<UsageError>()) {
        return command(found?);
    }
    let problems =
        found.iter().flatten().filter_map(|found| found.problem.as_ref().ok()).collect_vec();
    let mut stores = problems.iter().map(|problem| Submissions::of(problem)).unique().collect_vec();
    if !errors.is_empty() && finder.has_workspace() {
        match finder.workspace() {
            Ok(workspace) => {
                stores.push(Submissions::new(workspace.root(), workspace.target_dir()))
            }
            Err(_) => stores.extend(Submissions::around(finder.here())),
        }
    }
    let mut withdrawn: Vec<_> = stores.iter().map(Submissions::sweep).flatten_ok().try_collect()?;
    for problem in problems {
        store::prepare_build(problem)?;
        withdrawn.extend(stale_files(problem, None)?);
    }
    let outcome = found.and_then(command);
    announce(withdrawn);
    outcome
}

/// Also for `out_dir`, and for a file of which there is no record.
pub(super) fn stale_files(problem: &Problem, out_dir: Option<&Path>) -> Result<Vec<Withdrawal>> {
    let store = Submissions::of(problem);
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let paths = LANGUAGES.map(|language| store.path(problem, language, out_dir));
    let is_older = |path: &Path| modified(path) < modified(&problem.sources.main_file);
    paths
        .iter()
        .filter_map(|path| store.withdraw_if_stale(path, is_older(path)).transpose())
        .collect()
}

/// Takes away the problem's files in `languages`, since they fail a case.
pub(super) fn withdraw_failing(
    problem: &Problem,
    languages: &[Language],
    out_dir: Option<&Path>,
) -> Result<()> {
    let store = Submissions::of(problem);
    for &language in languages {
        announce(store.withdraw_failing(&store.path(problem, language, out_dir), problem)?);
    }
    Ok(())
}

/// A file that has been made anew is not worth a note.
pub(super) fn announce(withdrawn: impl IntoIterator<Item = Withdrawal>) {
    withdrawn.into_iter().filter(|it| !it.path.exists()).for_each(|it| terminal::note(it.note));
}
