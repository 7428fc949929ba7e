//! Drops the sub-cases that a counterexample does not need. Nothing else is cut, since only the
//! generator knows which inputs are valid.

use crate::FailedCase;
use crate::contestant::Contestant;
use crate::sub_cases::{Probe, first_that};
use judge_problem::Case;
use judge_runner::{Program, Rules};
use std::mem::discriminant;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// How long each of the two searches may take: for the failing sub-case, and for those that it needs.
const SEARCH_TIME: Duration = Duration::from_secs(15);

/// An input of fewer sub-cases that the `solution` fails in the same way, if there is one.
pub(super) fn to_needed_sub_cases(
    FailedCase { case, judged }: &FailedCase,
    solution: &Contestant,
    reference: &Program,
    rules: &Rules,
) -> Option<Vec<u8>> {
    let probe = Probe { program: solution.program(), rules: &solution.own_rules(rules), case };
    let last = probe.search(judged, SEARCH_TIME)?.number;

    let mut unhurried = rules.clone();
    unhurried.limits = rules.helper_limits();
    let run_reference = |case: &Case| {
        let (run, _) =
            rules.files.capture(reference, case.open_input().ok()?, unhurried.limits).ok()?;
        Some(run).filter(|run| run.ended_well())
    };
    let probe = Probe { program: reference, rules: &unhurried, case };
    probe.split(&run_reference(case)?, Instant::now() + SEARCH_TIME, |splitter| {
        // Gives the input of these sub-cases if the reference answers them as before, and the solution fails.
        let failing = |groups: &[RangeInclusive<usize>]| {
            let (mut lines, mut expected) = (Vec::new(), Vec::new());
            for numbers in groups {
                let (first, other) = (splitter.part(*numbers.start())?, *numbers.end());
                let other =
                    if other == *numbers.start() { None } else { Some(splitter.part(other)?) };
                let last = other.as_ref().unwrap_or(&first);
                lines.push(first.lines.start..last.lines.end);
                expected.extend(splitter.output_from(&first, last));
            }
            let input = splitter.input.with(groups.iter().cloned().flatten().count(), &lines);
            let answer = run_reference(&case.with_data(String::new(), input.clone(), None))?.stdout;
            let is_confirmed =
                splitter.label.renumbered(&answer) == splitter.label.renumbered(&expected);
            let verdict = solution
                .judge(rules, &case.with_data(String::new(), input.clone(), Some(answer)))
                .ok()?
                .verdict;
            (is_confirmed && discriminant(&verdict) == discriminant(&judged.verdict))
                .then_some(input)
        };
        failing(&[last..=last]).or_else(|| {
            // It needs what an earlier sub-case leaves behind, and usually one of them is enough.
            let first = first_that(2..last, |first| Some(failing(&[first..=last]).is_none()))? - 1;
            failing(&[first..=first, last..=last]).or_else(|| failing(&[first..=last]))
        })
    })
}
