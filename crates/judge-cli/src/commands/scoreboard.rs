//! Judges a program on cases, with a line for each.

use crate::contestant::Contestant;
use crate::terminal::{self, BAD, GOOD, say};
use anyhow::Result;
use judge_workspace::{BrokenCase, Case, Judged, Rules, report};

/// Hands each verdict to `then`, and says whether all cases passed.
pub(super) fn run(
    contestant: &Contestant,
    rules: &Rules,
    cases: &[Case],
    mut then: impl FnMut(&Case, &Judged) -> Result<()>,
) -> Result<bool> {
    let _step = terminal::step("running the cases");
    let name_width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
    let mut passed = 0;
    for case in cases {
        match contestant.judge(rules, case) {
            Ok(judged) => {
                say(report::case(case, &judged, name_width).trim_end());
                passed += usize::from(judged.verdict.is_accepted());
                then(case, &judged)?;
            }
            Err(error) if error.is::<BrokenCase>() => {
                say(format_args!("  {BAD}--{BAD:#}  {:name_width$} {error}", case.name));
            }
            Err(error) => return Err(error),
        }
    }
    let style = if passed == cases.len() { GOOD } else { BAD };
    say(format_args!("{style}{passed} passed, {} failed{style:#}", cases.len() - passed));
    Ok(passed == cases.len())
}
