use gear_kit::Mistake;
use gear_kit::boj::{explain, generate, read, solve};
use judge_core::run_on;
use judge_testkit::Solution;
use rstest::{Context, rstest};

const SOLUTION: Solution = judge_testkit::solution!();
const GEARS: &str = "00100000\n00100000\n01000000\n10000001\n";

#[test]
fn agrees_with_the_textbook() {
    SOLUTION.assert_agrees(generate, |input| run_on(input, solve).stdout);
}

#[test]
fn ignores_spacing() {
    SOLUTION.assert_ignores_spacing();
}

#[rstest]
#[case::compares_after_turning(Mistake::ComparesAfterTurning, "teeth-compared-before-turning")]
#[case::negative_offset(Mistake::NegativeOffset, "past-a-full-turn")]
#[case::turns_twice(Mistake::TurnsTwice, "spreads-both-ways")]
#[case::stale_directions(Mistake::StaleDirections, "second-move-turns-fewer-gears")]
fn a_case_catches_each_published_mistake(#[case] mistake: Mistake, #[case] case: &str) {
    let failed = SOLUTION.cases_failed_by(|text| {
        run_on(text, |input, output| read(input).map(|p| output.line(mistake.score(p)))).stdout
    });
    assert!(failed.iter().any(|name| name == case), "{failed:?}");
    assert!(!failed.iter().any(|name| name == "one-gear-turns"), "it should be a near miss");
}

#[rstest]
#[case::empty("".into())]
#[case::seven_teeth("10101111\n0111110\n".into())]
#[case::nine_teeth("101011110\n".into())]
#[case::tooth_2("10102111\n".into())]
#[case::gear_5(format!("{GEARS}1\n5 1\n"))]
#[case::gear_0(format!("{GEARS}1\n0 1\n"))]
#[case::direction_0(format!("{GEARS}1\n1 0\n"))]
#[case::unicode_minus(format!("{GEARS}1\n1 \u{2212}1\n"))]
#[case::negative_count(format!("{GEARS}-1\n"))]
#[case::overflow(format!("{GEARS}99999999999999999999\n"))]
#[case::huge_count(format!("{GEARS}9000000000000000000\n1 1\n"))]
#[case::cut_off(format!("{GEARS}2\n1 1\n2"))]
#[case::left_over(format!("{GEARS}1\n1 1\n2 1\n"))]
fn says_what_is_wrong_with_the_input(#[context] case: Context, #[case] input: String) {
    insta::assert_snapshot!(
        case.description.unwrap().replace('_', "-"),
        SOLUTION.transcript(input)
    );
}

#[test]
fn draws_each_move() {
    let drawing = run_on(format!("{GEARS}2\n2 1\n4 -1\n"), explain).stdout;
    insta::assert_snapshot!(drawing);
}
