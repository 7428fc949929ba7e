//! `judge run`, short names, and the settings that common problems need.

use crate::sandbox::{SUM, Sandbox};
use rstest::rstest;

const MAIN: &str = "crates/boj-1/src/main.rs";

#[test]
fn run_passes_both_streams_through() {
    let sandbox = Sandbox::sum("");
    sandbox.write(
        MAIN,
        SUM.replace("println!(\"{}\"", "eprint!(\"\\x1b[1mhi\\n\"); print!(\"{}\\r\"")
            .replace("i64", "u8"),
    );
    sandbox.write("input", "200 100");
    for (arguments, printed) in
        [("", "9\r"), ("-", "9\r"), ("small", "3\r"), ("1 input", "44\r"), ("--bundled", "9\r")]
    {
        let reply = sandbox.judge_with_input(&format!("run {arguments}"), "4 5").expect(0, " ms, ");
        assert!(reply.stdout == printed && reply.stderr.contains("\x1b[1mhi\n"), "{reply:?}");
    }
    sandbox.judge("run input --debug").expect(1, "overflow").expect(1, "exit status: 101");
    sandbox.judge("run boj-1 smal").expect(2, "did you mean `small`");
}

#[rstest]
#[case("2750", 0, "boj-2750\n")]
#[case("750", 0, "boj-2750\n")]
#[case("1", 0, "boj-1\n")]
#[case("2050B", 0, "codeforces-2050b\n")]
#[case("crates/boj-11", 0, "boj-11\n")]
#[case("judge-data/boj-11/", 0, "boj-11\n")]
#[case("abc300_b", 0, "abc300-b\n")]
#[case("b", 0, "abc300-b\n")]
#[case("a", 2, "could be any of abc300-a, abc301-a")]
#[case("z", 2, "choose from")]
fn a_problem_is_named_by_its_folder_or_an_ending(
    #[case] word: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let sandbox = Sandbox::sum("");
    for name in ["boj-11", "boj-2750", "codeforces-2050b", "abc300-a", "abc300-b", "abc301-a"] {
        sandbox.problem(name, "", SUM);
    }
    sandbox.judge(&format!("test {word} --command 'echo 3'")).expect(status, text);
}

#[test]
fn verbose_shows_what_a_passing_case_printed() {
    let test = "test --command \"sh -c 'echo 3; echo thinking >&2'\"";
    let sandbox = Sandbox::sum("");
    assert!(!sandbox.judge(test).stdout.contains("thinking"));
    sandbox
        .judge(&format!("{test} -v"))
        .expect(0, "output:\n        3\n      standard error:\n        thinking");
}

#[test]
fn letter_case_is_suggested_and_can_be_forgiven() {
    let sandbox = Sandbox::sum("");
    sandbox.write("judge-data/boj-1/small.out", "Yes\n");
    sandbox.judge("test --command 'echo YES'").expect(1, "`--compare any-case`");
    sandbox.judge("test --command 'echo YES' --compare any-case").expect(0, "AC ");
    sandbox.judge("test --compare case").expect(2, "choose from lines");
}

#[rstest]
#[case::right("cut -c3 in.txt | tr 2 3 >out.txt", 0, "2 passed")]
#[case::fresh_folder("[ -e out.txt ] || echo 3 >out.txt", 0, "2 passed")]
#[case::standard_output("echo 3", 1, "wrote no out.txt")]
#[case::standard_input("wc -c >out.txt", 1, "found:    0")]
#[case::flood("exec yes >out.txt", 1, "OLE")]
fn a_problem_can_use_files(#[case] script: &str, #[case] status: i32, #[case] text: &str) {
    let sandbox =
        Sandbox::sum("input-file = 'in.txt'\noutput-file = 'out.txt'\noutput-limit-mb = 1");
    sandbox.write("judge-data/boj-1/twin.in", "1 2\n");
    sandbox.write("judge-data/boj-1/twin.out", "3\n");
    sandbox.write("solution.sh", script);
    sandbox.judge("test --command 'sh solution.sh'").expect(status, text);
    assert!(!sandbox.has("out.txt"));
}

#[test]
fn files_are_refused_for_cpp_and_outside_the_scratch_folder() {
    Sandbox::sum("input-file = 'in.txt'")
        .judge("bundle --lang cpp")
        .expect(1, "cannot use `input-file`");
    Sandbox::sum("output-file = '../a'").judge("test").expect(1, "not a plain file name");
}

#[test]
fn a_note_on_the_compiler_is_shown_once() {
    let sandbox = Sandbox::sum("");
    sandbox.judge("bundle").expect(0, "Rust version is unknown");
    assert_eq!(sandbox.judge("bundle").expect(0, "1/1").stderr, "");
}

#[test]
fn stress_takes_commands_and_one_size() {
    let sandbox = Sandbox::sum("generator = 'sh generator.sh'");
    sandbox.write("crates/boj-1/generator.sh", "echo $2");
    sandbox.judge("stress --size 7 --runs 2 --command 'grep 7'").expect(0, "no reference checked");
    sandbox
        .judge("stress --size 8 --command 'grep 7'")
        .expect(1, "RE on run 1")
        .expect(1, "stress-1.in.");
    sandbox.append("crates/boj-1/Cargo.toml", "\nreference = 'cat'");
    sandbox.judge("stress --runs 3 --command cat").expect(0, "3 runs agree");
}

#[test]
fn stress_never_saves_the_starters_answer() {
    let sandbox = Sandbox::empty();
    sandbox.judge("init").expect(0, "");
    sandbox.judge("new boj-2750").expect(0, "");
    sandbox
        .judge("stress --command 'echo sorted'")
        .expect(1, "still the example that `judge new` wrote");
    sandbox.judge("stress --command 'echo sorted' --size 5 --runs 2").expect(0, "2 runs end well");
    sandbox
        .judge("stress --command false --size 5")
        .expect(1, "the generator is still the example");
    assert_eq!(sandbox.listing("judge-data/boj-2750"), "");
}
