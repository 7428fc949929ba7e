//! Takes away the files to submit that are out of date, or known to be wrong.

use crate::store::{self, Submissions, Withdrawal};
use crate::{Engine, Error, Reporter, Result};
use itertools::Itertools;
use judge_problem::find::{Found, Overrides};
use judge_problem::{Language, Problem};
use std::path::Path;

pub(crate) const LANGUAGES: [Language; 2] = [Language::Rust, Language::Cpp];

/// A problem's name, with the problem or the reason why it cannot be read.
pub(crate) type Named = (String, Result<Problem>);

impl Engine<'_> {
    /// The problems that `wanted` names, or with no name those at hand.
    pub fn select(self, wanted: &[String], overrides: &Overrides) -> Result<Vec<Found>> {
        self.or_sweep(self.finder.select(wanted, overrides))
    }

    /// The one problem that `wanted` names, or with no name the one at hand.
    pub fn select_one(self, wanted: Option<&str>, overrides: &Overrides) -> Result<Found> {
        self.or_sweep(self.finder.select_one(wanted, overrides))
    }

    /// Runs `command` on what was `found`, after removing every file that was made from other
    /// sources. That comes first, so that an interruption leaves none.
    pub(crate) fn after_sweep<T>(
        self,
        found: Vec<Found>,
        command: impl FnOnce(Vec<Named>) -> Result<T>,
    ) -> Result<T> {
        let (mut named, stores) = (Vec::new(), stores_of(&found));
        for found in found {
            match found.problem.map_err(Error::from) {
                // Wrong usage changes nothing.
                Err(error @ Error::Usage(_)) => return Err(error),
                problem => named.push((found.name, problem)),
            }
        }
        let problems = named.iter().filter_map(|(_, problem)| problem.as_ref().ok()).collect_vec();
        let mut withdrawn = sweep(&stores)?;
        for problem in problems {
            store::prepare_build(problem, self.reporter)?;
            withdrawn.extend(stale_files(problem, None)?);
        }
        let outcome = command(named);
        announce(withdrawn, self.reporter);
        outcome
    }

    /// As [`Self::after_sweep`], for one problem.
    pub(crate) fn after_sweep_of<T>(
        self,
        found: Found,
        command: impl FnOnce(&Problem) -> Result<T>,
    ) -> Result<T> {
        self.after_sweep(vec![found], |mut named| command(&named.remove(0).1?))
    }

    /// Sweeps even if nothing could be found, as when a manifest has just been broken.
    fn or_sweep<T>(self, found: anyhow::Result<T>) -> Result<T> {
        let found = found.map_err(Error::from);
        if !matches!(found, Ok(_) | Err(Error::Usage(_))) {
            announce(sweep(&self.stores_at_hand())?, self.reporter);
        }
        found
    }

    fn stores_at_hand(self) -> Vec<Submissions> {
        match self.finder.workspace() {
            Ok(workspace) => vec![Submissions::new(workspace.root(), workspace.target_dir())],
            Err(_) => Submissions::around(self.finder.here()).collect(),
        }
    }
}

/// Where the files of these problems are, also of those whose settings cannot be read.
pub(crate) fn stores_of(found: &[Found]) -> Vec<Submissions> {
    found.iter().map(|it| Submissions::new(&it.root, &it.target_dir)).unique().collect()
}

pub(crate) fn sweep(stores: &[Submissions]) -> anyhow::Result<Vec<Withdrawal>> {
    stores.iter().map(Submissions::sweep).flatten_ok().collect()
}

/// Withdraws the problem's files in `out_dir`, or in the usual folder, if they are out of date. A
/// file of which there is no record counts as that if it is older than the solution.
pub(crate) fn stale_files(
    problem: &Problem,
    out_dir: Option<&Path>,
) -> anyhow::Result<Vec<Withdrawal>> {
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
pub(crate) fn withdraw_failing(
    problem: &Problem,
    languages: &[Language],
    out_dir: Option<&Path>,
    reporter: Reporter,
) -> Result<()> {
    let store = Submissions::of(problem);
    for &language in languages {
        announce(
            store.withdraw_failing(&store.path(problem, language, out_dir), problem)?,
            reporter,
        );
    }
    Ok(())
}

/// Reports each withdrawal, except that of a file of ours which has since been made anew.
pub(crate) fn announce(withdrawn: impl IntoIterator<Item = Withdrawal>, reporter: Reporter) {
    let worth_saying = withdrawn.into_iter().filter(|it| it.is_set_aside || !it.path.exists());
    worth_saying.for_each(|it| reporter.note(it.note));
}
