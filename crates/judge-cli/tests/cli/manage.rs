//! `judge add`, `list`, and the like.

use crate::sandbox::{Reply, SUM, Sandbox};
use rstest::rstest;

#[test]
fn list_shows_each_problem() {
    let sandbox = Sandbox::sum("url = 'https://example.com/1'");
    sandbox.problem("boj-10", "", SUM);
    sandbox.problem("boj-9", "", SUM);
    sandbox.judge("list").snapshot("list");
}

#[test]
fn add_stores_pasted_text_and_overwrites_only_when_told() {
    let sandbox = Sandbox::sum("");
    sandbox.judge_with_input("add boj-1 예제", "4 5\r\n---\r\n9").snapshot("add");
    assert_eq!(sandbox.read("judge-data/boj-1/예제.in"), "4 5\r\n");
    assert_eq!(sandbox.read("judge-data/boj-1/예제.out"), "9\n");
    sandbox.judge_with_input("add boj-1 Small", "7\n---\n7\n").expect(1, "--force");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "1 2\n");
    sandbox.write("judge-data/boj-1/small.ans", "3\n");
    sandbox.judge_with_input("add boj-1 small --force", "7\n---\n7\n").expect(0, "Saved");
    assert_eq!(sandbox.read("judge-data/boj-1/small.in"), "7\n");
    assert!(!sandbox.has("judge-data/boj-1/small.ans"));
}

#[test]
fn add_copies_files_byte_for_byte() {
    let sandbox = Sandbox::sum("");
    sandbox.write("in.txt", "\u{feff}1\r\n---");
    sandbox.write("out.txt", "1");
    sandbox.judge("add boj-1 copy --input in.txt --answer out.txt").expect(0, "Saved");
    assert_eq!(sandbox.read("judge-data/boj-1/copy.in"), sandbox.read("in.txt"));
    assert_eq!(sandbox.read("judge-data/boj-1/copy.out"), "1");
}

#[rstest]
#[case("../escape", "1\n---\n1\n", 2, "cannot name a case")]
#[case("a", "1\n1\n", 2, "exactly one line of ---")]
#[case("a", "---\n---\n1\n", 2, "exactly one line of ---")]
#[case("a", "1\n---\n", 1, "is empty")]
#[case("a --answer Cargo.toml", "", 1, "input is empty")]
#[case("a --answer Cargo.toml", "1\n---\n1\n", 1, "has a line of ---")]
#[case("a --input absent", "1\n", 1, "cannot read absent")]
fn add_stores_nothing_on_a_slip(
    #[case] arguments: &str,
    #[case] input: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let sandbox = Sandbox::sum("");
    sandbox.judge_with_input(&format!("add boj-1 {arguments}"), input).expect(status, text);
    assert_eq!(sandbox.root.join("judge-data/boj-1").read_dir().unwrap().count(), 2);
}

#[rstest]
#[case("explain boj-1 small", 1, "write crates/boj-1/examples/explain.rs")]
#[case("completions bash", 0, "--memory-limit")]
fn says_what_to_do(#[case] arguments: &str, #[case] status: i32, #[case] text: &str) {
    Sandbox::sum("").judge(arguments).expect(status, text);
}

#[test]
fn outside_a_workspace_says_how_to_name_one() {
    Sandbox::empty().judge("list").expect(1, "--manifest-path");
}

#[test]
fn a_workspace_may_have_no_member_yet() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\n");
    sandbox.judge("list").expect(0, "No problems yet");
    sandbox.write("crates/broken/Cargo.toml", "[");
    sandbox.judge("list").expect(1, "Cargo cannot read");
}

#[rstest]
#[case("add here --input small.in --answer small.out", 0, "Saved")]
#[case("explain", 1, "boj-2 has no `explain`")]
#[case("explain small", 1, "boj-2 has no `explain`")]
#[case("stress --command true", 1, "boj-2 has no `reference`")]
fn a_command_takes_the_problem_you_stand_in(
    #[case] arguments: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let sandbox = Sandbox::sum("");
    sandbox.problem("boj-2", "", SUM);
    sandbox.judge(arguments).expect(2, "problem");
    let folder = sandbox.root.join("judge-data/boj-2");
    Reply::of(sandbox.command(arguments).current_dir(folder)).expect(status, text);
}
