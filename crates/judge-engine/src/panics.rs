//! Traces a panic to the user's own code, by a path that works from where they stand.

use judge_problem::{Case, Limits, Problem, short_path};
use judge_runner::{Program, Rules, Run};
use std::path::Path;

const PANIC: &str = "panicked at ";

/// Rewrites the place of each panic in the user's code, which rustc gives from the workspace's root.
pub(crate) fn relocate(problem: &Problem, run: &mut Run) {
    let stderr = String::from_utf8_lossy(&run.stderr).into_owned();
    let relocated = |text: &str| {
        let own = place_at_start(text).and_then(|it| Some((it, own_place(problem, it)?)));
        own.map_or_else(|| text.into(), |(place, own)| own + &text[place.len()..])
    };
    if stderr.contains(PANIC) {
        run.stderr = stderr.split(PANIC).map(relocated).collect::<Vec<_>>().join(PANIC).into();
    }
}

/// What tells the first panic in `stderr` from another: its file's name, its line and its message.
/// It is the same before and after [`relocate`].
pub(crate) fn signature(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once(PANIC)?.1.lines();
    let place = lines.next()?.rsplit(std::path::is_separator).next()?;
    Some(format!("{place} {}", lines.next().unwrap_or_default()))
}

/// Whether the `run` panicked inside std or a downloaded crate.
pub(crate) fn is_elsewhere(problem: &Problem, run: &Run) -> bool {
    first_place(&String::from_utf8_lossy(&run.stderr))
        .is_some_and(|it| own_place(problem, it).is_none())
}

/// The innermost line of the user's code at the time when `program` panics on `case`.
///
/// This takes a run of its own, since a backtrace would count against the limits.
pub(crate) fn own_line(
    problem: &Problem,
    program: &Program,
    rules: &Rules,
    case: &Case,
) -> Option<String> {
    let mut rules = rules.clone();
    rules.limits = Limits { stack_mb: rules.limits.stack_mb, ..rules.helper_limits() };
    let run = rules.judge(&with_backtrace(program), case).ok()?.run;
    let stderr = String::from_utf8_lossy(&run.stderr);
    let frames = stderr
        .split_once(PANIC)?
        .1
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("at "));
    first_place(&stderr).into_iter().chain(frames).find_map(|place| own_place(problem, place))
}

pub(crate) fn with_backtrace(program: &Program) -> Program {
    program.with_variable("RUST_BACKTRACE", "1")
}

/// The `FILE:LINE:COLUMN` of the first panic. A later one is its effect, as in `join().unwrap()`.
fn first_place(stderr: &str) -> Option<&str> {
    place_at_start(stderr.split_once(PANIC)?.1)
}

fn place_at_start(text: &str) -> Option<&str> {
    text.lines().next()?.strip_suffix(':')
}

/// `place` with a path from the working directory, if its file is one of the user's.
fn own_place(problem: &Problem, place: &str) -> Option<String> {
    let [column, line, file] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else { return None };
    let file = problem.root.join(file).canonicalize().ok()?;
    let packages = problem.sources.local_packages.iter().filter_map(|it| it.manifest_path.parent());
    // Downloads and toolchains are in hidden folders, which may be below the user's.
    let is_below = |folder: &Path| {
        let inner =
            folder.canonicalize().ok().and_then(|it| Some(file.strip_prefix(it).ok()?.to_owned()));
        inner.is_some_and(|inner| {
            inner.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."))
        })
    };
    packages
        .chain([&*problem.root])
        .any(is_below)
        .then(|| format!("{}:{line}:{column}", short_path(&file)))
}
