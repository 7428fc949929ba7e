//! `judge add`, `list`, and the like.

use crate::sandbox::{Run, SUM, Sandbox};
use insta_cmd::assert_cmd_snapshot;
use rstest::rstest;

#[test]
fn list_shows_each_problem() {
    let sandbox = Sandbox::sum("url = 'https://example.com/1'");
    sandbox.problem("boj-10", "", SUM);
    sandbox.problem("boj-9", "", SUM);
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    problem  judge  from      cases  link
    boj-1    boj    settings  1      https://example.com/1
    boj-9    boj    settings  1      -
    boj-10   boj    settings  1      -

    ----- stderr -----
    ");
}

#[test]
fn add_stores_pasted_text_and_overwrites_only_when_told() {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 예제", "4 5\r\n---\r\n9"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/boj-1/예제.in and judge-data/boj-1/예제.out.
    Run it:              judge test boj-1
    Record its snapshot: judge accept boj-1

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/예제.in"), "4 5\r\n");
    assert_eq!(sandbox.read("judge-data/boj-1/예제.out"), "9\n");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 Small", "7\n---\n7\n"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1 already has the case small; choose another name, or replace it as `small --force`
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "1 2\n");
    sandbox.write("judge-data/boj-1/small.ans", "3\n");
    assert_cmd_snapshot!(sandbox.judge_with_input("add boj-1 small --force", "7\n---\n7\n"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/boj-1/small.in and judge-data/boj-1/small.out.
    Run it:              judge test boj-1
    Record its snapshot: judge accept boj-1

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "7\n");
    assert!(!sandbox.has("judge-data/boj-1/small.ans"));
}

#[test]
fn add_copies_files_byte_for_byte() {
    let sandbox = Sandbox::sum("");
    sandbox.write("in.txt", "\u{feff}1\r\n---");
    sandbox.write("out.txt", "1");
    assert_cmd_snapshot!(sandbox.judge("add boj-1 copy --input in.txt --answer out.txt"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    Saved judge-data/boj-1/copy.in and judge-data/boj-1/copy.out.
    Run it:              judge test boj-1
    Record its snapshot: judge accept boj-1

    ----- stderr -----
    ");
    assert_eq!(sandbox.read("judge-data/boj-1/copy.in"), sandbox.read("in.txt"));
    assert_eq!(sandbox.read("judge-data/boj-1/copy.out"), "1");
}

#[rstest]
#[case("../escape", "1\n---\n1\n")]
#[case("a", "1\n1\n")]
#[case("a", "---\n---\n1\n")]
#[case("a", "1\n---\n")]
#[case("a --answer Cargo.toml", "")]
#[case("a --answer Cargo.toml", "1\n---\n1\n")]
#[case("a --input absent", "1\n")]
fn add_stores_nothing_on_a_slip(#[case] arguments: &str, #[case] input: &str) {
    let sandbox = Sandbox::sum("");
    assert_cmd_snapshot!(sandbox.judge_with_input(&format!("add boj-1 {arguments}"), input));
    assert_eq!(sandbox.root.join("judge-data/boj-1").read_dir().unwrap().count(), 2);
}

#[test]
fn explain_says_what_to_write() {
    assert_cmd_snapshot!(Sandbox::sum("").judge("explain boj-1 small"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: boj-1 has no `explain` program; write crates/boj-1/examples/explain.rs
    ");
}

#[test]
fn completions_know_the_flags() {
    let script = Sandbox::empty().judge("completions bash").succeeds().stdout;
    assert!(script.contains("--memory-limit"));
}

#[test]
fn outside_a_workspace_says_how_to_name_one() {
    assert_cmd_snapshot!(Sandbox::empty().judge("list"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: there is no solution in this folder or below it. Write a `.rs` file with a `main`, or make a workspace with `judge init`, or name one with --manifest-path
    ");
}

#[test]
fn a_workspace_may_have_no_member_yet() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\n");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    No problems yet; create one with `judge new boj-1000`.

    ----- stderr -----
    ");
    sandbox.write("crates/broken/Cargo.toml", "[");
    assert_cmd_snapshot!(sandbox.judge("list"), @"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    error: Cargo.toml: Cargo cannot read the workspace; fix that first
    error: [diagnostic]
     --> crates/broken/Cargo.toml:1
    ");
}

#[rstest]
#[case("add here --input small.in --answer small.out")]
#[case("explain")]
#[case("explain small")]
#[case("stress --command true")]
fn a_command_takes_the_problem_you_stand_in(#[case] arguments: &str) {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", SUM);
    assert_cmd_snapshot!(sandbox.judge(arguments));
    let folder = sandbox.root.join("judge-data/boj-2");
    assert_cmd_snapshot!(sandbox.judge(arguments).current_dir(folder));
}
