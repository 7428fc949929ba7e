use gear_kit::Mistake::{self, *};
use gear_kit::swea::{explain, generate, read_case, solve};
use judge_core::{numbered_cases, run_on};
use judge_testkit::Solution;
use rstest::{Context, rstest};
use std::io::Write;
use std::process::{Command, Stdio};

const SOLUTION: Solution = judge_testkit::solution!();
const CASE: &str = "1\n0 0 1 0 0 0 0 1\n0 1 0 0 0 0 0 0\n1 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n1 1\n";

#[test]
fn agrees_with_the_textbook() {
    SOLUTION.assert_agrees(generate, |input| run_on(input, solve).stdout);
}

#[rstest]
fn a_case_catches_each_published_mistake(
    #[values(ComparesAfterTurning, NegativeOffset, TurnsTwice, StaleDirections)] mistake: Mistake,
) {
    let failed = SOLUTION.cases_failed_by(|text| {
        let score = |input: &mut judge_core::Input| Ok(mistake.score(read_case(input)?));
        run_on(text, |input, output| numbered_cases(input, output, score)).stdout
    });
    assert!(failed.contains(&"published-mistakes".into()) && !failed.contains(&"smallest".into()));
}

#[test]
fn ignores_spacing() {
    SOLUTION.assert_ignores_spacing();
}

#[rstest]
#[case::empty("\n".into())]
#[case::tooth_2(format!("2\n{CASE}1\n0 0 2 0 0 0 0 0\n"))]
#[case::seven_teeth(format!("1\n{}", CASE.replace("0 0 1 0 0 0 0 1", "0 0 1 0 0 0 0")))]
#[case::seven_teeth_that_parse(format!("2\n{}{CASE}", CASE.replacen("0 0 ", "0 ", 1)))]
#[case::nine_teeth(format!("1\n{}", CASE.replacen("0 0 ", "0 0 0 ", 1)))]
#[case::half_packed_gear("1\n1\n0 0 1 0 0001\n".into())]
#[case::cut_off(format!("3\n{CASE}{CASE}1\n0 1"))]
#[case::left_over(format!("1\n{CASE}{CASE}"))]
fn keeps_the_answers_before_bad_input(#[context] case: Context, #[case] input: String) {
    insta::assert_snapshot!(
        case.description.unwrap().replace('_', "-"),
        SOLUTION.transcript(input)
    );
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_swea-4013"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    // More answers than a pipe holds, in case a process that another test forks keeps it open.
    let _ = write!(child.stdin.take().unwrap(), "20000\n{}", CASE.repeat(20_000));
    let run = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&run.stderr), "error: cannot write the output\n");
    assert_eq!(run.status.code(), Some(1));
}

#[test]
fn draws_each_case() {
    insta::assert_snapshot!(run_on(format!("2\n{CASE}{CASE}"), explain).stdout);
}
