use clock_kit::{Hours, answer_with, explain, generate, press, search};
use itertools::Itertools;
use judge_core::run_on;
use judge_testkit::Solution;
use rstest::{Context, rstest};
use std::collections::HashSet;

const SOLUTION: Solution = judge_testkit::solution!();
const TWELVES: &str = "12 12 12 12 12 12 12 12 12 12 12 12 12";

fn answers(text: &[u8], fewest_presses: impl Fn(Hours) -> Option<i32>) -> String {
    run_on(text, |input, output| answer_with(input, output, fewest_presses)).stdout
}

#[test]
fn agrees_with_the_textbook() {
    SOLUTION.assert_agrees(generate, |input| answers(input, |hours| search(hours, 0)));
}

#[test]
fn solves_every_solvable_board() {
    let mut boards = vec![([12; 16], 0)];
    for switch in 0..10 {
        let undo = |(mut hours, total): (Hours, u8)| {
            [0, 3, 2, 1].map(|presses| {
                let board = (hours, total + presses);
                press(&mut hours, switch);
                board
            })
        };
        boards = boards.into_iter().flat_map(undo).collect();
    }
    // No board comes up twice, so its one solution is also its shortest.
    assert_eq!(boards.iter().map(|(hours, _)| hours).collect::<HashSet<_>>().len(), 1 << 20);
    let hours = boards.iter().flat_map(|(hours, _)| hours).format(" ");
    let transcript = SOLUTION.transcript(format!("{}\n{hours}", boards.len()));
    let expected = boards.iter().map(|(_, total)| format!("stdout \"{total}\\n\""));
    itertools::assert_equal(transcript.lines().skip(1), expected);
}

#[test]
fn ignores_spacing() {
    SOLUTION.assert_ignores_spacing();
}

#[test]
fn a_case_catches_zero_as_the_marker_for_no_answer() {
    let mistaken = |hours| search(hours, 0).filter(|&presses| presses != 0);
    let failed = SOLUTION.cases_failed_by(|text| answers(text, mistaken));
    assert!(failed.contains(&"already-solved".into()) && !failed.contains(&"unsolvable".into()));
}

/// Deepening until a solution turns up never ends on a board without one. Steps stand in for time.
#[test]
fn a_case_catches_a_search_that_times_out_on_unsolvable_boards() {
    const TIMED_OUT: i32 = i32::MAX;
    let mistaken = |start: Hours| {
        let attempts = (0..).flat_map(|depth| (0..10).combinations_with_replacement(depth));
        let solution = attempts.take(10_000).find(|switches| {
            let mut hours = start;
            switches.iter().for_each(|&switch| press(&mut hours, switch));
            hours == [12; 16]
        });
        Some(solution.map_or(TIMED_OUT, |switches| switches.len() as i32))
    };
    let failed = SOLUTION.cases_failed_by(|text| answers(text, mistaken));
    assert!(failed.contains(&"unsolvable".into()) && !failed.contains(&"each-switch-alone".into()));
}

#[rstest]
#[case::empty(vec![])]
#[case::hour_5(format!("2\n9 9 9 {TWELVES}\n12 5 12 {TWELVES}\n").into())]
#[case::hour_0(format!("1\n0 12 12 {TWELVES}\n").into())]
#[case::cut_off(format!("2\n9 9 9 {TWELVES}\n{TWELVES}").into())]
#[case::left_over(format!("1\n9 9 9 {TWELVES} 12\n").into())]
#[case::overflow("18446744073709551616\n".into())]
#[case::overlong_token(format!("1\n{}", "3".repeat(100_000)).into())]
#[case::not_text(b"1\n\x89PNG\x00\xff".to_vec())]
fn says_what_is_wrong_with_the_input(#[context] case: Context, #[case] input: Vec<u8>) {
    insta::assert_snapshot!(
        case.description.unwrap().replace('_', "-"),
        SOLUTION.transcript(input)
    );
}

#[test]
fn draws_each_forced_step() {
    let input = format!("2\n6 6 6 {TWELVES}\n12 12 3 {TWELVES}\n");
    insta::assert_snapshot!(run_on(input, explain).stdout);
}
