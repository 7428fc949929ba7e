#[allow(dead_code)]
#[path = "../examples/explain.rs"]
mod explain;
#[allow(dead_code)]
#[path = "../examples/generator.rs"]
mod generator;

use explain::reference;
use gear_kit::Mistake;
use judge_core::run_on;
use judge_testkit::Solution;
use rstest::rstest;

const SOLUTION: Solution = judge_testkit::solution!();
const GEARS: &str = "00100000\n00100000\n01000000\n10000001\n";

#[test]
fn agrees_with_the_textbook() {
    SOLUTION.assert_agrees(generator::generate, |input| run_on(input, reference::solve).stdout);
}

#[test]
fn ignores_spacing() {
    SOLUTION.assert_ignores_spacing();
}

#[rstest]
#[case(Mistake::ComparesAfterTurning, "teeth-compared-before-turning")]
#[case(Mistake::NegativeOffset, "past-a-full-turn")]
#[case(Mistake::TurnsTwice, "spreads-both-ways")]
#[case(Mistake::StaleDirections, "second-move-turns-fewer-gears")]
fn a_case_catches_each_published_mistake(#[case] mistake: Mistake, #[case] case: &str) {
    let failed = SOLUTION.cases_failed_by(|text| {
        run_on(text, |input, output| reference::read(input).map(|p| output.line(mistake.score(p))))
            .stdout
    });
    assert!(failed.iter().any(|name| name == case), "{failed:?}");
    assert!(!failed.iter().any(|name| name == "one-gear-turns"), "it should be a near miss");
}

#[rstest]
#[case("empty", "".into())]
#[case("seven-teeth", "10101111\n0111110\n".into())]
#[case("nine-teeth", "101011110\n".into())]
#[case("tooth-2", "10102111\n".into())]
#[case("gear-5", format!("{GEARS}1\n5 1\n"))]
#[case("gear-0", format!("{GEARS}1\n0 1\n"))]
#[case("direction-0", format!("{GEARS}1\n1 0\n"))]
#[case("unicode-minus", format!("{GEARS}1\n1 \u{2212}1\n"))]
#[case("negative-count", format!("{GEARS}-1\n"))]
#[case("overflow", format!("{GEARS}99999999999999999999\n"))]
#[case("huge-count", format!("{GEARS}9000000000000000000\n1 1\n"))]
#[case("cut-off", format!("{GEARS}2\n1 1\n2"))]
#[case("left-over", format!("{GEARS}1\n1 1\n2 1\n"))]
fn says_what_is_wrong_with_the_input(#[case] name: &str, #[case] input: String) {
    insta::assert_snapshot!(name, SOLUTION.transcript(input));
}

#[test]
fn draws_each_move() {
    let drawing = run_on(format!("{GEARS}2\n2 1\n4 -1\n"), explain::explain).stdout;
    insta::assert_snapshot!(drawing);
}
