//! Leaves out those problems of a selection that a command has no work for.

use crate::error::fail;
use crate::outdated::{self, Named};
use crate::store::Submissions;
use crate::{Engine, Result, Totals};
use judge_problem::find::Found;
use judge_problem::{Cases, Language, Problem, judge_command};
use std::collections::HashSet;
use std::path::Path;

/// How many notes are reported for the problems that are left out, which may be thousands.
const SHOWN_NOTES: usize = 3;

/// `found` without the files that an earlier `bundle` has written to `out_dir` for the others,
/// which look like solutions themselves.
pub fn without_outputs(mut found: Vec<Found>, out_dir: &Path) -> Vec<Found> {
    let Ok(out_dir) = out_dir.canonicalize() else { return found };
    let output = |problem: &Problem| {
        let store = Submissions::of(problem);
        Some(store.path(problem, Language::Rust, Some(&out_dir)))
            .filter(|it| store.is_untouched(it))
    };
    let outputs: HashSet<_> = found.iter().flat_map(|it| &it.problem).filter_map(output).collect();
    found.retain(|it| !it.problem.as_ref().is_ok_and(|it| outputs.contains(&it.sources.main_file)));
    found
}

impl Engine<'_> {
    /// Runs `command` on the problems that have cases, as `has_cases` decides, or that must have
    /// some. The others are counted. Fails if that leaves nothing to run.
    pub(crate) fn on_those_with_cases(
        self,
        found: Vec<Found>,
        has_cases: impl Fn(Cases) -> bool,
        command: impl FnOnce(Vec<Named>) -> Result<Totals>,
    ) -> Result<Totals> {
        let is_idle = |problem: &Problem| {
            !problem.needs_cases && problem.cases().is_ok_and(|cases| !has_cases(cases))
        };
        let (idle, busy): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|found| found.problem.as_ref().is_ok_and(is_idle));
        outdated::announce(outdated::sweep(&outdated::stores_of(&idle))?, self.reporter);
        let problems = || idle.iter().flat_map(|found| &found.problem);
        let mut notes = problems().flat_map(|it| it.notes.iter().map(move |note| (&it.name, note)));
        for (name, note) in notes.by_ref().take(SHOWN_NOTES) {
            self.reporter.note(format_args!("{name}: {note}"));
        }
        if let more @ 1.. = notes.count() {
            self.reporter.note(format_args!("and {more} more; test one problem to see its notes"));
        }
        if let (Some(first), []) = (problems().next(), &busy[..]) {
            fail!(
                "none of these {} problems has a case; add one as in `{} add {} sample`, or say where \
                 they are with a line such as `cases = \"samples/{{id}}\"` in judge.toml",
                idle.len(),
                judge_command(),
                first.argument
            );
        }
        Ok(Totals { without_cases: idle.len(), ..self.after_sweep(busy, command)? })
    }
}
