use crate::sandbox::{SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

/// `size` digits, from the seed.
const GENERATOR: &str = r#"
fn main() {
    let arguments: Vec<u64> = std::env::args().skip(1).map(|n| n.parse().unwrap()).collect();
    (1..=arguments[1]).for_each(|place| println!("{}", arguments[0] / place % 10));
}
"#;

fn sandbox(solution: &str, reference: &str, generator: &str) -> Sandbox {
    let sandbox = Sandbox::sum("stress-size = 50");
    sandbox.write("crates/boj-1/src/main.rs", solution);
    sandbox.write("crates/boj-1/examples/reference.rs", reference);
    sandbox.write("crates/boj-1/examples/generator.rs", generator);
    sandbox
}

#[test]
fn agreement_saves_nothing() {
    let sandbox = sandbox(SUM, SUM, GENERATOR);
    assert_cmd_snapshot!(sandbox.judge("stress boj-1 --runs 20"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    20 runs agree with the reference (seed 1, sizes 1 to 50)

    ----- stderr -----
    ");
    assert!(!sandbox.has("judge-data/boj-1/stress-1.in"));
}

#[test]
fn a_disagreement_is_shrunk_and_saved_once() {
    let sandbox = sandbox(&SUM.replace(".map(", ".take(3).map("), SUM, GENERATOR);
    // The second of two runs has the largest size.
    assert_cmd_snapshot!(sandbox.judge("stress boj-1 --runs 2"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 2 with seed 1
          input:
            2
            1
            7
            0
            4
          reference:
            14
          solution:
            10
          line 1 differs
          expected: 14
          found:    10
    Saved judge-data/boj-1/stress-1.in and judge-data/boj-1/stress-1.out.

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/stress-1.in").lines().count(), 5);
    assert_cmd_snapshot!(sandbox.judge("stress boj-1 --runs 2"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 2 with seed 1
          input:
            2
            1
            7
            0
            4
          reference:
            14
          solution:
            10
          line 1 differs
          expected: 14
          found:    10
    This input is already the case stress-1.

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress boj-1 --command false"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    RE on run 1 with seed 1
          input:
            3
          reference:
            3
          solution: (nothing)
          ended with exit status: 1
    Saved judge-data/boj-1/stress-1-2.in and judge-data/boj-1/stress-1-2.out.

    ----- stderr -----
    ");
    sandbox.write("crates/boj-1/src/main.rs", SUM);
    assert_cmd_snapshot!(sandbox.judge("test"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
      AC  stress-1 [time] [memory]
      AC  stress-1-2 [time] [memory]
    3 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn a_time_out_is_a_disagreement() {
    let sandbox = sandbox(SUM, SUM, GENERATOR);
    sandbox.append("crates/boj-1/Cargo.toml", "\ntime-limit-ms = 20");
    assert_cmd_snapshot!(sandbox.judge("stress boj-1 --command 'sleep 600'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    TLE on run 1 with seed 1
          input:
            3
          reference:
            3
          solution: (nothing)
          ran longer than 20 ms
    Saved judge-data/boj-1/stress-1.in and judge-data/boj-1/stress-1.out.

    ----- stderr -----
    ");
}

#[rstest]
#[case("fn main() { panic!() }", GENERATOR)]
#[case("fn main() { println!(\"-1\") }", GENERATOR)]
#[case(SUM, "fn main() { panic!() }")]
fn a_broken_tool_takes_the_blame(#[case] reference: &str, #[case] generator: &str) {
    let sandbox = sandbox(SUM, reference, generator);
    assert_cmd_snapshot!(sandbox.judge("stress boj-1"));
    assert!(!sandbox.has("judge-data/boj-1/stress-1.in"));
}

#[test]
fn a_reference_that_warns_is_heard_once() {
    let reference = SUM.replace("let text", "eprintln!(\"leftovers\"); let text");
    assert_cmd_snapshot!(sandbox(SUM, &reference, GENERATOR).judge("stress boj-1 --runs 5"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    5 runs agree with the reference (seed 1, sizes 1 to 50)

    ----- stderr -----
    warning: the reference wrote to standard error
          standard error:
            leftovers
          input:
            3
    ");
}

#[test]
fn bundled_tests_the_file_itself() {
    let sandbox =
        sandbox(SUM, SUM, GENERATOR).with_judge("rust.command = 'cp /usr/bin/true {binary}'");
    assert_cmd_snapshot!(sandbox.judge("stress --bundled"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 1 with seed 1 (bundled, cp [version])
          input:
            3
          reference:
            3
          solution: (nothing)
          line 1 differs
          expected: 3
          found:    (the end of the output)
    Cargo's build passes this input; only the file to submit fails it.
    Saved judge-data/boj-1/stress-1.in and judge-data/boj-1/stress-1.out.

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --bundled --judge default --runs 2"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 runs agree with the reference (seed 1, sizes 1 to 50) (bundled, rustc [version])

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --lang rust"), @"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: --lang and --minify describe a submission; add --bundled
    ");
}

#[test]
fn a_large_input_is_not_the_solutions_memory() {
    let generator = "fn main() { print!(\"{}\", \"1\".repeat(30 << 20)) }";
    let sandbox = sandbox(SUM, "fn main() { println!(\"3\") }", generator);
    sandbox.append("crates/boj-1/Cargo.toml", "\nmemory-limit-mb = 8");
    assert_cmd_snapshot!(sandbox.judge("stress --runs 2 --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    2 runs agree with the reference (seed 1, sizes 1 to 50)

    ----- stderr -----
    ");
}
