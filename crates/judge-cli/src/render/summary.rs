//! The lines that sum up a problem or a command.

use crate::terminal::{self, BAD, GOOD, counted, grouped, say};
use itertools::Itertools;
use judge_engine::{Bundled, LocalCompiler, Tally, Totals, Verification};
use judge_problem::short_path;
use std::path::PathBuf;

/// What follows a name if the program is the file to submit, which this `compiler` built.
pub(super) fn bundled_with(compiler: Option<&LocalCompiler>) -> String {
    compiler.map(|compiler| format!(" (bundled, {})", checker(compiler))).unwrap_or_default()
}

/// The compiler that checked a file, and whether its check is void for the judge.
fn checker(compiler: &LocalCompiler) -> String {
    match compiler.unchecked_for() {
        Some(version) => format!("{compiler}, UNCHECKED for {version}"),
        None => compiler.to_string(),
    }
}

pub(super) fn tally(tally: &Tally) -> String {
    let style = if tally.failed() == 0 { GOOD } else { BAD };
    format!("{style}{} passed, {} failed{style:#}", tally.passed, tally.failed())
}

/// Prints the totals, unless one problem has said it all.
pub(crate) fn print_totals(Totals { passed, failed, skipped, without_cases }: &Totals) {
    let all = passed + failed.len() + skipped + without_cases;
    if all < 2 && *skipped == 0 {
        return;
    }
    let style = if failed.is_empty() { GOOD } else { BAD };
    let part =
        |count: usize, state| if count > 0 { format!(", {count} {state}") } else { String::new() };
    let skipped = part(*skipped, "skipped as unchanged") + &part(*without_cases, "without cases");
    let (all, count) = (counted(all, "problem"), failed.len());
    say(format_args!("{style}{all}: {passed} passed, {count} failed{skipped}{style:#}"));
    if count > 0 {
        say(format_args!("{BAD}failed:{BAD:#} {}", failed.join(", ")));
    }
}

pub(crate) fn saved_files(files: &[PathBuf]) -> String {
    format!("Saved {}.", files.iter().map(|file| short_path(file)).join(" and "))
}

/// A table with a row for each file.
pub(crate) fn files(files: &[Bundled]) -> String {
    let row = |Bundled { problem, language, source, path, verification }: &Bundled| {
        let bytes = [Some(source.len()), problem.judge.source_limit]
            .into_iter()
            .flatten()
            .map(grouped)
            .join(" / ");
        let [compiler, cases] = match verification {
            Some(Verification { compiler, cases: 0, .. }) => [checker(compiler), "none".into()],
            Some(Verification { compiler, cases, .. }) => {
                [checker(compiler), format!("{cases}/{cases}")]
            }
            None => ["not compiled".into(), "not run".into()],
        };
        let place = path.as_deref().map_or("(printed)".into(), short_path);
        [
            problem.name.clone(),
            problem.judge.name.clone(),
            language.clone(),
            bytes,
            compiler,
            cases,
            place,
        ]
    };
    let heading = ["problem", "judge", "language", "bytes", "compiler", "cases", "file"];
    terminal::table(heading, &files.iter().map(row).collect_vec())
}
