//! Problems with several right answers, and interactive ones.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

const MAIN: &str = "crates/boj-1/src/main.rs";
const GENERATOR: &str = "fn main() { println!(\"1 {}\", std::env::args().nth(2).unwrap()) }";

/// Takes any number from the answer up.
const CHECKER: &str = r#"read found <"$2"; read least <"$3"; [ -s "$1" ] || exit 9
case $found in crash) exit 3;; messy) exit 2;; esac
[ "$found" -ge "$least" ] || { echo "$found is too small" >&2; exit 1; }"#;

/// Sends the input's two numbers, and wants their sum.
const INTERACTOR: &str = r#"echo $$ >pid; read a b <"$1"; echo $a $b
read sum || { echo no answer >&2; exit 1; }
echo $sum >"$2"
[ "$sum" = crash ] && exit 3
[ "$sum" = $((a + b)) ] || { echo wrong sum >&2; exit 1; }"#;

fn with_tool(role: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::sum(&format!("{role} = 'sh tool.sh'\noutput-limit-mb = 1\n"));
    sandbox.write("crates/boj-1/tool.sh", script);
    sandbox
}

#[test]
fn a_checker_decides() {
    assert_cmd_snapshot!(with_tool("checker", CHECKER).judge("test --command 'echo 7'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(with_tool("checker", CHECKER).judge("test --command 'echo 2'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the checker says:
            2 is too small
          input:
            1 2
          output:
            2
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(with_tool("checker", CHECKER).judge("test --command 'echo messy'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the checker says: (nothing)
          input:
            1 2
          output:
            messy
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(with_tool("checker", CHECKER).judge("test --command 'echo crash'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  small the checker failed, not the solution; it must end with status 0 for a right answer, and 1 or 2 for a wrong one
          ended with exit status: 3
    0 passed, 1 failed

    ----- stderr -----
    ");

    assert_cmd_snapshot!(with_tool("checker", CHECKER).judge("test --command 'false'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 1
          input:
            1 2
          output: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_checker_gets_the_answer_without_an_editors_marks() {
    let sandbox = with_tool("checker", CHECKER);
    sandbox.write("judge-data/boj-1/small.out", "\u{feff}3\u{a0}\r\n");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn a_checker_holds_for_bundle_and_stress() {
    let sandbox = with_tool("checker", CHECKER);
    sandbox.write(MAIN, SUM.replace("sum::<i64>()", "sum::<i64>() + 1"));
    sandbox.write("crates/boj-1/examples/boj-1-generator.rs", GENERATOR);
    sandbox.write("crates/boj-1/examples/boj-1-reference.rs", SUM);
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --runs 3"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    3 runs agree with the reference (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo crash'"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: the checker failed, not the solution; it must end with status 0 for a right answer, and 1 or 2 for a wrong one
          ended with exit status: 3
          input:
            1 1
    ");
    assert_eq!(sandbox.listing("judge-data/boj-1"), "small.in small.out");
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo 0'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 1 with seed 1
          input:
            1 1
          reference:
            2
          solution:
            0
          the checker says:
            0 is too small
    Saved judge-data/boj-1/stress-1.in and judge-data/boj-1/stress-1.out.

    ----- stderr -----
    ");
}

#[test]
fn without_comparing_a_case_needs_no_answer_but_must_not_crash() {
    let sandbox = Sandbox::sum("compare = 'none'");
    sandbox.write("judge-data/boj-1/in/1.txt", "");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo any'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  1 [time] [memory]
      AC  small [time] [memory]
    2 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --command false"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  1 [time] [memory]
          ended with exit status: 1
          input: (nothing)
          output: (nothing)
      RE  small [time] [memory]
          ended with exit status: 1
          input:
            1 2
          expected output:
            3
          output: (nothing)
    0 passed, 2 failed

    ----- stderr -----
    ");
}

#[test]
fn an_interactor_decides() {
    // Right.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'read a b; echo $((a + b))'\""), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");

    // Wrong.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'read a b; echo 4; sleep 600'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the interactor says:
            wrong sum
          input:
            1 2
          dialogue:
            interactor: 1 2
            solution:   4
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Silent.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'true'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the interactor says:
            no answer
          input:
            1 2
          dialogue:
            interactor: 1 2
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Crashes first.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'read a b; exit 7'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 7
          input:
            1 2
          dialogue:
            interactor: 1 2
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Crashes after a wrong answer.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'read a b; echo 4; read more || exit 7'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the interactor says:
            wrong sum
          input:
            1 2
          dialogue:
            interactor: 1 2
            solution:   4
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Crashes last.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'read a b; echo 3; read more || exit 7'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      RE  small [time] [memory]
          ended with exit status: 7
          input:
            1 2
          dialogue:
            interactor: 1 2
            solution:   3
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Floods.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'yes 3'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      OLE small [time] [memory]
          printed more than 1 MB (`output-limit-mb`, or --output-limit)
          input:
            1 2
          the end of the dialogue:
            [lines]
    0 passed, 1 failed

    ----- stderr -----
    ");

    // Breaks the interactor.
    assert_cmd_snapshot!(with_tool("interactor", INTERACTOR).judge("test --time-limit 60000 --command \"sh -c 'echo crash; sleep 600'\""), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  small the interactor failed, not the solution; it must end with status 0 for a right answer, and 1 or 2 for a wrong one
          ended with exit status: 3
          dialogue:
            interactor: 1 2
            solution:   crash
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn a_hang_suggests_a_flush_and_leaves_nothing_running() {
    let sandbox = with_tool("interactor", INTERACTOR);
    assert_cmd_snapshot!(sandbox.judge("test --time-limit 1000 --command 'tail'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      TLE small [time] [memory]
          ran longer than 1000 ms
          if both sides were waiting, a flush is missing after the last line written
          input:
            1 2
          dialogue:
            interactor: 1 2
    0 passed, 1 failed

    ----- stderr -----
    ");
    let interactor = format!("/proc/{}", sandbox.read("crates/boj-1/pid").trim());
    assert!(!sandbox.has(&interactor));
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = with_tool("interactor", INTERACTOR);
    sandbox.append("crates/boj-1/Cargo.toml", "checker = 'sh checker.sh'");
    sandbox.write("crates/boj-1/checker.sh", CHECKER);
    sandbox.write("judge-data/boj-1/small.out", "9\n");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the checker says:
            3 is too small
          input:
            1 2
          dialogue:
            interactor: 1 2
            solution:   3
    0 passed, 1 failed

    ----- stderr -----
    ");
}

#[test]
fn an_example_is_the_interactor_for_bundle_and_stress() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.out", "");
    sandbox.write(
        MAIN,
        SUM.replace(
            "std::io::read_to_string(std::io::stdin())",
            "std::io::stdin().lines().next().unwrap()",
        ),
    );
    sandbox.write("crates/boj-1/examples/generator.rs", GENERATOR);
    sandbox.write(
        "crates/boj-1/examples/boj-1-interactor.rs",
        r#"fn main() {
            println!("20 22");
            std::process::exit((std::io::stdin().lines().next().unwrap().unwrap() != "42").into())
        }"#,
    );
    assert_cmd_snapshot!(sandbox.judge("bundle"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-1  boj  Rust 2021  [bytes] / 524,288  rustc [version]  1/1  target/submit/boj-1.rs

    ----- stderr -----
    note: boj's Rust version is unknown, and may be older than the [version] that checked the file
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --runs 3"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    3 runs pass (seed 1, sizes 1 to 20)

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("stress --command 'echo 3'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    WA on run 1 with seed 1
          input:
            1 1
          the interactor says: (nothing)
          dialogue:
            interactor: 20 22
            solution:   3
    Saved judge-data/boj-1/stress-1.in.

    ----- stderr -----
    ");
}

/// One test, because each C++ build takes seconds.
#[test]
#[ignore = "needs g++ and the toolchain for C++ builds"]
fn a_cpp_file_is_judged_by_the_same_rules_and_follows_its_own_sources() {
    let sandbox = with_tool("interactor", INTERACTOR).with_judge("language = 'cpp'");
    let adding = |extra: &str| {
        let one_line = "std::io::stdin().lines().next().unwrap()";
        SUM.replace("std::io::read_to_string(std::io::stdin())", one_line)
            .replace("sum::<i64>()", &format!("sum::<i64>() + {extra}"))
    };
    sandbox.write(MAIN, adding("0"));
    sandbox.write("crates/boj-1/examples/generator.rs", GENERATOR);
    assert_cmd_snapshot!(sandbox.judge("stress --runs 3 --compare none"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    3 runs pass (seed 1, sizes 1 to 20) (bundled, g++ [version])

    ----- stderr -----
    ");

    sandbox.write(MAIN, adding("1"));
    sandbox.backdate(MAIN);
    assert_cmd_snapshot!(sandbox.judge("test --bundled"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1 (bundled, g++ [version])
      WA  small [time] [memory]
          the interactor says:
            wrong sum
          input:
            1 2
          dialogue:
            interactor: 1 2
            solution:   4
    0 passed, 1 failed

    ----- stderr -----
    ");

    sandbox.problem("boj-2", "checker = 'sh tool.sh'", &adding("include!(\"../extra\")"));
    sandbox.write("crates/boj-2/tool.sh", CHECKER);
    sandbox.write("crates/boj-2/extra", "5");
    assert_cmd_snapshot!(sandbox.judge("bundle boj-2"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  language  bytes  compiler  cases  file
    boj-2  boj  C++17  [bytes] / 524,288  g++ [version]  1/1  target/submit/boj-2.cpp

    ----- stderr -----
    ");
    for (edited, left) in [(MAIN, "boj-2.cpp"), ("crates/boj-2/extra", "")] {
        sandbox.append(edited, " ");
        assert_cmd_snapshot!(sandbox.judge("test boj-1 --command 'echo 3'"));
        assert_eq!(sandbox.listing("target/submit"), left);
    }
}

#[rstest]
#[case::missing("python3 absent.py", "")]
#[case::crashing("python3 tool.py", "1 / 0")]
#[case::syntax_error("python3 tool.py", "def f(:")]
#[case::rejects_everything("python3 tool.py", "exit(1)")]
#[ignore = "needs python3"]
fn a_faulty_checker_is_not_a_wrong_answer(#[case] command: &str, #[case] script: &str) {
    let sandbox = Sandbox::sum(&format!("checker = '{command}'"));
    sandbox.write("crates/boj-1/tool.py", script);
    sandbox.judge("bundle --no-verify").succeeds();
    assert_cmd_snapshot!(sandbox.judge("bundle"));
    assert!(sandbox.has("target/submit/boj-1.rs"));
}

#[test]
fn a_checker_cannot_damage_a_case() {
    let sandbox = with_tool("checker", r#"for file; do : >"$file"; done"#);
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_eq!(
        ["in", "out"].map(|half| sandbox.read(&format!("judge-data/boj-1/small.{half}"))),
        ["1 2\n", "3\n"]
    );
}

#[rstest]
#[case("echo 3")]
#[case("echo 2")]
fn points_pass_if_they_are_the_answers(#[case] command: &str) {
    let sandbox = with_tool("checker", r#"echo points $(cat "$2") >&2; exit 7"#);
    assert_cmd_snapshot!(sandbox.judge(&format!("test --command '{command}'")));
}

#[rstest]
#[case::another_number_first(r#"echo 1 test, $(cat "$2") points"#)]
#[case::none_for_the_answer("echo points 0 wrong")]
#[case::silent("true")]
fn points_that_cannot_be_compared_are_the_checkers_fault(#[case] script: &str) {
    let sandbox = with_tool("checker", &format!("{script}; exit 7"));
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 9'"));
}

#[test]
fn what_an_interactor_only_writes_down_is_compared() {
    let sandbox = with_tool("interactor", r#"read reply; echo $reply >"$2""#);
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 3'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 4'"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          line 1 differs
          expected: 3
          found:    4
          input:
            1 2
          dialogue:
            solution:   4
    0 passed, 1 failed

    ----- stderr -----
    ");
    assert_cmd_snapshot!(sandbox.judge("test --command true"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      WA  small [time] [memory]
          the interactor wrote nothing to OUTPUT, and the case's answer is not empty; see that the solution replies. If the interactor alone decides, pass `--compare none`, or set `compare = "none"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
          input:
            1 2
          dialogue: (nothing)
    0 passed, 1 failed

    ----- stderr -----
    "#);
    sandbox.write("judge-data/boj-1/small.out", "");
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 4'"), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    boj-1
      --  small the interactor wrote to OUTPUT, and nothing checks that; add an answer or a checker. If the interactor alone decides, pass `--compare none`, or set `compare = "none"` after `// judge:` in the source, under [package.metadata.judge] or in judge.toml
    0 passed, 1 failed

    ----- stderr -----
    "#);
    assert_cmd_snapshot!(sandbox.judge("test --command 'echo 4' --compare none"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}

#[test]
fn an_interactor_that_closes_its_output_ends_the_solutions_input() {
    let sandbox = with_tool("interactor", "echo 1 2; exec >&-; read words; [ $words = 2 ]");
    assert_cmd_snapshot!(sandbox.judge("test --time-limit 60000 --compare none --command 'wc -w'"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    boj-1
      AC  small [time] [memory]
    1 passed, 0 failed

    ----- stderr -----
    ");
}
