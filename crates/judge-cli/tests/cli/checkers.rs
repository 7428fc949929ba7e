//! Problems with several right answers, and interactive ones.

use crate::sandbox::{SUM, Sandbox};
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

#[rstest]
#[case("echo 7", 0, "AC ")]
#[case("echo 2", 1, "the checker says:\n        2 is too small")]
#[case("echo messy", 1, "WA ")]
#[case("echo crash", 1, "the checker failed, not the solution")]
#[case("false", 1, "RE ")]
fn a_checker_decides(#[case] command: &str, #[case] status: i32, #[case] text: &str) {
    with_tool("checker", CHECKER)
        .judge(&format!("test --command '{command}'"))
        .expect(status, text);
}

#[test]
fn a_checker_gets_the_answer_without_an_editors_marks() {
    let sandbox = with_tool("checker", CHECKER);
    sandbox.write("judge-data/boj-1/small.out", "\u{feff}3\u{a0}\r\n");
    sandbox.judge("test --command 'echo 3'").expect(0, "AC ");
}

#[test]
fn a_checker_holds_for_bundle_and_stress() {
    let sandbox = with_tool("checker", CHECKER);
    sandbox.write(MAIN, SUM.replace("sum::<i64>()", "sum::<i64>() + 1"));
    sandbox.write("crates/boj-1/examples/boj-1-generator.rs", GENERATOR);
    sandbox.write("crates/boj-1/examples/boj-1-reference.rs", SUM);
    sandbox.judge("bundle").expect(0, "1/1");
    sandbox.judge("stress --runs 3").expect(0, "3 runs agree");
    sandbox.judge("stress --command 'echo crash'").expect(1, "the checker failed");
    assert_eq!(sandbox.listing("judge-data/boj-1"), "small.in small.out");
    sandbox.judge("stress --command 'echo 0'").expect(1, "too small").expect(1, "Saved");
}

#[test]
fn without_comparing_a_case_needs_no_answer_but_must_not_crash() {
    let sandbox = Sandbox::sum("compare = 'none'");
    sandbox.write("judge-data/boj-1/in/1.txt", "");
    sandbox.judge("test --command 'echo any'").expect(0, "2 passed");
    sandbox.judge("test --command false").expect(1, "RE ");
}

#[rstest]
#[case::right("read a b; echo $((a + b))", 0, "AC ")]
#[case::wrong(
    "read a b; echo 4; sleep 600",
    1,
    "wrong sum\n      input:\n        1 2\n      dialogue:\n        interactor: 1 2\n        solution:   4"
)]
#[case::silent("true", 1, "no answer")]
#[case::crashes_first("read a b; exit 7", 1, "RE ")]
#[case::crashes_after_a_wrong_answer("read a b; echo 4; read more || exit 7", 1, "WA ")]
#[case::crashes_last("read a b; echo 3; read more || exit 7", 1, "RE ")]
#[case::floods("yes 3", 1, "OLE")]
#[case::breaks_the_interactor(
    "echo crash; sleep 600",
    1,
    "the interactor failed, not the solution"
)]
fn an_interactor_decides(#[case] script: &str, #[case] status: i32, #[case] text: &str) {
    let arguments = format!("test --time-limit 60000 --command \"sh -c '{script}'\"");
    with_tool("interactor", INTERACTOR).judge(&arguments).expect(status, text);
}

#[test]
fn a_hang_suggests_a_flush_and_leaves_nothing_running() {
    let sandbox = with_tool("interactor", INTERACTOR);
    sandbox.judge("test --time-limit 1000 --command 'tail'").expect(1, "TLE").expect(1, "flush");
    let interactor = format!("/proc/{}", sandbox.read("crates/boj-1/pid").trim());
    assert!(!sandbox.has(&interactor));
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = with_tool("interactor", INTERACTOR);
    sandbox.append("crates/boj-1/Cargo.toml", "checker = 'sh checker.sh'");
    sandbox.write("crates/boj-1/checker.sh", CHECKER);
    sandbox.write("judge-data/boj-1/small.out", "9\n");
    sandbox.judge("test --command 'echo 3'").expect(1, "3 is too small");
}

#[test]
fn an_example_is_the_interactor_for_bundle_and_stress() {
    let sandbox = Sandbox::sum("");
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
    sandbox.judge("bundle").expect(0, "1/1");
    sandbox.judge("stress --runs 3").expect(0, "3 runs pass");
    sandbox.judge("stress --command 'echo 3'").expect(1, "solution:   3").expect(1, "Saved");
}

/// One test, because each C++ build takes seconds.
#[test]
#[ignore = "needs the C++ toolchain and g++"]
fn a_cpp_file_is_judged_by_the_same_rules_and_follows_its_own_sources() {
    let sandbox = with_tool("interactor", INTERACTOR).with_judge("language = 'cpp'");
    let adding = |extra: &str| {
        let one_line = "std::io::stdin().lines().next().unwrap()";
        SUM.replace("std::io::read_to_string(std::io::stdin())", one_line)
            .replace("sum::<i64>()", &format!("sum::<i64>() + {extra}"))
    };
    sandbox.write(MAIN, adding("0"));
    sandbox.write("crates/boj-1/examples/generator.rs", GENERATOR);
    sandbox.judge("stress --runs 3").expect(0, "3 runs pass").expect(0, "(bundled, g++");

    sandbox.write(MAIN, adding("1"));
    sandbox.backdate(MAIN);
    sandbox.judge("test --bundled").expect(1, "wrong sum").expect(1, "solution:   4");

    sandbox.problem("boj-2", "checker = 'sh tool.sh'", &adding("include!(\"../extra\")"));
    sandbox.write("crates/boj-2/tool.sh", CHECKER);
    sandbox.write("crates/boj-2/extra", "5");
    sandbox.judge("bundle boj-2").expect(0, "1/1");
    for (edited, left) in [(MAIN, "boj-2.cpp"), ("crates/boj-2/extra", "")] {
        sandbox.append(edited, " ");
        sandbox.judge("test boj-1 --command 'echo 3'").expect(0, "AC ");
        assert_eq!(sandbox.listing("target/submit"), left);
    }
}

#[rstest]
#[case::missing("python3 absent.py", "", "there is no absent.py")]
#[case::crashing("python3 tool.py", "1 / 0", "ZeroDivisionError")]
#[case::syntax_error("python3 tool.py", "def f(:", "SyntaxError")]
#[case::rejects_everything("python3 tool.py", "exit(1)", "rejects the case's own answer")]
fn a_faulty_checker_is_not_a_wrong_answer(
    #[case] command: &str,
    #[case] script: &str,
    #[case] text: &str,
) {
    let sandbox = Sandbox::sum(&format!("checker = '{command}'"));
    sandbox.write("crates/boj-1/tool.py", script);
    sandbox.judge("bundle --no-verify").expect(0, "");
    sandbox.judge("bundle").expect(1, "the checker failed, not the solution").expect(1, text);
    assert!(sandbox.has("target/submit/boj-1.rs"));
}

#[test]
fn a_checker_cannot_damage_a_case() {
    let sandbox = with_tool("checker", r#"for file; do : >"$file"; done"#);
    sandbox.judge("test --command 'echo 3'").expect(0, "AC ");
    assert_eq!(
        ["in", "out"].map(|half| sandbox.read(&format!("judge-data/boj-1/small.{half}"))),
        ["1 2\n", "3\n"]
    );
}

#[rstest]
#[case("echo 3", 0, "AC ")]
#[case("echo 2", 1, "PTS")]
fn points_pass_if_they_are_the_answers(
    #[case] command: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let sandbox = with_tool("checker", r#"echo points $(cat "$2") >&2; exit 7"#);
    sandbox.judge(&format!("test --command '{command}'")).expect(status, text);
}

#[rstest]
#[case::another_number_first(r#"echo 1 test, $(cat "$2") points"#)]
#[case::none_for_the_answer("echo points 0 wrong")]
#[case::silent("true")]
fn points_that_cannot_be_compared_are_the_checkers_fault(#[case] script: &str) {
    let sandbox = with_tool("checker", &format!("{script}; exit 7"));
    sandbox.judge("test --command 'echo 9'").expect(1, "the checker failed, not the solution");
}

#[test]
fn what_an_interactor_only_writes_down_is_compared() {
    let sandbox = with_tool("interactor", r#"read reply; echo $reply >"$2""#);
    sandbox.judge("test --command 'echo 3'").expect(0, "AC ");
    sandbox.judge("test --command 'echo 4'").expect(1, "found:    4");
    sandbox.judge("test --command true").expect(0, "warning: boj-1: the interactor wrote nothing");
    sandbox.write("judge-data/boj-1/small.out", "");
    sandbox
        .judge("test --command 'echo 4'")
        .expect(0, "warning: boj-1: the interactor wrote to OUTPUT");
    sandbox.judge("test --command 'echo 4' --compare none").expect(0, "AC ");
}

#[test]
fn an_interactor_that_closes_its_output_ends_the_solutions_input() {
    let sandbox = with_tool("interactor", "echo 1 2; exec >&-; read words; [ $words = 2 ]");
    sandbox.judge("test --time-limit 60000 --command 'wc -w'").expect(0, "AC ");
}
