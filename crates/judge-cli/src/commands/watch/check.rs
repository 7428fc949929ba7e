//! What `watch` does with one problem.

use super::args::Args;
use crate::audit::{Audit, Snapshots};
use crate::commands::common::{rules_of, with_notes};
use crate::commands::scoreboard::Scoreboard;
use crate::commands::{bundle, outdated, test};
use crate::contestant::Contestant;
use crate::terminal::{BOLD, say};
use anyhow::Result;
use judge_build::{BuildFailed, Profile};
use judge_problem::Problem;
use judge_problem::find::{Finder, Found};

/// Runs the cases, and bundles if they pass.
pub(super) fn check(finder: &Finder, name: String, args: Args) -> Result<bool> {
    let found = finder.select(&[name], &args.overrides.overrides());
    let (mut bundle, mut test) = (bundle::Args::default(), test::Args::default());
    (bundle.copy, bundle.choices, bundle.overrides) =
        (args.copy, args.choices, args.overrides.clone());
    (test.verbose, test.overrides) = (args.verbose, args.overrides);
    outdated::after_sweep(finder, found, |mut found| {
        let problem = found.remove(0).problem?;
        // The file's panics and `dbg!` name its own lines, so only Cargo's build is ever shown.
        if !args.verbose
            && let Some(passed) = check_the_file_alone(&problem, &bundle)?
        {
            return Ok(passed);
        }
        let again = || vec![Found { name: problem.name.clone(), problem: Ok(problem.clone()) }];
        if problem.cases()?.cases.is_empty() {
            Contestant::native(&problem, Profile::Release)?;
        } else if !test.test_all(again())? {
            return Ok(false);
        }
        bundle.bundle_all(again())
    })
}

/// The usual way, with one compilation. Gives `None`, having shown no case, if the file cannot be
/// made or fails one.
fn check_the_file_alone(problem: &Problem, bundle: &bundle::Args) -> Result<Option<bool>> {
    let request = bundle.choices.request(problem);
    let contestant = match request.compiled() {
        Ok(compiled) => Contestant::Submission(compiled.into()),
        Err(error) if error.is::<BuildFailed>() => return Err(error),
        Err(_) => return Ok(None),
    };
    let (rules, found) = (rules_of(problem)?, problem.cases()?);
    let mut scoreboard = Scoreboard::new(&rules);
    scoreboard.audit = Some(Audit::new(problem, &rules, Snapshots::Checked).bundled(true));
    scoreboard.held_lines = Some(Vec::new());
    scoreboard.run(&contestant, &found.cases, |_, _| Ok(()))?;
    let (false, Contestant::Submission(compiled)) = (scoreboard.has_failure(), contestant) else {
        return Ok(None);
    };
    say(format_args!("{BOLD}{}{BOLD:#}", problem.name));
    let cases = with_notes(problem, found);
    if scoreboard.finish(Some(&cases)).is_none() {
        return Ok(Some(false));
    }
    bundle.hand_over(&[bundle.write_checked(&request, *compiled, cases.len())?])?;
    Ok(Some(true))
}

/// Makes the builds that `test`, `bundle` and `--debug` will need. A solution that does not compile
/// yet still leaves its dependencies built.
pub(super) fn prebuild(finder: &Finder, name: &str, args: &Args) -> Result<bool> {
    let problem = finder.select_one(Some(name), &args.overrides.overrides())?.problem?;
    crate::store::prepare_build(&problem)?;
    let request = args.choices.request(&problem);
    let steps = [
        request.prebuild(),
        Contestant::native(&problem, Profile::Release).map(drop),
        Contestant::native(&problem, Profile::Checked).map(drop),
    ];
    Ok(steps.iter().all(Result::is_ok))
}
